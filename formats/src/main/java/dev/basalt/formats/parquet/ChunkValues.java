package dev.basalt.formats.parquet;

import dev.basalt.formats.spi.Field;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** One column of a row group, gathered from batches. It is reused. */
final class ChunkValues {
    private static final int MAX_SHARED_ENTRIES = 1 << 16;

    final Field field;
    final ByteStrings strings = new ByteStrings();
    final BitSet nulls = new BitSet();
    /** Of the rows that are not null: each stored long, or an index into the strings. */
    long[] values = new long[ColumnBatch.CAPACITY];

    int count;
    int rows;

    private @Nullable ByteStrings dictionary;
    /** For each of the dictionary's entries, its index in the strings plus one, or 0 until it is used. */
    private int[] copies = {};

    ChunkValues(Field field) {
        this.field = field;
    }

    void add(ColumnVector vector, int size) {
        if (values.length < count + size) {
            values = Arrays.copyOf(values, 2 * values.length);
        }
        int from = count;
        if (vector.hasNulls()) {
            addWithNulls(vector, size);
        } else {
            System.arraycopy(vector.longs(), 0, values, count, size);
            count += size;
        }
        rows += size;
        if (!field.type().isStoredAsLong()) {
            if (vector.isCoded() && vector.strings().count() <= MAX_SHARED_ENTRIES) {
                copyEntries(vector.strings(), from);
            } else {
                for (int i = from; i < count; i++) {
                    values[i] = copy(vector.strings(), (int) values[i]);
                }
            }
        }
    }

    private void addWithNulls(ColumnVector vector, int size) {
        for (int row = 0; row < size; row++) {
            if (vector.isNull(row)) {
                nulls.set(rows + row);
            } else {
                values[count++] = vector.getLong(row);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // Codes hold for as long as batches bring the same object.
    private void copyEntries(ByteStrings entries, int from) {
        if (entries != dictionary) {
            dictionary = entries;
            copies = new int[entries.count()];
        }
        for (int i = from; i < count; i++) {
            int code = (int) values[i];
            if (copies[code] == 0) {
                copies[code] = copy(entries, code) + 1;
            }
            values[i] = copies[code] - 1L;
        }
    }

    private int copy(ByteStrings source, int index) {
        return strings.add(source.array(), source.offset(index), source.length(index));
    }

    long bytes() {
        return (long) rows * Long.BYTES + strings.offset(strings.count());
    }

    void clear() {
        strings.clear();
        nulls.clear();
        dictionary = null;
        count = 0;
        rows = 0;
    }
}
