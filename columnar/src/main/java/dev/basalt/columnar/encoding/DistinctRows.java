package dev.basalt.columnar.encoding;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds the distinct values among some rows, and numbers them in sorted order. */
final class DistinctRows {
    /** The rows of one column. */
    interface Source extends IntBinaryOperator {
        /** Compares two rows' values. */
        @Override
        int applyAsInt(int row, int otherRow);

        /** Folds a row's value into {@code seed} with {@link DistinctRows#mix}. */
        long hash(int row, long seed);
    }

    private final int[] examples;
    private final long[] codes;

    private DistinctRows(int[] examples, long[] codes) {
        this.examples = examples;
        this.codes = codes;
    }

    /** Null if there are more than {@code limit} distinct values. At least one row is not null. */
    static @Nullable DistinctRows find(Source source, int rows, BitSet nulls, int limit) {
        // The outcome does not depend on the seed, which keeps chosen values from colliding.
        long seed = ThreadLocalRandom.current().nextLong();
        int[] table = new int[4 * Integer.highestOneBit(limit + 1)];
        int[] firstRows = new int[limit];
        long[] codes = new long[rows];
        int count = 0;
        for (int row = nulls.nextClearBit(0); row < rows; row = nulls.nextClearBit(row + 1)) {
            int slot = (int) mix(source.hash(row, seed)) & (table.length - 1);
            while (table[slot] != 0 && source.applyAsInt(firstRows[table[slot] - 1], row) != 0) {
                slot = (slot + 1) & (table.length - 1);
            }
            if (table[slot] == 0) {
                if (count == limit) {
                    return null;
                }
                firstRows[count++] = row;
                table[slot] = count;
            }
            codes[row] = table[slot] - 1L;
        }
        int[] examples = Arrays.stream(firstRows, 0, count)
                .boxed()
                .sorted(source::applyAsInt)
                .mapToInt(Integer::intValue)
                .toArray();
        int[] ranks = new int[count];
        for (int rank = 0; rank < count; rank++) {
            ranks[(int) codes[examples[rank]]] = rank;
        }
        for (int row = 0; row < rows; row++) {
            codes[row] = ranks[(int) codes[row]];
        }
        return new DistinctRows(examples, LongEncodings.fillNulls(codes, nulls));
    }

    static long mix(long word) {
        long odd = 0x9E3779B97F4A7C15L;
        return (word * odd) ^ Math.unsignedMultiplyHigh(word, odd);
    }

    /** A row for each distinct value, in the values' order. */
    int[] examples() {
        return examples;
    }

    byte[] encodeCodes() {
        return LongEncodings.best(codes, false);
    }
}
