package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import java.util.function.Supplier;

/** A function of a time that changes only from one hour, day or other step to the next. */
final class Steps implements Unary.Kernel {
    private static final int MAX_RUNS = 16;
    private static final int MIN_ROWS = 64;
    

    private final long step;
    private final Unary.Kernel kernel;
    private final long[] firsts = new long[MAX_RUNS + 1];
    private final long[] results = new long[MAX_RUNS + 1];
    private final int[] ends = new int[MAX_RUNS + 1];

    private Steps(long step, Unary.Kernel kernel) {
        this.step = step;
        this.kernel = kernel;
    }

    /** Rows often come in order of time, and then the kernel sees only the first row of each step. */
    static Expr of(ColumnType type, Expr time, long step, Supplier<Unary.Kernel> kernels) {
        return new Unary(type, time, () -> new Steps(step, kernels.get()));
    }

    @Override
    public void apply(long[] in, long[] nulls, long[] out, int size) {
        boolean promising = size >= MIN_ROWS && Math.abs((in[size - 1] >> 1) - (in[0] >> 1)) < MAX_RUNS / 2 * step;
        if (!promising || Nulls.any(nulls) || !fillRuns(in, nulls, out, size)) {
            kernel.apply(in, nulls, out, size);
        }
    }

    /** Finds the runs as if the rows were in order, and returns whether every row proved to be in its run's step. */
    private boolean fillRuns(long[] in, long[] nulls, long[] out, int size) {
        int runs = 0;
        for (int row = 0; row < size; row = ends[runs++]) {
            if (runs == ends.length) {
                return false;
            }
            firsts[runs] = in[row];
            ends[runs] = endOfRun(in, row, size);
        }
        kernel.apply(firsts, nulls, results, runs);
        for (int run = 0; run < runs; run++) {
            long low = firsts[run] - Math.floorMod(firsts[run], step);
            if (low > low + step || !fill(in, low, low + step - 1, results[run], out, run == 0 ? 0 : ends[run - 1], ends[run])) {
                return false;
            }
        }
        return true;
    }

    private static boolean fill(long[] in, long low, long high, long result, long[] out, int from, int to) {
        long outside = 0;
        for (int row = from; row < to; row++) {
            outside |= (in[row] - low) | (high - in[row]);
            out[row] = result;
        }
        return outside >= 0;
    }

    private int endOfRun(long[] in, int first, int size) {
        long left = step - Math.floorMod(in[first], step);
        int low = first + 1;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (in[middle] - in[first] < left) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
