package dev.basalt.query;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A 128-bit total for each group: {@code wraps * 2^64 + low}, with both parts signed. */
final class Totals {
    private final long[] halves = new long[2];
    private long[] lows = {};
    private long[] wraps = {};

    void grow(int capacity) {
        lows = Arrays.copyOf(lows, capacity);
        wraps = Arrays.copyOf(wraps, capacity);
    }

    void add(int group, long value) {
        long before = lows[group];
        long after = before + value;
        lows[group] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            wraps[group] += Long.signum(value);
        }
    }

    /** Adds each value to its group, or with no {@code groups} all of them to group 0. */
    void add(long[] values, int size, int @Nullable [] groups) {
        if (groups == null) {
            addToFirst(values, size);
            return;
        }
        for (int row = 0; row < size; row++) {
            add(groups[row], values[row]);
        }
    }

    private void addToFirst(long[] values, int size) {
        Arrays.fill(halves, 0);
        Accumulator.KERNELS.sumInto(values, size, halves);
        long shifted = halves[0] << 32;
        // Read as signed, the shifted half is 2^64 too small when its top bit is set.
        wraps[0] += (halves[0] >> 32) + (shifted >>> 63);
        add(0, shifted);
        add(0, halves[1]);
    }

    void merge(Totals other, int[] groups) {
        for (int group = 0; group < groups.length; group++) {
            wraps[groups[group]] += other.wraps[group];
            add(groups[group], other.lows[group]);
        }
    }

    void clear(int group) {
        lows[group] = 0;
        wraps[group] = 0;
    }

    boolean fitsLong(int group) {
        return wraps[group] == 0;
    }

    /** The total, if it {@linkplain #fitsLong fits}. */
    long asLong(int group) {
        return lows[group];
    }

    BigInteger asInteger(int group) {
        BigInteger low = BigInteger.valueOf(lows[group]);
        return fitsLong(group)
                ? low
                : BigInteger.valueOf(wraps[group]).shiftLeft(Long.SIZE).add(low);
    }

    BigDecimal asDecimal(int group, int scale) {
        return fitsLong(group) ? BigDecimal.valueOf(lows[group], scale) : new BigDecimal(asInteger(group), scale);
    }
}
