package dev.basalt.query;

import dev.basalt.model.ColumnType;
import dev.basalt.model.LimitException;
import dev.basalt.scan.ColumnBatch;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Sums ints, longs, and the decimals that are stored as longs. */
final class LongSum implements Sum {
    private static final long EXACT_IN_DOUBLE = 1L << Double.PRECISION;

    private final Input input;
    private final Totals totals = new Totals();
    private @Nullable Counts rows;
    private @Nullable Tally tally;

    LongSum(Input input) {
        this.input = input;
    }

    /** Takes over the giving of batches to {@code rows}. Called before the first {@link #grow}. */
    void alsoCount(Counts rows) {
        this.rows = rows;
        tally = new Tally(totals, rows);
    }

    @Override
    public void grow(int capacity) {
        totals.grow(capacity);
        if (tally != null) {
            tally.grow(capacity);
        }
    }

    @Override
    public void add(ColumnBatch batch, int @Nullable [] groups) {
        long[] values = input.filled(batch, 0);
        if (tally != null && groups != null && tally.add(values, batch.size(), groups)) {
            return;
        }
        totals.add(values, batch.size(), groups);
        if (rows != null) {
            rows.add(batch, groups);
        }
    }

    @Override
    public void settle() {
        if (tally != null) {
            tally.settle();
        }
    }

    @Override
    public void merge(Accumulator other, int[] groups) {
        totals.merge(((LongSum) other).totals, groups);
    }

    @Override
    public Object total(int group) {
        if (input.type().kind() != ColumnType.Kind.INT) {
            return exact(group);
        }
        if (!totals.fitsLong(group)) {
            throw new LimitException("the sum of int column " + input.name() + " is " + exact(group)
                    + ", which does not fit a long; widen the column to long");
        }
        return totals.asLong(group);
    }

    @Override
    public Object mean(int group, long count) {
        if (input.type().kind() == ColumnType.Kind.DECIMAL) {
            return Sum.divide(exact(group), count);
        }
        long low = totals.asLong(group);
        return totals.fitsLong(group) && low >= -EXACT_IN_DOUBLE && low <= EXACT_IN_DOUBLE
                ? (double) low / count
                : Sum.divide(exact(group), count).doubleValue();
    }

    private BigDecimal exact(int group) {
        return totals.asDecimal(group, input.type().scale());
    }
}
