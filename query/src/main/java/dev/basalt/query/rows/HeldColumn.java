package dev.basalt.query.rows;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One column of {@link HeldRows}. Like a vector, it has a long for each row, which for a string is its index. */
final class HeldColumn {
    final ColumnType type;
    private final QueryMemory memory;
    private HeldStrings strings;
    private long[] values = {};
    private long[] nulls = {};
    private boolean hasNulls;
    private boolean coded;

    /** The dictionary last met, and where its entries have been copied to, plus one. Each is copied once. */
    private @Nullable ByteStrings dictionary;

    private int[] copyOfCode = {};

    HeldColumn(ColumnType type, QueryMemory memory) {
        this.type = type;
        this.memory = memory;
        this.strings = new HeldStrings(memory);
    }

    long value(int row) {
        return values[row];
    }

    boolean hasNulls() {
        return hasNulls;
    }

    boolean isNull(int row) {
        return hasNulls && (nulls[row >> 6] & (1L << row)) != 0;
    }

    ByteStrings strings() {
        return strings.strings();
    }

    void grow(long capacity) {
        values = memory.resize(values, capacity);
        nulls = memory.resize(nulls, Math.ceilDiv(capacity, Long.SIZE));
    }

    void add(ColumnVector from, int[] rows, int count, int at) {
        long[] source = from.longs();
        for (int i = 0; i < count; i++) {
            values[at + i] = source[rows[i]];
        }
        if (from.hasNulls()) {
            hasNulls = true;
            for (int i = 0; i < count; i++) {
                nulls[(at + i) >> 6] |= (from.isNull(rows[i]) ? 1L : 0L) << (at + i);
            }
        }
        if (!type.isStoredAsLong()) {
            copyStrings(from, at, at + count);
        }
    }

    private void copyStrings(ColumnVector from, int first, int end) {
        ByteStrings source = from.strings();
        // A table of copies is not worth making for a few rows of a large dictionary.
        if (from.isCoded() && source != dictionary && (end - first) * Long.SIZE >= source.count()) {
            dictionary = source;
            copyOfCode = new int[source.count()];
        }
        boolean shared = from.isCoded() && source == dictionary;
        for (int row = first; row < end; row++) {
            int index = (int) values[row];
            if (isNull(row)) {
                values[row] = 0;
            } else if (!shared) {
                values[row] = strings.add(source, index);
            } else {
                if (copyOfCode[index] == 0) {
                    copyOfCode[index] = strings.add(source, index) + 1;
                }
                values[row] = copyOfCode[index] - 1L;
            }
        }
    }

    /** Replaces the strings by a dictionary, given the rows in this column's order. Nothing is added afterwards. */
    void encode(int[] order) {
        ByteStrings old = strings();
        strings = new HeldStrings(memory);
        int previous = -1;
        for (int row : order) {
            if (!isNull(row)) {
                int index = (int) values[row];
                if (previous < 0 || !same(old, previous, index)) {
                    strings.add(old, index);
                }
                previous = index;
                values[row] = strings().count() - 1L;
            }
        }
        coded = previous >= 0;
    }

    private static boolean same(ByteStrings strings, int a, int b) {
        byte[] bytes = strings.array();
        return Arrays.equals(
                bytes, strings.offset(a), strings.offset(a + 1), bytes, strings.offset(b), strings.offset(b + 1));
    }

    void read(int[] rows, int offset, int count, ColumnVector out) {
        out.clear();
        Gather.longs(values, rows, offset, count, out.longs());
        if (hasNulls) {
            Gather.bits(nulls, rows, offset, count, out.nulls());
        }
        if (coded) {
            out.useDictionary(strings());
        } else {
            out.borrow(strings());
        }
    }
}
