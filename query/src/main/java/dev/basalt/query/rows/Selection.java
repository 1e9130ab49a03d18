package dev.basalt.query.rows;

import dev.basalt.columnar.Bitmaps;
import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;

/** Some of a batch's rows, as a bitmap. It is one thread's, and is used again for each batch. */
public final class Selection {
    private static final Kernels KERNELS = Kernels.best();
    private static final int WORDS = ColumnBatch.CAPACITY / Long.SIZE;

    private final long[] bitmap = new long[WORDS];

    /** Selects the rows in which a boolean is true, and counts them. */
    public int whereTrue(ColumnVector condition, int size) {
        whereBetween(condition.longs(), size, 1, 1);
        Bitmaps.remove(bitmap, condition.nulls());
        return Bitmaps.count(bitmap);
    }

    /** Selects the rows whose values lie from {@code low} to {@code high}, which is not below it, and counts them. */
    public int whereBetween(long[] values, int size, long low, long high) {
        Arrays.fill(bitmap, 0);
        int words = Math.ceilDiv(size, Long.SIZE);
        KERNELS.markBetween(values, words, low, high, bitmap);
        bitmap[words - 1] &= Bitmaps.lowBits(size - (words - 1) * Long.SIZE);
        return Bitmaps.count(bitmap);
    }

    /** Lists the rows, each plus {@code offset}. */
    public void list(int offset, int[] rows) {
        Bitmaps.list(bitmap, offset, rows);
    }

    /** Copies the rows of a vector. Strings stay where they are. */
    public void copy(ColumnVector from, ColumnVector to) {
        to.clear();
        KERNELS.compact(from.longs(), WORDS, bitmap, to.longs());
        if (from.hasNulls()) {
            Bitmaps.compact(from.nulls(), bitmap, to.nulls());
        }
        Gather.shareStrings(from, to);
    }
}
