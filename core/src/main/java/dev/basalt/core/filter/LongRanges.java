package dev.basalt.core.filter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** An immutable set of longs, held as sorted inclusive ranges that do not touch. */
public final class LongRanges {
    public static final LongRanges EMPTY = new LongRanges(new long[0]);

    /** The low and high end of each range in turn. */
    private final long[] bounds;

    private LongRanges(long[] bounds) {
        this.bounds = bounds;
    }

    /** Empty when {@code low} is above {@code high}. */
    public static LongRanges between(long low, long high) {
        return low > high ? EMPTY : new LongRanges(new long[] {low, high});
    }

    public static LongRanges union(List<LongRanges> sets) {
        List<long[]> ranges = new ArrayList<>();
        for (LongRanges set : sets) {
            for (int i = 0; i < set.count(); i++) {
                ranges.add(new long[] {set.low(i), set.high(i)});
            }
        }
        ranges.sort(Comparator.comparingLong(range -> range[0]));
        long[] bounds = new long[2 * ranges.size()];
        int length = 0;
        for (long[] range : ranges) {
            if (length > 0 && (range[0] <= bounds[length - 1] || range[0] - 1 == bounds[length - 1])) {
                bounds[length - 1] = Math.max(bounds[length - 1], range[1]);
            } else {
                bounds[length++] = range[0];
                bounds[length++] = range[1];
            }
        }
        return new LongRanges(Arrays.copyOf(bounds, length));
    }

    public LongRanges complement() {
        List<LongRanges> gaps = new ArrayList<>();
        long from = Long.MIN_VALUE;
        for (int i = 0; i < count(); i++) {
            if (low(i) > from) {
                gaps.add(between(from, low(i) - 1));
            }
            if (high(i) == Long.MAX_VALUE) {
                return union(gaps);
            }
            from = high(i) + 1;
        }
        gaps.add(between(from, Long.MAX_VALUE));
        return union(gaps);
    }

    public int count() {
        return bounds.length / 2;
    }

    public long low(int range) {
        return bounds[2 * range];
    }

    public long high(int range) {
        return bounds[2 * range + 1];
    }

    public boolean contains(long value) {
        return overlaps(value, value);
    }

    /** Whether any value from {@code min} to {@code max} is in the set. */
    public boolean overlaps(long min, long max) {
        int range = firstReaching(min);
        return range < count() && low(range) <= max;
    }

    /** Whether every value from {@code min} to {@code max} is in the set. */
    public boolean encloses(long min, long max) {
        int range = firstReaching(max);
        return range < count() && low(range) <= min;
    }

    private int firstReaching(long value) {
        if (bounds.length == 2) {
            return value > bounds[1] ? 1 : 0;
        }
        int found = Arrays.binarySearch(bounds, value);
        return (found < 0 ? ~found : found) / 2;
    }

    @Override
    public String toString() {
        return Arrays.toString(bounds);
    }
}
