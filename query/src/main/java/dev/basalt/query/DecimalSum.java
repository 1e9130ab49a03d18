package dev.basalt.query;

import dev.basalt.core.row.Decimals;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Sums the decimals that are stored as bytes. A group's total has the largest scale of its values. Values of up to 18
 * digits at that scale are summed as longs, and only longer ones as objects.
 */
final class DecimalSum implements Sum {
    private static final long TOO_LONG = Long.MIN_VALUE;
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private final Input input;
    private final Totals totals = new Totals();
    private byte[] scales = {};
    private @Nullable BigDecimal[] rests = {};

    DecimalSum(Input input) {
        this.input = input;
    }

    @Override
    public void grow(int capacity) {
        totals.grow(capacity);
        scales = Arrays.copyOf(scales, capacity);
        rests = Arrays.copyOf(rests, capacity);
    }

    @Override
    public void add(ColumnBatch batch, int @Nullable [] groups) {
        ColumnVector vector = input.of(batch);
        ByteStrings strings = vector.strings();
        for (int row = 0; row < batch.size(); row++) {
            if (!vector.isNull(row)) {
                int index = (int) vector.getLong(row);
                add(groups == null ? 0 : groups[row], strings.array(), strings.offset(index), strings.length(index));
            }
        }
    }

    private void add(int group, byte[] bytes, int offset, int length) {
        byte scale = bytes[offset + Decimals.valueLength(length)];
        if (scale > scales[group]) {
            rests[group] = exact(group);
            totals.clear(group);
            scales[group] = scale;
        }
        long unscaled = unscaled(bytes, offset, length, scales[group]);
        if (unscaled != TOO_LONG) {
            totals.add(group, unscaled);
        } else {
            rests[group] = plusRest(group, Decimals.decode(bytes, offset, length));
        }
    }

    /** Reads the layout that {@link Decimals} describes, at a scale that is at least the value's own. */
    private static long unscaled(byte[] bytes, int offset, int length, int scale) {
        int sign = (bytes[offset] & 0xFF) - 0x80;
        if (sign == 0) {
            return 0;
        }
        int invert = sign >> 1;
        int exponent = ((((bytes[offset + 1] ^ invert) & 0xFF) << 8) | ((bytes[offset + 2] ^ invert) & 0xFF)) - 0x8000;
        int digits = exponent + scale;
        if (digits >= POWERS_OF_TEN.length) {
            return TOO_LONG;
        }
        int pairs = length - 5;
        long magnitude = 0;
        for (int pair = 0; pair < pairs; pair++) {
            magnitude = magnitude * 100 + (bytes[offset + 3 + pair] ^ invert) - 1;
        }
        // An odd number of digits is padded with a zero to fill the last pair.
        return sign * (digits < 2 * pairs ? magnitude / 10 : magnitude * POWERS_OF_TEN[digits - 2 * pairs]);
    }

    @Override
    public void merge(Accumulator other, int[] groups) {
        for (int group = 0; group < groups.length; group++) {
            rests[groups[group]] = plusRest(groups[group], ((DecimalSum) other).exact(group));
        }
    }

    private BigDecimal plusRest(int group, BigDecimal value) {
        BigDecimal rest = rests[group];
        return rest == null ? value : rest.add(value);
    }

    private BigDecimal exact(int group) {
        return plusRest(group, totals.asDecimal(group, scales[group]));
    }

    @Override
    public Object total(int group) {
        return exact(group);
    }

    @Override
    public Object mean(int group, long count) {
        return Sum.divide(exact(group), count);
    }
}
