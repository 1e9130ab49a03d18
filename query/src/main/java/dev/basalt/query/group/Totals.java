package dev.basalt.query.group;

import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.core.row.Decimals;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;
import java.math.BigDecimal;
import java.math.BigInteger;

/** A 128-bit total for each group: {@code wraps * 2^64 + low}, with both parts signed. */
final class Totals {
    private static final Kernels KERNELS = Kernels.best();
    private static final double SAFE = 0x1p62;

    private final QueryMemory memory;
    private long[] lows = {};

    /** Empty until a total passes a long. */
    private long[] wraps = {};

    /** No total is further than this from zero. While it is {@link #SAFE}, additions need no check. */
    private double reach;

    Totals(QueryMemory memory) {
        this.memory = memory;
    }

    void grow(int capacity) {
        lows = memory.resize(lows, capacity);
        if (wraps.length > 0) {
            wraps = memory.resize(wraps, capacity);
        }
    }

    void add(int group, long value) {
        reach += Math.abs((double) value);
        addChecked(group, value);
    }

    private void addChecked(int group, long value) {
        long before = lows[group];
        long after = before + value;
        lows[group] = after;
        if (((before ^ after) & (value ^ after)) < 0) {
            wrap(group, Long.signum(value));
        }
    }

    private void wrap(int group, long times) {
        if (wraps.length == 0) {
            wraps = memory.resize(wraps, lows.length);
        }
        wraps[group] += times;
    }

    /** Adds each value to its group. None of them is further from zero than {@code magnitude} plus one. */
    void add(long[] values, int size, long magnitude, Groups groups) {
        double most = (magnitude + 1.0) * size;
        reach += most;
        if (groups.runs() > 0 && most <= SAFE) {
            for (int run = 0; run < groups.runs(); run++) {
                addChecked(groups.id(run), KERNELS.sum(values, groups.start(run), groups.end(run)));
            }
        } else if (reach <= SAFE) {
            addUnchecked(lows, values, size, groups.ids());
        } else {
            int[] ids = groups.ids();
            for (int row = 0; row < size; row++) {
                addChecked(ids[row], values[row]);
            }
        }
    }

    private static void addUnchecked(long[] lows, long[] values, int size, int[] ids) {
        for (int row = 0; row < size; row++) {
            lows[ids[row]] += values[row];
        }
    }

    void merge(Totals other, Moves moves) {
        reach = Double.POSITIVE_INFINITY;
        for (int i = 0; i < moves.count; i++) {
            if (!other.fitsLong(moves.from[i])) {
                wrap(moves.to[i], other.wraps[moves.from[i]]);
            }
            addChecked(moves.to[i], other.lows[moves.from[i]]);
        }
    }

    void clear(int group) {
        lows[group] = 0;
        if (wraps.length > 0) {
            wraps[group] = 0;
        }
    }

    boolean fitsLong(int group) {
        return wraps.length == 0 || wraps[group] == 0;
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

    /** Adds a total of unscaled values to {@code strings} as a decimal, and returns its index. */
    int encode(int group, int scale, ByteStrings strings) {
        return fitsLong(group)
                ? Decimals.encode(lows[group], scale, strings)
                : encode(asDecimal(group, scale), strings);
    }

    /** As {@link #encode(int, int, ByteStrings)}, for the mean of {@code count} values. */
    int encodeMean(int group, int scale, long count, ByteStrings strings) {
        return fitsLong(group)
                ? Decimals.divide(lows[group], scale, count, strings)
                : encode(Decimals.divide(asDecimal(group, scale), BigDecimal.valueOf(count)), strings);
    }

    static int encode(BigDecimal value, ByteStrings strings) {
        byte[] bytes = Decimals.encode(value);
        return strings.add(bytes, 0, bytes.length);
    }
}
