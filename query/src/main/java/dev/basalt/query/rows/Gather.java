package dev.basalt.query.rows;

import dev.basalt.columnar.Bitmaps;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Copies chosen rows of a vector. Strings stay where they are. */
public final class Gather {
    private Gather() {}

    public static void rows(ColumnVector from, int[] rows, int count, ColumnVector to) {
        to.clear();
        longs(from.longs(), rows, 0, count, to.longs());
        if (from.hasNulls()) {
            bits(from.nulls(), rows, 0, count, to.nulls());
        }
        shareStrings(from, to);
    }

    static void shareStrings(ColumnVector from, ColumnVector to) {
        if (from.isCoded()) {
            to.useDictionary(from.strings());
        } else {
            to.borrow(from.strings());
        }
    }

    /** Fills a vector with nulls. */
    public static void nulls(int count, ColumnVector to) {
        to.clear();
        Arrays.setAll(to.nulls(), word -> Bitmaps.lowBits(count - word * Long.SIZE));
    }

    static void longs(long[] from, int[] rows, int offset, int count, long[] to) {
        for (int i = 0; i < count; i++) {
            to[i] = from[rows[offset + i]];
        }
    }

    static void bits(long[] from, int[] rows, int offset, int count, long[] to) {
        for (int first = 0; first < count; first += Long.SIZE) {
            long word = 0;
            for (int i = first, end = Math.min(count, first + Long.SIZE); i < end; i++) {
                int row = rows[offset + i];
                word |= ((from[row >> 6] >>> row) & 1) << i;
            }
            to[first >> 6] = word;
        }
    }

    /** The numbers from 0, for a batch of which every row is chosen. */
    public static int[] everyRow() {
        return IntStream.range(0, ColumnBatch.CAPACITY).toArray();
    }
}
