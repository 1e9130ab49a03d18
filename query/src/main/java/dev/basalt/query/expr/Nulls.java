package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;

/** Work on the null bitmaps of vectors. A flag is a long that is 0 or 1. */
final class Nulls {
    static final int WORDS = CAPACITY / Long.SIZE;

    private Nulls() {}

    static boolean has(long[] bits, int row) {
        return (bits[row >> 6] & (1L << row)) != 0;
    }

    static boolean any(long[] bits) {
        long any = 0;
        for (long word : bits) {
            any |= word;
        }
        return any != 0;
    }

    static void copy(long[] from, long[] to) {
        System.arraycopy(from, 0, to, 0, WORDS);
    }

    static void addAll(long[] from, long[] to) {
        for (int word = 0; word < WORDS; word++) {
            to[word] |= from[word];
        }
    }

    /** Sets the first {@code size} bits, and clears the rest. */
    static void fill(long[] bits, int size) {
        for (int word = 0; word < WORDS; word++) {
            int rows = size - word * Long.SIZE;
            bits[word] = rows >= Long.SIZE ? -1 : (1L << Math.max(rows, 0)) - 1;
        }
    }

    /** The flags of one word's rows as bits. Those past the batch's size mean nothing. */
    static long pack(long[] flags, int word) {
        long bits = 0;
        for (int bit = Long.SIZE - 1; bit >= 0; bit--) {
            bits = 2 * bits + (flags[word * Long.SIZE + bit] & 1);
        }
        return bits;
    }
}
