package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Values;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Floating-point numbers that began as decimals, after ALP (Afroozeh, Kuffó and Boncz): each is {@code digits /
 * 10^exponent}, rounded to a float if the column holds floats. The writer patches any that this does not give back bit
 * for bit, such as NaN and minus zero.
 *
 * <pre>
 * tag:1  exponent:1  single:1  {@link Patches}  the digits, as longs
 * </pre>
 */
final class AlpLongs implements LongValues {
    /** The last power of ten that a double holds exactly. */
    private static final int MAX_EXPONENT = 22;

    private static final int SAMPLES = 64;
    private static final int PATCH_BITS = RowList.SLOT_BITS + Long.SIZE;

    record Scale(int exponent, double power, boolean single) {
        static Scale of(int exponent, boolean single) {
            return new Scale(exponent, Math.pow(10, exponent), single);
        }

        long digits(long stored) {
            return Math.round(Values.fromSortable(stored) * power);
        }

        long stored(long digits) {
            return Values.sortable(single ? (float) (digits / power) : digits / power);
        }

        /** Turns the first {@code count} digits into stored values. */
        void store(long[] digits, int count) {
            // The compiler vectorises each of these loops, but not one that takes the bits of a double.
            double[] quotients = new double[count];
            double divisor = power;
            for (int i = 0; i < count; i++) {
                quotients[i] = digits[i] / divisor;
            }
            if (single) {
                for (int i = 0; i < count; i++) {
                    quotients[i] = (float) quotients[i];
                }
            }
            MemorySegment.ofArray(digits).copyFrom(MemorySegment.ofArray(quotients));
            for (int i = 0; i < count; i++) {
                // As Values.sortable does.
                digits[i] ^= (digits[i] >> 63) >>> 1;
            }
        }
    }

    private final Scale scale;
    private final Patches patches;
    private final LongValues digits;
    private final int rows;

    AlpLongs(Sections in, int rows) {
        this.scale = Scale.of(in.small(MAX_EXPONENT), in.small(1) == 1);
        this.patches = new Patches(in, rows);
        this.digits = in.last().longs(rows);
        this.rows = rows;
    }

    /** Null if too few values are short decimals. They are {@linkplain Values#sortable sortable} doubles. */
    static byte @Nullable [] encode(long[] values, Cascade inner) {
        Scale scale = bestScale(values);
        if (scale == null) {
            return null;
        }
        long[] digits = new long[values.length];
        BitSet patched = new BitSet();
        for (int row = 0, inVector = 0; row < values.length; row++) {
            inVector = Vectors.slot(row) == 0 ? 0 : inVector;
            digits[row] = scale.digits(values[row]);
            if (scale.stored(digits[row]) != values[row]) {
                if (++inVector > Patches.MAX_PER_VECTOR) {
                    return null;
                }
                patched.set(row);
            }
        }
        ByteWriter out = Encoding.ALP.begin().fixedByte(scale.exponent).flag(scale.single);
        return Patches.write(values, patched, out)
                .raw(inner.encode(Cascade.fillGaps(digits, patched)))
                .toArray();
    }

    /** The scale that stores a sample in the fewest bits, or null if none takes fewer than a double has. */
    private static @Nullable Scale bestScale(long[] values) {
        long[] sample = new long[Math.min(SAMPLES, values.length)];
        Arrays.setAll(sample, i -> values[(int) ((long) i * values.length / sample.length)]);
        boolean allFloats = Arrays.stream(sample)
                .mapToDouble(Values::fromSortable)
                .allMatch(x -> Double.compare((float) x, x) == 0);
        Scale best = null;
        int leastBits = Long.SIZE * sample.length;
        long[] fitting = new long[sample.length];
        for (int trial = 0; trial < (allFloats ? 2 : 1) * (MAX_EXPONENT + 1); trial++) {
            Scale scale = Scale.of(trial % (MAX_EXPONENT + 1), trial > MAX_EXPONENT);
            int count = 0;
            for (long value : sample) {
                fitting[count] = scale.digits(value);
                count += scale.stored(fitting[count]) == value ? 1 : 0;
            }
            int bits = sample.length * Range.of(fitting, 0, count).width() + (sample.length - count) * PATCH_BITS;
            if (bits < leastBits) {
                leastBits = bits;
                best = scale;
            }
        }
        return best;
    }

    @Override
    public long get(int row) {
        return patches.get(row, scale.stored(digits.get(row)));
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        digits.decode(vector, out, scratch);
        scale.store(out, Vectors.size(vector, rows));
        patches.apply(vector, out, scratch);
    }

    @Override
    public @Nullable PackedLongs packed() {
        return digits.packed();
    }
}
