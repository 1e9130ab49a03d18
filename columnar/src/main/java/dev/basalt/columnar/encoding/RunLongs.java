package dev.basalt.columnar.encoding;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Runs of equal values. Each vector begins a new run, so a row is sought among its own vector's runs.
 *
 * <pre>
 * tag:1  {@link RowList} of the runs' last rows  the runs' values, as longs
 * </pre>
 */
final class RunLongs implements LongValues {

    /** A vector of up to this many runs is filled run by run. */
    private static final int FEW_RUNS = 24;

    private final RowList lastRows;
    private final LongTable values;
    private final int rows;

    RunLongs(Sections in, int rows) {
        this.lastRows = new RowList(in, rows);
        this.values = new LongTable(in.last(), lastRows.size());
        this.rows = rows;
    }

    /** Null if the runs are too short. */
    static byte @Nullable [] encode(long[] values, Cascade inner) {
        // Shorter runs decode too slowly, or at any rate save too little.
        int minMeanRows = inner.aim() == Aim.SPEED ? 8 : 2;
        int[] lastRows = new int[values.length / minMeanRows];
        int runs = 0;
        for (int row = 0; row < values.length; row++) {
            if (row == values.length - 1 || values[row] != values[row + 1] || Vectors.slot(row + 1) == 0) {
                if (runs == lastRows.length) {
                    return null;
                }
                lastRows[runs++] = row;
            }
        }
        long[] runValues = new long[runs];
        Arrays.setAll(runValues, run -> values[lastRows[run]]);
        return RowList.write(lastRows, runs, values.length, Encoding.RUN_ENDS.begin())
                .raw(inner.forTable(runs, values.length).encode(runValues))
                .toArray();
    }

    @Override
    public long get(int row) {
        return values.get(lastRows.ceiling(row));
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        long[] all = values.all();
        int from = lastRows.start(vector);
        int to = lastRows.end(vector);
        int bit = lastRows.copy(from, to, scratch);
        int size = Vectors.size(vector, rows);
        int start = 0;
        if (to - from <= FEW_RUNS) {
            for (int run = from; run < to; run++, bit += RowList.SLOT_BITS) {
                int end = RowList.slotAt(scratch, bit) + 1;
                Arrays.fill(out, start, end, all[run]);
                start = end;
            }
        } else {
            // Each run's step from the one before, then a running sum: no branch depends on the runs' lengths.
            Arrays.fill(out, 0, size, 0);
            long previous = 0;
            for (int run = from; run < to; run++, bit += RowList.SLOT_BITS) {
                out[start] = all[run] - previous;
                previous = all[run];
                start = RowList.slotAt(scratch, bit) + 1;
            }
            accumulate(out, size);
        }
        Sections.require(start == size, "runs that fill their vector");
    }

    private static void accumulate(long[] steps, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += steps[i];
            steps[i] = sum;
        }
    }

    @Override
    public long find(long value, long within, boolean distinct) {
        int from = Span.start(within);
        int to = Span.end(within);
        int vector = Vectors.of(from);
        if (vector != Vectors.of(to - 1)) {
            return LongValues.super.find(value, within, distinct);
        }
        long runs = values.values().find(value, Span.of(lastRows.ceiling(from), lastRows.ceiling(to - 1) + 1), true);
        return Span.of(
                Math.clamp(startOf(Span.start(runs), vector), from, to),
                Math.clamp(startOf(Span.end(runs), vector), from, to));
    }

    private int startOf(int run, int vector) {
        return Vectors.firstRow(vector) + (run == lastRows.start(vector) ? 0 : lastRows.slot(run - 1) + 1);
    }
}
