package dev.basalt.store.columns;

import dev.basalt.columnar.Bitmaps;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One column of some rows, decoded and on the heap: a number for each row, which for a string is its place in
 * {@link #strings()}. It is far quicker to make than a stripe's chunk, and larger. Immutable.
 */
final class ColumnImage {
    static final int VECTOR_ROWS = ColumnBatch.CAPACITY;
    static final int VECTOR_WORDS = VECTOR_ROWS / Long.SIZE;

    private static final int OBJECT_BYTES = 128;

    /** {@code coded} says that they are sorted and distinct. */
    record Strings(ByteStrings values, boolean coded) {}

    private final int rows;
    private final @Nullable Strings strings;
    private final int nullCount;

    /** Empty unless some rows are null, and some are not. */
    private final long[] nulls;

    // For each vector, the bounds of the numbers that are not null.
    private final long[] least;
    private final long[] greatest;

    // The numbers are in the narrowest of these that holds their distances from their vector's least. Others are empty.
    private final char[] narrow;
    private final int[] medium;
    private final long[] wide;

    /** Takes over the arrays, which may be longer than the rows need. */
    ColumnImage(long[] numbers, long[] nulls, int rows, @Nullable Strings strings) {
        this.rows = rows;
        this.strings = strings;
        this.nullCount = Bitmaps.count(nulls);
        this.nulls = nullCount == 0 || nullCount == rows ? new long[0] : nulls;
        least = new long[nullCount == rows ? 0 : Math.ceilDiv(rows, VECTOR_ROWS)];
        greatest = new long[least.length];
        long distances = 0;
        for (int vector = 0; vector < least.length; vector++) {
            distances |= toDistances(numbers, nulls, vector);
        }
        int bits = Long.SIZE - Long.numberOfLeadingZeros(distances);
        int stored = least.length == 0 ? 0 : rows;
        narrow = new char[bits <= Character.SIZE ? stored : 0];
        medium = new int[bits > Character.SIZE && bits < Integer.SIZE ? stored : 0];
        wide = bits >= Integer.SIZE ? numbers : new long[0];
        for (int row = 0; row < narrow.length; row++) {
            narrow[row] = (char) numbers[row];
        }
        for (int row = 0; row < medium.length; row++) {
            medium[row] = (int) numbers[row];
        }
    }

    /** Notes a vector's bounds, makes its numbers distances from the least, and returns the longest, unsigned. */
    private long toDistances(long[] numbers, long[] nullBits, int vector) {
        int from = vector * VECTOR_ROWS;
        int to = Math.min(rows, from + VECTOR_ROWS);
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int row = from; row < to; row++) {
            if ((nullBits[row >> 6] & (1L << row)) == 0) {
                min = Math.min(min, numbers[row]);
                max = Math.max(max, numbers[row]);
            }
        }
        least[vector] = min <= max ? min : 0;
        greatest[vector] = min <= max ? max : 0;
        for (int row = from; row < to; row++) {
            numbers[row] = (nullBits[row >> 6] & (1L << row)) == 0 ? numbers[row] - min : 0;
        }
        return greatest[vector] - least[vector];
    }

    long bytes() {
        return OBJECT_BYTES
                + (long) Long.BYTES * (nulls.length + least.length + greatest.length + wide.length)
                + (long) Integer.BYTES * medium.length
                + (long) Character.BYTES * narrow.length
                + (strings == null ? 0 : strings.values.heapBytes());
    }

    @Nullable
    Strings strings() {
        return strings;
    }

    boolean hasNulls() {
        return nullCount > 0;
    }

    /** If so, it has no numbers and no bounds. */
    boolean isAllNull() {
        return nullCount == rows;
    }

    long least(int vector) {
        return least[vector];
    }

    long greatest(int vector) {
        return greatest[vector];
    }

    /** Puts a vector's bitmap of nulls in {@code out}. Bits past its rows mean nothing. */
    void readNulls(int vector, long[] out) {
        if (nulls.length == 0) {
            Arrays.fill(out, isAllNull() ? -1L : 0);
        } else {
            int first = vector * VECTOR_WORDS;
            System.arraycopy(nulls, first, out, 0, Math.min(VECTOR_WORDS, nulls.length - first));
        }
    }

    /** Puts a vector's numbers at the start of {@code out}. */
    void decode(int vector, long[] out) {
        int first = vector * VECTOR_ROWS;
        int count = Math.min(VECTOR_ROWS, rows - first);
        long base = least[vector];
        if (narrow.length > 0) {
            for (int i = 0; i < count; i++) {
                out[i] = base + narrow[first + i];
            }
        } else if (medium.length > 0) {
            for (int i = 0; i < count; i++) {
                out[i] = base + medium[first + i];
            }
        } else {
            for (int i = 0; i < count; i++) {
                out[i] = base + wide[first + i];
            }
        }
    }
}
