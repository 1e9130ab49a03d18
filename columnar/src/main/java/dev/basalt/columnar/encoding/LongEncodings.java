package dev.basalt.columnar.encoding;

import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Chooses among the encodings of longs, and tells them apart again. */
final class LongEncodings {
    /** A dictionary's codes may be runs, whose values are packed. */
    private static final int MAX_NESTING = 2;
    /** Packed values scan fastest, so another encoding must be smaller than this share of them. */
    private static final double WORTHWHILE = 0.8;

    private LongEncodings() {}

    static LongValues read(MemorySegment bytes, int rows, int nesting) {
        Sections.require(nesting <= MAX_NESTING, "encodings nested less deeply");
        Sections in = new Sections(bytes);
        return switch (in.encoding()) {
            case CONSTANT -> new ConstantLongs(in.next(Long.BYTES).get(MappedFile.LONG, 0), rows);
            case FRAME_OF_REFERENCE -> new PackedLongs(in, rows);
            case RUN_ENDS -> new RunLongs(in, rows, nesting);
            case DICTIONARY -> new LongDictionary(in, rows, nesting);
            case PLAIN, ZSTD_FRAMES -> throw new IllegalArgumentException("expected an encoding of longs");
        };
    }

    /** Tries each encoding on all the values: those that do not suit them give up early. */
    static byte[] best(long[] values, boolean tryDictionary) {
        byte[] direct = direct(values);
        if (direct[0] == Encoding.CONSTANT.tag()) {
            return direct;
        }
        byte[] best = smaller(direct, RunLongs.encode(values), WORTHWHILE);
        // Runs were tried above, and codes that are not runs take a bit a row.
        boolean roomToWin = best.length > values.length / Byte.SIZE;
        return tryDictionary && roomToWin ? smaller(best, LongDictionary.encode(values), WORTHWHILE) : best;
    }

    /** One of the encodings that find a value with no search or look-up. */
    static byte[] direct(long[] values) {
        byte[] constant = ConstantLongs.encode(values);
        return constant != null ? constant : PackedLongs.encode(values);
    }

    /** The rival, if there is one and it is under {@code share} of the holder's size. */
    static byte[] smaller(byte[] holder, byte @Nullable [] rival, double share) {
        return rival != null && rival.length < share * holder.length ? rival : holder;
    }

    /** Gives each null row a neighbour's value, which neither widens a vector's range nor breaks a run. */
    static long[] fillNulls(long[] values, BitSet nulls) {
        for (int row = nulls.nextSetBit(0); row >= 0; row = nulls.nextSetBit(row + 1)) {
            int next = Vectors.slot(row) == 0 ? nulls.nextClearBit(row) : values.length;
            values[row] = values[next < values.length ? next : Math.max(0, row - 1)];
        }
        return values;
    }
}
