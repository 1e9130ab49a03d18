package dev.basalt.columnar.encoding;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Values that stay close to those of another column, such as the end of something to its start.
 *
 * <pre>
 * tag:1  column:4  what is added to that column's values, as longs
 * </pre>
 */
final class DifferenceLongs implements LongValues {
    private final LongValues bases;
    private final LongValues differences;
    private final int rows;

    DifferenceLongs(Sections in, int rows) {
        this.bases = in.context().leanOn(in.number(0, Integer.MAX_VALUE), Encoding.DIFFERENCE);
        this.differences = in.last().longs(rows);
        this.rows = rows;
    }

    /** @param bases what the other column gives for each row, null or not */
    static byte[] encode(long[] values, BitSet nulls, int column, long[] bases, Cascade inner) {
        long[] differences = new long[values.length];
        Arrays.setAll(differences, row -> values[row] - bases[row]);
        return Encoding.DIFFERENCE
                .begin()
                .fixedInt(column)
                .raw(inner.encode(Cascade.fillGaps(differences, nulls)))
                .toArray();
    }

    @Override
    public long get(int row) {
        return bases.get(row) + differences.get(row);
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        int size = Vectors.size(vector, rows);
        bases.decode(vector, out, scratch);
        System.arraycopy(out, 0, scratch, Vectors.ROWS, size);
        differences.decode(vector, out, scratch);
        // The compiler vectorises a loop over two arrays only if it uses the same index in both.
        System.arraycopy(scratch, Vectors.ROWS, scratch, 0, size);
        for (int i = 0; i < size; i++) {
            out[i] += scratch[i];
        }
    }

    @Override
    public @Nullable PackedLongs packed() {
        return differences.packed();
    }
}
