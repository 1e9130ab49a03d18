package dev.basalt.columnar.encoding;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The distinct values of some rows, ascending, and each row's place among them. The arrays are lent. */
final class Distinct {
    /** Values that are used less are not worth a table. */
    private static final int MIN_MEAN_USES = 2;

    /** Values that lie within this many times the number of rows are counted in an array, not hashed. */
    private static final int MAX_DENSE_SPREAD = 4;

    private static final long ODD = 0x9E3779B97F4A7C15L;

    private final long[] values;
    private final char[] codes;

    Distinct(long[] values, char[] codes) {
        this.values = values;
        this.codes = codes;
    }

    /** Null if too many are distinct. */
    static @Nullable Distinct of(long[] rows) {
        int limit = Math.max(1, rows.length / MIN_MEAN_USES);
        Range range = Range.of(rows);
        if (Long.compareUnsigned(range.max() - range.min(), (long) MAX_DENSE_SPREAD * rows.length) < 0) {
            return dense(rows, range, limit);
        }
        Distinct found = unsorted(rows, limit);
        if (found == null) {
            return null;
        }
        long[] sorted = found.values.clone();
        Arrays.sort(sorted);
        int[] ranks = new int[sorted.length];
        Arrays.setAll(ranks, code -> Arrays.binarySearch(sorted, found.values[code]));
        return found.renumbered(sorted, ranks);
    }

    private static @Nullable Distinct dense(long[] rows, Range range, int limit) {
        long min = range.min();
        char[] ranks = new char[(int) (range.max() - min) + 1];
        for (long value : rows) {
            ranks[(int) (value - min)] = 1;
        }
        long[] values = new long[Math.min(limit, ranks.length)];
        int size = 0;
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] != 0) {
                if (size == limit) {
                    return null;
                }
                ranks[i] = (char) size;
                values[size++] = min + i;
            }
        }
        char[] codes = new char[rows.length];
        for (int row = 0; row < rows.length; row++) {
            codes[row] = ranks[(int) (rows[row] - min)];
        }
        return new Distinct(Arrays.copyOf(values, size), codes);
    }

    /** With the values in the order in which they first appear. Null if there are more than {@code limit}. */
    static @Nullable Distinct unsorted(long[] rows, int limit) {
        // The outcome does not depend on the seed, which keeps chosen values from colliding.
        long seed = ThreadLocalRandom.current().nextLong();
        char[] table = new char[4 * Integer.highestOneBit(limit)];
        long[] values = new long[limit];
        char[] codes = new char[rows.length];
        int shift = Long.numberOfLeadingZeros(table.length - 1);
        int size = 0;
        for (int row = 0; row < rows.length; row++) {
            long value = rows[row];
            long hash = value * (seed | 1);
            int slot = (int) (((hash ^ (hash >>> Integer.SIZE)) * ODD) >>> shift);
            while (table[slot] != 0 && values[table[slot] - 1] != value) {
                slot = (slot + 1) & (table.length - 1);
            }
            if (table[slot] == 0) {
                if (size == limit) {
                    return null;
                }
                values[size++] = value;
                table[slot] = (char) size;
            }
            codes[row] = (char) (table[slot] - 1);
        }
        return new Distinct(Arrays.copyOf(values, size), codes);
    }

    static long mix(long word) {
        return (word * ODD) ^ Math.unsignedMultiplyHigh(word, ODD);
    }

    /** Turns each code into its rank among {@code sorted}. This is not used again. */
    Distinct renumbered(long[] sorted, int[] ranks) {
        for (int row = 0; row < codes.length; row++) {
            codes[row] = (char) ranks[codes[row]];
        }
        return new Distinct(sorted, codes);
    }

    int size() {
        return values.length;
    }

    long[] values() {
        return values;
    }

    char[] codes() {
        return codes;
    }

    /** A copy of the codes, to encode. */
    long[] wideCodes() {
        long[] wide = new long[codes.length];
        for (int row = 0; row < codes.length; row++) {
            wide[row] = codes[row];
        }
        return wide;
    }
}
