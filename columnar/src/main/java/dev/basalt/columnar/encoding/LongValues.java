package dev.basalt.columnar.encoding;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * An encoded sequence of longs, read in place by any thread. Malformed bytes give some value or a runtime exception,
 * which the caller reports as damage.
 */
public sealed interface LongValues permits ConstantLongs, PackedLongs, RunLongs, LongDictionary {
    /** The length of the scratch array that {@link #decode} needs. */
    int SCRATCH_LONGS = 2 * Vectors.ROWS;

    static LongValues read(MemorySegment bytes, int rows) {
        return LongEncodings.read(bytes, rows, 0);
    }

    /** Encodes at least one value in the way that suits best. It overwrites the values of the null rows. */
    static byte[] encode(long[] values, BitSet nulls) {
        return LongEncodings.best(LongEncodings.fillNulls(values, nulls), true);
    }

    long get(int row);

    /**
     * Puts a vector's values at the start of {@code out}, which has room for them rounded up to a multiple of 16.
     *
     * @param scratch at least as long as {@code out}
     */
    void decode(int vector, long[] out, long[] scratch);

    /** As {@link Span#search}, for the rows that hold {@code value} among some whose values ascend. */
    default long find(long value, long within, boolean distinct) {
        return Span.search(within, distinct, row -> Long.compare(get(row), value));
    }
}
