package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Values that climb or fall steadily, such as sorted keys. Value {@code i} of a vector is {@code (rise * i >> 10) +
 * residual}, so evenly spaced values take no bits.
 *
 * <pre>
 * tag:1  for each vector (rise:8)  the residuals, as longs
 * </pre>
 */
final class LineLongs implements LongValues {
    /** The compiler turns a loop into vector instructions if it reads these, but not if it widens its counter. */
    private static final long[] SLOTS = LongStream.range(0, Vectors.ROWS).toArray();

    private final MemorySegment rises;
    private final LongValues residuals;
    private final int rows;

    LineLongs(Sections in, int rows) {
        this.rises = in.next((long) Vectors.count(rows) * Long.BYTES);
        this.residuals = in.last().longs(rows);
        this.rows = rows;
    }

    /** Null unless a line narrows the vectors. */
    static byte @Nullable [] encode(long[] values, Cascade inner) {
        ByteWriter out = Encoding.LINE.begin();
        long[] residuals = new long[values.length];
        int bitsSaved = 0;
        for (int vector = 0; vector < Vectors.count(values.length); vector++) {
            int from = Vectors.firstRow(vector);
            int size = Vectors.size(vector, values.length);
            // If anything overflows, the line is a poor one, but the residuals still make up the difference.
            long rise = (values[from + size - 1] - values[from]) * Vectors.ROWS / Math.max(1, size - 1);
            for (int slot = 0; slot < size; slot++) {
                residuals[from + slot] = values[from + slot] - height(rise, slot);
            }
            out.fixedLong(rise);
            bitsSaved += Range.ofVector(values, vector).width()
                    - Range.ofVector(residuals, vector).width();
        }
        return bitsSaved > 0 ? out.raw(inner.encode(residuals)).toArray() : null;
    }

    private static long height(long rise, long slot) {
        return (rise * slot) >> Vectors.SHIFT;
    }

    private long rise(int vector) {
        return rises.get(MappedFile.LONG, (long) vector * Long.BYTES);
    }

    @Override
    public long get(int row) {
        return height(rise(Vectors.of(row)), Vectors.slot(row)) + residuals.get(row);
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        residuals.decode(vector, out, scratch);
        long rise = rise(vector);
        for (int i = 0, size = Vectors.size(vector, rows); i < size; i++) {
            out[i] += height(rise, SLOTS[i]);
        }
    }

    @Override
    public @Nullable PackedLongs packed() {
        return residuals.packed();
    }
}
