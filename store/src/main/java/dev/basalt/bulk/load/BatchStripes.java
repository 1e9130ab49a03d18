package dev.basalt.bulk.load;

import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Limits;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;

/** Hands whole batches to a stripe writer, and weighs them as the rows that they would be. */
public final class BatchStripes {
    private static final long WRITER_BYTES = 32 << 20;
    private static final int STEP_BYTES = 1 << 20;
    /** The version, an entry's framing, and what a key may add to its cells. */
    private static final int ROW_OVERHEAD_BYTES = 6;

    private final StripeWriter writer;
    private long rowBytes;
    private int largestRowBytes;

    public BatchStripes(FileOutput out, RowFormat format) {
        writer = new StripeWriter(
                out, format, Math.min(WRITER_BYTES, Runtime.getRuntime().maxMemory() / 16));
    }

    public StripeWriter writer() {
        return writer;
    }

    /** Puts in {@code sizes} no less than the bytes of each row's value, and returns the largest. */
    public static int weigh(ColumnBatch batch, int[] sizes) {
        int rows = batch.size();
        int fixedBytes = ROW_OVERHEAD_BYTES + batch.width() / Byte.SIZE;
        Arrays.fill(sizes, 0, rows, 0);
        for (int column = 0; column < batch.width(); column++) {
            ColumnVector vector = batch.column(column);
            if (vector.type().isStoredAsLong()) {
                fixedBytes += widestLong(vector, rows);
            } else {
                weighStrings(vector, rows, sizes);
            }
        }
        int largest = 0;
        for (int row = 0; row < rows; row++) {
            sizes[row] += fixedBytes;
            largest = Math.max(largest, sizes[row]);
        }
        return largest;
    }

    /** Every row counts as the widest, which spares a count of bits for each. */
    private static int widestLong(ColumnVector vector, int rows) {
        long[] values = vector.longs();
        long bits = 0;
        for (int row = 0; row < rows; row++) {
            bits |= values[row] ^ (values[row] >> 63);
        }
        return vector.type().isFloating() ? Long.BYTES : varintBytes(bits << 1);
    }

    private static void weighStrings(ColumnVector vector, int rows, int[] sizes) {
        long[] indexes = vector.longs();
        ByteStrings strings = vector.strings();
        boolean hasNulls = vector.hasNulls();
        for (int row = 0; row < rows; row++) {
            int length = hasNulls && vector.isNull(row) ? 0 : strings.length((int) indexes[row]);
            long size = (long) sizes[row] + length + (length < 0x80 ? 1 : Integer.BYTES + 1);
            sizes[row] = size < Limits.BATCH_BYTES ? (int) size : Limits.BATCH_BYTES;
        }
    }

    private static int varintBytes(long value) {
        return (Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) / 7;
    }

    /** Adds rows whose keys ascend from the last, and that {@link #weigh} found small enough. */
    public void add(ColumnBatch batch, int[] sizes) {
        for (int from = 0, to = 0; from < batch.size(); from = to) {
            int bytes = 0;
            for (; to < batch.size() && bytes < STEP_BYTES; to++) {
                bytes += sizes[to];
                largestRowBytes = Math.max(largestRowBytes, sizes[to]);
            }
            writer.add(batch, from, to);
            rowBytes += bytes;
        }
    }

    long rowBytes() {
        return rowBytes;
    }

    int largestRowBytes() {
        return largestRowBytes;
    }
}
