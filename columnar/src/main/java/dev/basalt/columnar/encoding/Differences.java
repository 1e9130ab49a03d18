package dev.basalt.columnar.encoding;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Finds columns that are better stored as {@link DifferenceLongs}. A base is never itself a difference. */
final class Differences {
    /** In bits a row, for decoding the base as well. */
    private static final double PRICE_BITS = 3;

    private static final int SAMPLE_VECTORS = 4;
    private static final int SAMPLES_PER_VECTOR = 16;

    private Differences() {}

    /** Later columns go first, since a value tends to be listed after the one from which it follows. */
    static void find(@Nullable Draft[] columns) {
        BitSet bases = new BitSet();
        for (int column = columns.length - 1; column >= 0; column--) {
            Draft draft = columns[column];
            long[] values = wholeNumbers(draft);
            if (draft == null || values == null || !draft.isFree() || bases.get(column)) {
                continue;
            }
            double price = draft.cascade.aim().price(PRICE_BITS, values.length);
            int base = price < draft.numbers().cost()
                    ? closest(columns, column, values, draft.numbers().cost() - price)
                    : -1;
            if (base >= 0) {
                long[] baseValues = requireNonNull(wholeNumbers(columns[base]));
                Offer offer =
                        new Offer(DifferenceLongs.encode(values, draft.nulls, base, baseValues, draft.cascade), price);
                if (offer.cost() < draft.numbers().cost()) {
                    draft.relate(Encoding.DIFFERENCE, offer);
                    bases.set(base);
                }
            }
        }
    }

    private static long @Nullable [] wholeNumbers(@Nullable Draft draft) {
        return draft == null || draft.cascade.floating() || draft.encoding() == Encoding.DIFFERENCE
                ? null
                : draft.longs;
    }

    /** The column from which the values differ least, or -1 if none promises to bring them under {@code maxBytes}. */
    private static int closest(@Nullable Draft[] columns, int column, long[] values, double maxBytes) {
        int closest = -1;
        // A base must narrow the values by a bit or more, whatever else encodes them as they stand.
        double leastBits = Math.min(spreadBits(values, null) - 1, maxBytes * Byte.SIZE / values.length);
        int end = Math.min(columns.length, column + ColumnGroups.MAX_DISTANCE + 1);
        for (int other = Math.max(0, column - ColumnGroups.MAX_DISTANCE); other < end; other++) {
            long[] bases = other == column ? null : wholeNumbers(columns[other]);
            double bits = bases == null ? Long.SIZE : spreadBits(values, bases);
            if (bits < leastBits) {
                leastBits = bits;
                closest = other;
            }
        }
        return closest;
    }

    /** The mean bits in the step from one sampled difference to the next in its vector. Outliers sway it little. */
    private static double spreadBits(long[] values, long @Nullable [] bases) {
        int bits = 0;
        for (int i = 0; i < SAMPLE_VECTORS; i++) {
            int vector = i * Vectors.count(values.length) / SAMPLE_VECTORS;
            int size = Vectors.size(vector, values.length);
            long previous = 0;
            for (int sample = 0; sample <= SAMPLES_PER_VECTOR; sample++) {
                // Each step crosses much of the vector.
                int row = Vectors.firstRow(vector) + sample * 397 % Vectors.ROWS * size / Vectors.ROWS;
                long difference = values[row] - (bases == null ? 0 : bases[row]);
                bits += sample == 0 ? 0 : Range.bits(Math.abs(difference - previous));
                previous = difference;
            }
        }
        return (double) bits / (SAMPLE_VECTORS * SAMPLES_PER_VECTOR);
    }
}
