package dev.basalt.columnar;

/** Sets of rows, in which row {@code r} is bit {@code r % 64} of word {@code r / 64}. */
public final class Bitmaps {
    private Bitmaps() {}

    public static int count(long[] bitmap) {
        int count = 0;
        for (long word : bitmap) {
            count += Long.bitCount(word);
        }
        return count;
    }

    public static boolean isEmpty(long[] bitmap) {
        long any = 0;
        for (long word : bitmap) {
            any |= word;
        }
        return any == 0;
    }

    /** A word with its lowest {@code count} bits set. The count may be negative, or above 64. */
    public static long lowBits(int count) {
        return count <= 0 ? 0 : count >= Long.SIZE ? -1L : (1L << count) - 1;
    }

    /** The 64 bits that start at any row, with zeros past the end. */
    public static long wordFrom(long[] bitmap, int row) {
        int word = row >> 6;
        long low = bitmap[word] >>> row;
        return (row & 63) == 0 || word + 1 == bitmap.length ? low : low | (bitmap[word + 1] << -row);
    }

    /** Lists the rows in order, each plus {@code offset}. */
    public static void list(long[] bitmap, int offset, int[] rows) {
        int count = 0;
        for (int word = 0; word < bitmap.length; word++) {
            for (long bits = bitmap[word]; bits != 0; bits &= bits - 1) {
                rows[count++] = offset + word * Long.SIZE + Long.numberOfTrailingZeros(bits);
            }
        }
    }

    public static void retain(long[] bitmap, long[] other) {
        for (int word = 0; word < bitmap.length; word++) {
            bitmap[word] &= other[word];
        }
    }

    public static void remove(long[] bitmap, long[] other) {
        for (int word = 0; word < bitmap.length; word++) {
            bitmap[word] &= ~other[word];
        }
    }

    /** Copies the selected bits of {@code bitmap}, with no gaps, to {@code out}, which is empty. */
    public static void compact(long[] bitmap, long[] selection, long[] out) {
        int count = 0;
        for (int word = 0; word < selection.length; word++) {
            long bits = Long.compress(bitmap[word], selection[word]);
            if (bits != 0) {
                out[count >> 6] |= bits << count;
                if ((count & 63) != 0 && bits >>> -count != 0) {
                    out[(count >> 6) + 1] |= bits >>> -count;
                }
            }
            count += Long.bitCount(selection[word]);
        }
    }
}
