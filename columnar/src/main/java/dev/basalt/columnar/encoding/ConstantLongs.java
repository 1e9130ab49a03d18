package dev.basalt.columnar.encoding;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One value for every row.
 *
 * <pre>
 * tag:1  value:8
 * </pre>
 */
record ConstantLongs(long value, int rows) implements LongValues {
    /** Null unless all the values are equal. */
    static byte @Nullable [] encode(long[] values) {
        for (long value : values) {
            if (value != values[0]) {
                return null;
            }
        }
        return Encoding.CONSTANT.begin().fixedLong(values[0]).toArray();
    }

    @Override
    public long get(int row) {
        return value;
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        Arrays.fill(out, 0, Vectors.size(vector, rows), value);
    }
}
