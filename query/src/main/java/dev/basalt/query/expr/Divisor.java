package dev.basalt.query.expr;

import java.math.BigInteger;

/** Divides by a positive constant with a multiplication and a shift, after Granlund and Montgomery. */
final class Divisor {
    private static final int NARROW_BITS = 31;
    private static final long FAR = 1L << 62;

    private final long divisor;
    private final int twos;
    private final int narrowShift;
    private final long narrowFactor;
    private final int wideShift;
    private final long wideFactor;

    Divisor(long divisor) {
        this.divisor = divisor;
        twos = Long.numberOfTrailingZeros(divisor);
        narrowShift = NARROW_BITS + log(divisor >> twos);
        narrowFactor = factor(narrowShift, divisor >> twos);
        wideShift = log(divisor) - 1;
        wideFactor = factor(Long.SIZE + wideShift, divisor);
    }

    /** The logarithm to base two, rounded up. */
    private static int log(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value - 1);
    }

    private static long factor(int shift, long divisor) {
        return BigInteger.ONE
                        .shiftLeft(shift)
                        .divide(BigInteger.valueOf(divisor))
                        .longValue()
                + 1;
    }

    /** Rounds down. */
    void floor(long[] in, long[] nulls, long[] out, int size) {
        if (divisor == 1L << twos) {
            shift(in, out, size);
        } else if (!narrow(in, out, size)) {
            wide(in, out, size);
        }
    }

    private void shift(long[] in, long[] out, int size) {
        int places = twos;
        for (int row = 0; row < size; row++) {
            out[row] = in[row] >> places;
        }
    }

    /** Values that lie close together need only the low half of a product, which vectorises. */
    private boolean narrow(long[] in, long[] out, int size) {
        if (narrowShift > 2 * NARROW_BITS || twos >= NARROW_BITS || in[0] <= -FAR || in[0] >= FAR) {
            return false;
        }
        int places = twos;
        long first = Math.floorDiv(in[0] - (1L << (NARROW_BITS - 1 + places)), divisor);
        long base = first * divisor;
        long offsets = 0;
        for (int row = 0; row < size; row++) {
            offsets |= in[row] - base;
        }
        if (offsets >>> (NARROW_BITS + places) != 0) {
            return false;
        }
        long factor = narrowFactor;
        int shift = narrowShift;
        for (int row = 0; row < size; row++) {
            out[row] = first + ((((in[row] - base) >>> places) * factor) >>> shift);
        }
        return true;
    }

    private void wide(long[] in, long[] out, int size) {
        long factor = wideFactor;
        int shift = wideShift;
        for (int row = 0; row < size; row++) {
            long sign = in[row] >> 63;
            out[row] = (Math.unsignedMultiplyHigh(in[row] ^ sign, factor) >>> shift) ^ sign;
        }
    }

    /** What is left after rounding down, which is never negative. */
    void modulo(long[] in, long[] nulls, long[] out, int size) {
        floor(in, nulls, out, size);
        subtractMultiples(in, out, size);
    }

    /** Rounds toward zero. */
    void truncate(long[] in, long[] nulls, long[] out, int size) {
        roundUpFrom(divisor, 1, in, nulls, out, size);
    }

    /** What is left after rounding toward zero, which has the sign of the dividend. */
    void remainder(long[] in, long[] nulls, long[] out, int size) {
        truncate(in, nulls, out, size);
        subtractMultiples(in, out, size);
    }

    void ceiling(long[] in, long[] nulls, long[] out, int size) {
        roundUpFrom(1, 1, in, nulls, out, size);
    }

    /** Rounds half away from zero. */
    void round(long[] in, long[] nulls, long[] out, int size) {
        roundUpFrom(divisor - divisor / 2, divisor / 2 + 1, in, nulls, out, size);
    }

    /** Rounds up where the modulo reaches a threshold: one for positive dividends, and one for negative. */
    private void roundUpFrom(long positive, long negative, long[] in, long[] nulls, long[] out, int size) {
        floor(in, nulls, out, size);
        long by = divisor;
        long below = positive - 1;
        long change = negative - positive;
        for (int row = 0; row < size; row++) {
            out[row] += (below + (change & (in[row] >> 63)) - (in[row] - out[row] * by)) >>> 63;
        }
    }

    private void subtractMultiples(long[] in, long[] out, int size) {
        long by = divisor;
        for (int row = 0; row < size; row++) {
            out[row] = in[row] - out[row] * by;
        }
    }
}
