package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;

import dev.basalt.core.row.Values;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** A batch of doubles outside their stored form. Loops that convert each value as they go are not vectorised. */
final class Doubles {
    private static final long EXPONENT = 0x7FF0_0000_0000_0000L;
    private static final long EXPONENT_ONE = 0x0010_0000_0000_0000L;

    private final double[] values = new double[CAPACITY];
    private final MemorySegment bits = MemorySegment.ofArray(values);

    double[] values() {
        return values;
    }

    /** Fills {@link #values()} from stored longs, by way of an array that it may overwrite. */
    double[] read(long[] stored, long[] scratch, int size) {
        turn(stored, scratch, size);
        MemorySegment.copy(scratch, 0, bits, ValueLayout.JAVA_LONG, 0, size);
        return values;
    }

    /** Stores {@link #values()}, and returns whether all are finite. A NaN may not be in its one stored form. */
    boolean write(long[] stored, int size) {
        MemorySegment.copy(bits, ValueLayout.JAVA_LONG, 0, stored, 0, size);
        long carries = 0;
        for (int row = 0; row < size; row++) {
            carries |= (stored[row] & EXPONENT) + EXPONENT_ONE;
        }
        turn(stored, stored, size);
        return carries >= 0;
    }

    private static void turn(long[] in, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = Values.turn(in[row]);
        }
    }
}
