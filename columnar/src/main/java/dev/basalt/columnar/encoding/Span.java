package dev.basalt.columnar.encoding;

import java.util.function.IntUnaryOperator;

/** The numbers from a start up to an end, packed in one long so that searches allocate nothing. */
public final class Span {
    private static final int FIRST_STEP = 8;

    private Span() {}

    public static long of(int start, int end) {
        return ((long) end << 32) | Integer.toUnsignedLong(start);
    }

    public static int start(long span) {
        return (int) span;
    }

    public static int end(long span) {
        return (int) (span >> 32);
    }

    public static boolean isEmpty(long span) {
        return start(span) >= end(span);
    }

    /**
     * The part of a span in which {@code order}, which goes from negative to positive, is zero. If there is no such part,
     * the empty span at which it would lie.
     *
     * @param distinct whether it is zero at most once, which shortens the search
     */
    public static long search(long within, boolean distinct, IntUnaryOperator order) {
        int low = start(within);
        int high = end(within);
        while (low < high) {
            int middle = (low + high) >>> 1;
            int sign = order.applyAsInt(middle);
            if (sign < 0) {
                low = middle + 1;
            } else if (sign > 0) {
                high = middle;
            } else {
                return distinct
                        ? of(middle, middle + 1)
                        : of(firstAtLeast(0, low, middle, order), firstAtLeast(1, middle + 1, high, order));
            }
        }
        return of(low, low);
    }

    /** As {@link #search} for distinct values, working outwards from a guess: a good one reads few cache lines. */
    public static long searchFrom(int guess, long within, IntUnaryOperator order) {
        int low = start(within);
        int high = end(within);
        // Once the answer has been overshot, the next probe falls outside what is left.
        for (int probe = guess, step = FIRST_STEP; probe >= low && probe < high; step *= 2) {
            int sign = order.applyAsInt(probe);
            if (sign == 0) {
                return of(probe, probe + 1);
            } else if (sign < 0) {
                low = probe + 1;
                probe += step;
            } else {
                high = probe;
                probe -= step;
            }
        }
        return search(of(low, high), true, order);
    }

    private static int firstAtLeast(int sign, int from, int to, IntUnaryOperator order) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (order.applyAsInt(middle) < sign) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
