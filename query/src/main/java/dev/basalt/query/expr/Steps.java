package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import java.util.Arrays;
import java.util.function.Supplier;

/** A function of a time that changes only from one hour, day or other step to the next. */
final class Steps implements Unary.Kernel {
    private static final int MAX_RUNS = 64;
    /** A batch of gaps under this size cannot wrap around. */
    private static final int GAP_BITS = 52;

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
        if (size <= MAX_RUNS || !isFewRuns(in, size) || Nulls.any(nulls)) {
            kernel.apply(in, nulls, out, size);
            return;
        }
        int runs = 0;
        for (int row = 0; row < size; row = ends[runs++]) {
            firsts[runs] = in[row];
            ends[runs] = endOfRun(in, row, size);
        }
        kernel.apply(firsts, nulls, results, runs);
        for (int run = 0; run < runs; run++) {
            Arrays.fill(out, run == 0 ? 0 : ends[run - 1], ends[run], results[run]);
        }
    }

    private boolean isFewRuns(long[] in, int size) {
        if (in[size - 1] < in[0] || (in[size - 1] - in[0]) / MAX_RUNS >= step) {
            return false;
        }
        long gaps = 0;
        for (int row = 0; row < size - 1; row++) {
            gaps |= in[row + 1] - in[row];
        }
        return gaps >>> GAP_BITS == 0;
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
