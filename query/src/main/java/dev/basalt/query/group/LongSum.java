package dev.basalt.query.group;

import dev.basalt.model.ColumnType;
import dev.basalt.model.LimitException;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import org.jspecify.annotations.Nullable;

/** Sums ints, longs, and the decimals that are stored as longs. */
final class LongSum implements Sum {
    private final Input input;
    private final boolean ints;
    private final Totals totals;
    private @Nullable Counts rows;
    private @Nullable Tally tally;

    LongSum(Input input, QueryMemory memory) {
        this.input = input;
        this.ints = input.type().equals(ColumnType.INT);
        this.totals = new Totals(memory);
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
    public void add(ColumnBatch batch, Groups groups) {
        int size = batch.size();
        long[] values = input.filled(batch, 0);
        long magnitude = ints ? Integer.MAX_VALUE : KERNELS.magnitude(values, size);
        if (tally != null
                && groups.runs() == 0
                && magnitude <= Integer.MAX_VALUE
                && tally.add(values, size, groups.ids())) {
            return;
        }
        totals.add(values, size, magnitude, groups);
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
    public void merge(Accumulator other, Moves moves) {
        totals.merge(((LongSum) other).totals, moves);
    }

    @Override
    public long total(int group, ByteStrings strings) {
        if (!ints) {
            return totals.encode(group, input.type().scale(), strings);
        }
        if (!totals.fitsLong(group)) {
            throw new LimitException("a sum of ints is " + totals.asInteger(group)
                    + ", which does not fit a long; make the values longs first");
        }
        return totals.asLong(group);
    }

    @Override
    public long mean(int group, long count, ByteStrings strings) {
        return totals.encodeMean(group, input.type().scale(), count, strings);
    }
}
