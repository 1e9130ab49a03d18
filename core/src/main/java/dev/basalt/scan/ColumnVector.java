package dev.basalt.scan;

import dev.basalt.core.row.Cells;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of a batch. {@link #get} gives Java values; the other accessors lend the stored form, for tight loops.
 *
 * <p>Where the type {@linkplain ColumnType#isStoredAsLong() is stored as a long}, {@link #longs()} holds the values.
 * Otherwise it holds each row's index into {@link #strings()}. What it holds for a null row means nothing.
 */
public final class ColumnVector {
    private final ColumnType type;
    private final long[] longs = new long[ColumnBatch.CAPACITY];
    private final long[] nulls = new long[ColumnBatch.CAPACITY / Long.SIZE];
    private final ByteStrings own = new ByteStrings();
    private ByteStrings strings = own;
    private boolean coded;

    public ColumnVector(ColumnType type) {
        this.type = type;
    }

    public ColumnType type() {
        return type;
    }

    public @Nullable Object get(int row) {
        if (isNull(row)) {
            return null;
        }
        if (type.isStoredAsLong()) {
            return Values.fromLong(type, longs[row]);
        }
        int index = (int) longs[row];
        return Values.fromBytes(type, strings.array(), strings.offset(index), strings.length(index));
    }

    public boolean isNull(int row) {
        return (nulls[row >> 6] & (1L << row)) != 0;
    }

    public boolean hasNulls() {
        long any = 0;
        for (long word : nulls) {
            any |= word;
        }
        return any != 0;
    }

    /** Puts {@code filler} in each element of {@code values} whose row is null here. */
    public void fillNulls(long[] values, long filler) {
        for (int word = 0; word < nulls.length; word++) {
            for (long bits = nulls[word]; bits != 0; bits &= bits - 1) {
                values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)] = filler;
            }
        }
    }

    /** An int, a long, or whatever else lies beneath the type: see {@link Values}. */
    public long getLong(int row) {
        return longs[row];
    }

    /** For a float or double column. */
    public double getDouble(int row) {
        return Values.fromSortable(longs[row]);
    }

    public long[] longs() {
        return longs;
    }

    /** Bit {@code row % 64} of word {@code row / 64} is set for a null. Bits past the batch's size are clear. */
    public long[] nulls() {
        return nulls;
    }

    public ByteStrings strings() {
        return strings;
    }

    /**
     * Whether {@link #strings()} is a dictionary: sorted, distinct and unchanging, so that work done for a code holds
     * for later batches that bring the same object.
     */
    public boolean isCoded() {
        return coded;
    }

    /** For the scan that fills the vector: no nulls, and its own empty strings. */
    public void clear() {
        Arrays.fill(nulls, 0);
        own.clear();
        strings = own;
        coded = false;
    }

    /** For the scan that fills the vector. */
    public void useDictionary(ByteStrings dictionary) {
        strings = dictionary;
        coded = true;
    }

    /** For whoever fills the vector: its longs are indexes into strings that another owns, in any order. */
    public void borrow(ByteStrings others) {
        strings = others;
        coded = false;
    }

    /** For whoever fills the vector. */
    public void setNull(int row) {
        nulls[row >> 6] |= 1L << row;
    }

    /** For whoever fills the vector, which has been cleared and has no dictionary. */
    public void set(int row, Cells cells, int cell) {
        if (cells.isNull(cell)) {
            setNull(row);
        } else if (type.isStoredAsLong()) {
            longs[row] = cells.number(cell);
        } else {
            longs[row] = own.add(cells.array(cell), cells.offset(cell), cells.length(cell));
        }
    }
}
