package dev.basalt.query;

import dev.basalt.core.row.Values;
import dev.basalt.scan.ColumnBatch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Min or max of a column that is stored as longs. */
final class LongExtreme implements Extreme {
    private final Input input;
    private final boolean greatest;
    private final long worst;
    private long[] best = {};

    LongExtreme(Input input, boolean greatest) {
        this.input = input;
        this.greatest = greatest;
        this.worst = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    @Override
    public void grow(int capacity) {
        int before = best.length;
        best = Arrays.copyOf(best, capacity);
        Arrays.fill(best, before, capacity, worst);
    }

    @Override
    public void add(ColumnBatch batch, int @Nullable [] groups) {
        long[] values = input.filled(batch, worst);
        if (groups != null) {
            offer(values, batch.size(), groups);
        } else if (greatest) {
            best[0] = Math.max(best[0], KERNELS.max(values, batch.size()));
        } else {
            best[0] = Math.min(best[0], KERNELS.min(values, batch.size()));
        }
    }

    private void offer(long[] values, int size, int[] groups) {
        for (int row = 0; row < size; row++) {
            int group = groups[row];
            if (greatest ? values[row] > best[group] : values[row] < best[group]) {
                best[group] = values[row];
            }
        }
    }

    @Override
    public void merge(Accumulator other, int[] groups) {
        offer(((LongExtreme) other).best, groups.length, groups);
    }

    @Override
    public Object get(int group) {
        return Values.fromLong(input.type(), best[group]);
    }
}
