package dev.basalt.columnar.encoding;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * An encoded sequence of longs, read in place by any thread. Malformed bytes give some value or a runtime exception,
 * which the caller reports as damage.
 */
public sealed interface LongValues
        permits ConstantLongs,
                PackedLongs,
                BitString,
                PatchedLongs,
                LineLongs,
                DividedLongs,
                AlpLongs,
                RunLongs,
                LongDictionary,
                LookupLongs,
                DifferenceLongs,
                ScaledLongs,
                CheckedCodes {
    /** The length of the scratch array that {@link #decode} needs. Only a difference uses the second half. */
    int SCRATCH_LONGS = 2 * Vectors.ROWS;

    static LongValues read(MemorySegment bytes, int rows, ChunkContext context) {
        return new Sections(bytes, context).longs(rows);
    }

    long get(int row);

    /**
     * Puts a vector's values at the start of {@code out}, which has room for them rounded up to a multiple of 16.
     *
     * @param scratch of {@link #SCRATCH_LONGS}
     */
    void decode(int vector, long[] out, long[] scratch);

    /** As {@link Span#search}, for the rows that hold {@code value} among some whose values ascend. */
    default long find(long value, long within, boolean distinct) {
        return Span.search(within, distinct, row -> Long.compare(get(row), value));
    }

    /** The packed numbers in this chunk, one a row, from which {@link #get} starts; null if there are none. */
    default @Nullable PackedLongs packed() {
        return null;
    }
}
