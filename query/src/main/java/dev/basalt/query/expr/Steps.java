package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/** A function of a time that changes only from one hour, day or other step to the next. */
final class Steps implements Unary.Kernel {
    private static final int MAX_RUNS = 16;
    private static final int MIN_ROWS = 64;

    private final long step;
    private final Unary.Kernel kernel;
    private final LongUnaryOperator function;

    private Steps(long step, LongUnaryOperator function, Unary.Kernel kernel) {
        this.step = step;
        this.function = function;
        this.kernel = kernel;
    }

    /**
     * Rows often come in order of time, and then the function is called once for each run of them.
     *
     * @param function takes the number of a step, counted from 1970
     * @param kernels do the same for rows in any order
     */
    static Expr of(ColumnType type, Expr time, long step, LongUnaryOperator function, Supplier<Unary.Kernel> kernels) {
        return new Unary(type, time, () -> new Steps(step, function, kernels.get()));
    }

    @Override
    public void apply(long[] in, long[] nulls, long[] out, int size) {
        boolean promising = size >= MIN_ROWS && Math.abs((in[size - 1] >> 1) - (in[0] >> 1)) < MAX_RUNS / 2 * step;
        if (!promising || Nulls.any(nulls) || !fillRuns(in, out, size)) {
            kernel.apply(in, nulls, out, size);
        }
    }

    /** Finds the runs as if the rows were in order, and returns whether every row proved to be in its run's step. */
    private boolean fillRuns(long[] in, long[] out, int size) {
        for (int row = 0, run = 0; row < size; run++) {
            long number = Math.floorDiv(in[row], step);
            long low = number * step;
            int end = endOfRun(in, row, size);
            if (run > MAX_RUNS
                    || low > low + step
                    || !fill(in, low, low + step - 1, function.applyAsLong(number), out, row, end)) {
                return false;
            }
            row = end;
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
