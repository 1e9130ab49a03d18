package dev.basalt.query.group;

import dev.basalt.core.row.Values;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;

/** Every value of each group, of a column that is stored as longs, from which any quantile can be selected. */
public final class Quantiles implements Accumulator {
    private static final int GROUP_BYTES = 32;
    private static final int SORTED_OUTRIGHT = 32;

    private final Input input;
    private final QueryMemory memory;
    private long[][] values = {};
    private int[] counts = {};

    Quantiles(Input input, QueryMemory memory) {
        this.input = input;
        this.memory = memory;
    }

    /** The place in order, from 0, of the first of {@code count} values that has a fraction of them at or below it. */
    public static int rank(double fraction, int count) {
        BigDecimal share = BigDecimal.valueOf(fraction).multiply(BigDecimal.valueOf(count));
        return Math.max(0, share.setScale(0, RoundingMode.CEILING).intValue() - 1);
    }

    /** The value at a fraction of the way from the least to the greatest of {@code count}, given each by its rank. */
    public static double interpolated(double fraction, int count, IntToDoubleFunction byRank) {
        double place = fraction * (count - 1);
        double share = place - Math.floor(place);
        double below = byRank.applyAsDouble((int) place);
        double above = share == 0 ? below : byRank.applyAsDouble((int) place + 1);
        return below == above ? below : below * (1 - share) + above * share;
    }

    @Override
    public void grow(int capacity) {
        int before = values.length;
        memory.reserveArray(before, capacity, GROUP_BYTES);
        values = Arrays.copyOf(values, capacity);
        counts = Arrays.copyOf(counts, capacity);
        Arrays.fill(values, before, capacity, new long[0]);
    }

    @Override
    public void add(ColumnBatch batch, Groups groups) {
        ColumnVector vector = input.of(batch);
        long[] longs = vector.longs();
        int[] ids = groups.ids();
        for (int row = 0; row < batch.size(); row++) {
            if (!vector.isNull(row)) {
                int group = ids[row];
                if (counts[group] == values[group].length) {
                    values[group] = memory.resize(values[group], Math.max(4, 2L * counts[group]));
                }
                values[group][counts[group]++] = longs[row];
            }
        }
    }

    @Override
    public void merge(Accumulator other, Moves moves) {
        Quantiles theirs = (Quantiles) other;
        for (int i = 0; i < moves.count; i++) {
            int more = theirs.counts[moves.from[i]];
            int group = moves.to[i];
            if (more > values[group].length - counts[group]) {
                values[group] = memory.resize(values[group], Math.max((long) counts[group] + more, 2L * counts[group]));
            }
            System.arraycopy(theirs.values[moves.from[i]], 0, values[group], counts[group], more);
            counts[group] += more;
        }
    }

    /** The stored form of a measure of a group that has a value. It reorders the group, so one thread reads each. */
    long read(int group, Measure.Kind kind, double parameter) {
        int count = counts[group];
        return switch (kind) {
            case QUANTILE_VALUE -> select(group, rank(parameter, count));
            case NTH_LEAST -> select(group, Math.min((int) parameter, count) - 1);
            case NTH_GREATEST -> select(group, Math.max(count - (int) parameter, 0));
            default ->
                Values.sortable(interpolated(parameter, count, rank -> Values.fromSortable(select(group, rank))));
        };
    }

    private long select(int group, int rank) {
        long[] all = values[group];
        int low = 0;
        int high = counts[group] - 1;
        // Pivots that keep failing end in a sort, so no input takes quadratic time.
        for (int rounds = 2 * Integer.SIZE; high - low > SORTED_OUTRIGHT && rounds > 0; rounds--) {
            long pivot =
                    Math.clamp(all[(low + high) >>> 1], Math.min(all[low], all[high]), Math.max(all[low], all[high]));
            int equal = gather(all, low, high, pivot, false);
            if (rank < equal) {
                high = equal - 1;
                continue;
            }
            low = gather(all, equal, high, pivot, true);
            if (rank < low) {
                return pivot;
            }
        }
        Arrays.sort(all, low, high + 1);
        return all[rank];
    }

    /** Moves the values that are below the pivot, or else equal to it, to the front, and returns where they end. */
    private static int gather(long[] all, int low, int high, long pivot, boolean equal) {
        int end = low;
        for (int i = low; i <= high; i++) {
            long value = all[i];
            all[i] = all[end];
            all[end] = value;
            end += (equal ? value == pivot : value < pivot) ? 1 : 0;
        }
        return end;
    }
}
