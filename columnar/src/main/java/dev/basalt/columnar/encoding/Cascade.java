package dev.basalt.columnar.encoding;

import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Chooses among the encodings of longs. Most turn their values into other longs, for which the choice is made again
 * among the steps before their own. A long sequence is judged by a few of its vectors.
 *
 * @param floating whether the values are floating-point numbers
 * @param steps those that may be used
 * @param rowsPerValue above 1 for the values of a {@link LongTable}, each of which pays the price for several rows
 */
record Cascade(Aim aim, boolean floating, List<Cascade.Step> steps, double rowsPerValue) {
    private static final int SAMPLE_VECTORS = 5;

    /** With the price of each in bits a row, which is about ten for each nanosecond that it adds to decoding a value. */
    enum Step {
        FRAME_OF_REFERENCE(0),
        BIT_STRING(8),
        PATCHED(0.5),
        LINE(1),
        COMMON_DIVISOR(1),
        ALP(2),
        RUN_ENDS(0.5),
        DICTIONARY(2.5);

        private static final List<Step> ALL = List.of(values());

        private final double priceBits;

        Step(double priceBits) {
            this.priceBits = priceBits;
        }

        List<Step> earlier() {
            return ALL.subList(0, ALL.indexOf(this));
        }
    }

    static Cascade of(Aim aim, boolean floating) {
        return new Cascade(aim, floating, Step.ALL, 1);
    }

    /** For values of which each is found with no search or look-up. */
    static Cascade direct() {
        return new Cascade(Aim.SIZE, false, Step.PATCHED.earlier(), 1);
    }

    /** For the codes of a dictionary. */
    Cascade forCodes() {
        return before(Step.DICTIONARY, false);
    }

    /** For a table of {@code size} values to which so many rows refer. */
    Cascade forTable(int size, int rows) {
        return new Cascade(aim, floating, steps, rowsPerValue * rows / size);
    }

    /** Encodes from 1 to 65,536 values. */
    byte[] encode(long[] values) {
        return offer(values, steps.contains(Step.DICTIONARY) ? Distinct.of(values) : null)
                .bytes();
    }

    /** @param distinct the distinct values, or null if they are too many for a dictionary */
    Offer offer(long[] values, @Nullable Distinct distinct) {
        byte[] constant = ConstantLongs.encode(values);
        if (constant != null) {
            return new Offer(constant, 0);
        }
        Offer best = byTrial(values);
        // A sample says little of how many values are distinct, and codes seldom pack in under half their full width.
        double price = price(Step.DICTIONARY, values);
        return distinct != null
                        && Range.bits(distinct.size() - 1) / 2.0 * values.length / Byte.SIZE + price < best.cost()
                ? best.or(LongDictionary.encode(distinct, before(Step.DICTIONARY, floating)), price)
                : best;
    }

    private Offer byTrial(long[] values) {
        long[] sample = sample(values);
        Step winner = Step.FRAME_OF_REFERENCE;
        Offer best = new Offer(PackedLongs.encode(sample), price(winner, sample));
        for (Step step : steps.subList(1, steps.size())) {
            double price = price(step, sample);
            double cost = best.cost();
            best = price < cost ? best.or(encode(step, sample), price) : best;
            winner = best.cost() < cost ? step : winner;
        }
        if (sample.length == values.length) {
            return best;
        }
        byte[] whole = encode(winner, values);
        return whole == null ? before(winner, floating).byTrial(values) : new Offer(whole, price(winner, values));
    }

    private double price(Step step, long[] values) {
        double bits = switch (step) {
            // Only gets read a table in place, and they find a value soonest where there is no frame to read first.
            case FRAME_OF_REFERENCE -> isTable() ? Step.PATCHED.priceBits : step.priceBits;
            case BIT_STRING -> isTable() ? 0 : step.priceBits;
            default -> step.priceBits;
        };
        return aim.price(bits * rowsPerValue, values.length);
    }

    private boolean isTable() {
        return rowsPerValue > 1;
    }

    private static long[] sample(long[] values) {
        int wholeVectors = values.length / Vectors.ROWS;
        if (wholeVectors < 2 * SAMPLE_VECTORS) {
            return values;
        }
        long[] sample = new long[Vectors.firstRow(SAMPLE_VECTORS)];
        for (int i = 0; i < SAMPLE_VECTORS; i++) {
            int vector = (2 * i + 1) * wholeVectors / (2 * SAMPLE_VECTORS);
            System.arraycopy(values, Vectors.firstRow(vector), sample, Vectors.firstRow(i), Vectors.ROWS);
        }
        return sample;
    }

    /** Null if the step does not suit the values. */
    private byte @Nullable [] encode(Step step, long[] values) {
        return switch (step) {
            case FRAME_OF_REFERENCE -> PackedLongs.encode(values);
            case BIT_STRING -> isTable() || values.length <= Vectors.ROWS ? BitString.encode(values) : null;
            case PATCHED -> PatchedLongs.encode(values, aim);
            case LINE -> LineLongs.encode(values, before(step, false));
            case COMMON_DIVISOR -> DividedLongs.encode(values, before(step, false));
            case ALP -> floating ? AlpLongs.encode(values, before(step, false)) : null;
            case RUN_ENDS -> RunLongs.encode(values, before(step, floating));
            // It is judged on all the values, in offer.
            case DICTIONARY -> null;
        };
    }

    private Cascade before(Step step, boolean stillFloating) {
        return new Cascade(aim, stillFloating, step.earlier(), rowsPerValue);
    }

    /** Gives each row of {@code gaps} a neighbour's value, which neither widens a vector's range nor breaks a run. */
    static long[] fillGaps(long[] values, BitSet gaps) {
        for (int row = gaps.nextSetBit(0); row >= 0; row = gaps.nextSetBit(row + 1)) {
            int next = Vectors.slot(row) == 0 ? gaps.nextClearBit(row) : values.length;
            values[row] = values[next < values.length ? next : Math.max(0, row - 1)];
        }
        return values;
    }
}
