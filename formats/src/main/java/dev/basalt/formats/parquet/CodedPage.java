package dev.basalt.formats.parquet;

import dev.basalt.scan.ColumnVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The commonest page, of a flat column's dictionary codes, decoded a batch at a time. Decoding it whole would pass every
 * value through three arrays too large for the cache.
 */
final class CodedPage {
    private static final long[] LEVELS = {0, 1};

    private final @Nullable Runs levels;
    private final Runs codes;
    private final long[] dictionary;

    /** The bytes are those of a version 1 page, decompressed, and a long's more. */
    CodedPage(byte[] bytes, boolean isOptional, long[] dictionary) {
        int size = bytes.length - Long.BYTES;
        int start = isOptional
                ? Integer.BYTES
                        + ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt()
                : 0;
        Objects.checkIndex(start, size + 1);
        levels = isOptional ? new Runs(bytes, Integer.BYTES, start, 1) : null;
        codes = new Runs(bytes, start + 1, size, start == size ? 0 : bytes[start]);
        this.dictionary = dictionary;
    }

    void fill(ColumnVector vector, int rows) {
        int count = levels == null || levels.skip(1, rows) ? rows : markNulls(levels, vector, rows);
        long[] longs = vector.longs();
        codes.lookUp(dictionary, longs, count);
        for (int row = rows - 1; count <= row; row--) {
            longs[row] = vector.isNull(row) ? 0 : longs[--count];
        }
    }

    /** Returns the count of the other rows. */
    private static int markNulls(Runs levels, ColumnVector vector, int rows) {
        levels.lookUp(LEVELS, vector.longs(), rows);
        int count = rows;
        for (int row = 0; row < rows; row++) {
            if (vector.getLong(row) == 0) {
                vector.setNull(row);
                count--;
            }
        }
        return count;
    }
}
