package dev.basalt.query.group;

import dev.basalt.core.row.Values;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Sums floats and doubles exactly, and rounds once at the end.
 *
 * <p>The range of a double is cut into places of 51 bits, and a value into one whole digit for each place. Digits are
 * summed as longs. A batch takes one pass for each place that it reaches: one for whole numbers below 2^31, and two for
 * most others.
 */
final class FloatingSum implements Sum {
    private static final int DIGIT_BITS = 51;
    private static final long EXACT_IN_DOUBLE = 1L << Double.PRECISION;
    /** Puts the bits from 2^-20 to 2^30 in one place. */
    private static final int FIRST_PLACE_EXPONENT = -1091;

    private static final int LEAST_EXPONENT = Double.MIN_EXPONENT - (Double.PRECISION - 1);
    /** Its digits are taken row by row, since the constant that rounds to it is beyond a double. */
    private static final int TOP_PLACE = 41;

    private static final double TOP_UNIT = Math.scalb(1.0, exponent(TOP_PLACE));

    private final Input input;
    private final QueryMemory memory;
    private final @Nullable Totals[] places = new Totals[TOP_PLACE + 1];
    private final double[] remainders = new double[ColumnBatch.CAPACITY];
    private final long[] digits = new long[ColumnBatch.CAPACITY];
    /** For each group, the sum of its infinities and NaNs, which is the same in any order; 0 if it has none. */
    private double[] nonFinite = {};

    private int lowestPlace = TOP_PLACE;
    private int highestPlace;

    FloatingSum(Input input, QueryMemory memory) {
        this.memory = memory;
        this.input = input;
    }

    /** A digit of 1 in this place stands for two to this power. */
    private static int exponent(int place) {
        return Math.max(LEAST_EXPONENT, FIRST_PLACE_EXPONENT + place * DIGIT_BITS);
    }

    @Override
    public void grow(int capacity) {
        memory.reserve((long) Double.BYTES * (capacity - nonFinite.length));
        nonFinite = Arrays.copyOf(nonFinite, capacity);
        for (Totals totals : places) {
            if (totals != null) {
                totals.grow(capacity);
            }
        }
    }

    private Totals totals(int place) {
        Totals totals = places[place];
        if (totals == null) {
            totals = new Totals(memory);
            totals.grow(nonFinite.length);
            places[place] = totals;
            lowestPlace = Math.min(lowestPlace, place);
            highestPlace = Math.max(highestPlace, place);
        }
        return totals;
    }

    @Override
    public void add(ColumnBatch batch, Groups groups) {
        int size = batch.size();
        long[] stored = input.filled(batch, Values.sortable(0));
        decode(stored, size, remainders);
        // Inverting a negative value's stored form gives that of its magnitude.
        double largest = Values.fromSortable(Math.max(KERNELS.max(stored, 0, size), ~KERNELS.min(stored, 0, size)));
        if (Double.isNaN(largest) || largest >= TOP_UNIT) {
            largest = takeOutliers(size, groups.ids());
        }
        int place = (Math.getExponent(largest) - FIRST_PLACE_EXPONENT) / DIGIT_BITS;
        for (boolean more = largest != 0; more; place--) {
            takeDigits(remainders, size, Math.scalb(1.5, exponent(place) + Double.PRECISION - 1), digits);
            long magnitude = KERNELS.magnitude(digits, size);
            if (magnitude != 0 || KERNELS.min(digits, 0, size) != 0) {
                totals(place).add(digits, size, magnitude, groups);
            }
            more = anyRemainder(size);
        }
    }

    private static void decode(long[] stored, int size, double[] values) {
        for (int row = 0; row < size; row++) {
            values[row] = Values.fromSortable(stored[row]);
        }
    }

    /** Adding {@code rounder} rounds a value to a multiple of the place's unit, and leaves that multiple in the low bits. */
    private static void takeDigits(double[] remainders, int size, double rounder, long[] digits) {
        long zero = Double.doubleToRawLongBits(rounder);
        for (int row = 0; row < size; row++) {
            double rounded = remainders[row] + rounder;
            digits[row] = Double.doubleToRawLongBits(rounded) - zero;
            remainders[row] -= rounded - rounder;
        }
    }

    private boolean anyRemainder(int size) {
        long bits = 0;
        for (int row = 0; row < size; row++) {
            bits |= Double.doubleToRawLongBits(remainders[row]);
        }
        return bits << 1 != 0;
    }

    /** Takes out what is not finite and the top place's digits, and returns the largest magnitude that is left. */
    private double takeOutliers(int size, int[] groups) {
        double largest = 0;
        for (int row = 0; row < size; row++) {
            int group = groups[row];
            double value = remainders[row];
            if (!Double.isFinite(value)) {
                nonFinite[group] += value;
                remainders[row] = 0;
            } else if (Math.abs(value) >= TOP_UNIT) {
                long digit = (long) (value / TOP_UNIT);
                totals(TOP_PLACE).add(group, digit);
                remainders[row] -= digit * TOP_UNIT;
            }
            largest = Math.max(largest, Math.abs(remainders[row]));
        }
        return largest;
    }

    @Override
    public void merge(Accumulator other, Moves moves) {
        FloatingSum that = (FloatingSum) other;
        for (int place = 0; place <= TOP_PLACE; place++) {
            Totals theirs = that.places[place];
            if (theirs != null) {
                totals(place).merge(theirs, moves);
            }
        }
        for (int i = 0; i < moves.count; i++) {
            nonFinite[moves.to[i]] += that.nonFinite[moves.from[i]];
        }
    }

    @Override
    public long total(int group, ByteStrings strings) {
        return mean(group, 1, strings);
    }

    @Override
    public long mean(int group, long count, ByteStrings strings) {
        if (!Double.isFinite(nonFinite[group])) {
            return Values.sortable(nonFinite[group]);
        }
        double quick = quickTotal(group);
        return Values.sortable(Double.isFinite(quick) ? quick / count : exactMean(group, count));
    }

    /** The total, if it lies in two neighbouring places and each part is a double; then one addition rounds it. */
    private double quickTotal(int group) {
        Totals high = places[highestPlace];
        Totals low = highestPlace == lowestPlace ? null : places[lowestPlace];
        if (high == null
                || lowestPlace == 0
                || highestPlace - lowestPlace > 1
                || !high.fitsLong(group)
                || (low != null && !low.fitsLong(group))) {
            return Double.NaN;
        }
        long rest = low == null ? 0 : low.asLong(group);
        long leading = high.asLong(group) + (rest >> DIGIT_BITS);
        if (leading < -EXACT_IN_DOUBLE || leading > EXACT_IN_DOUBLE) {
            return Double.NaN;
        }
        return Math.scalb((double) leading, exponent(highestPlace))
                + Math.scalb((double) (rest & ((1L << DIGIT_BITS) - 1)), exponent(lowestPlace));
    }

    private double exactMean(int group, long count) {
        BigInteger sum = BigInteger.ZERO;
        int exponent = exponent(TOP_PLACE);
        for (int place = TOP_PLACE; place >= 0; place--) {
            Totals totals = places[place];
            if (totals != null) {
                sum = sum.shiftLeft(exponent - exponent(place)).add(totals.asInteger(group));
                exponent = exponent(place);
            }
        }
        // Cut to fit a long. Setting the last bit if any was dropped keeps the rounding to 53 bits right.
        int dropped = Math.max(0, sum.bitLength() - (Long.SIZE - 2));
        long leading = sum.shiftRight(dropped).longValue() | (dropped > 0 && sum.getLowestSetBit() < dropped ? 1 : 0);
        // Dividing before scaling keeps the mean of huge values finite.
        return Math.scalb((double) leading / count, exponent + dropped);
    }
}
