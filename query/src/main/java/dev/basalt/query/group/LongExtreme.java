package dev.basalt.query.group;

import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import java.util.Arrays;

/** Min or max of a column that is stored as longs. */
final class LongExtreme implements Extreme {
    private final Input input;
    private final QueryMemory memory;
    private final boolean greatest;
    private final long worst;
    private long[] best = {};

    LongExtreme(Input input, boolean greatest, QueryMemory memory) {
        this.input = input;
        this.memory = memory;
        this.greatest = greatest;
        this.worst = greatest ? Long.MIN_VALUE : Long.MAX_VALUE;
    }

    @Override
    public void grow(int capacity) {
        int before = best.length;
        best = memory.resize(best, capacity);
        Arrays.fill(best, before, capacity, worst);
    }

    @Override
    public void add(ColumnBatch batch, Groups groups) {
        long[] values = input.filled(batch, worst);
        if (groups.runs() == 0) {
            offer(values, batch.size(), groups.ids());
        }
        for (int run = 0; run < groups.runs(); run++) {
            int group = groups.id(run);
            best[group] = greatest
                    ? Math.max(best[group], KERNELS.max(values, groups.start(run), groups.end(run)))
                    : Math.min(best[group], KERNELS.min(values, groups.start(run), groups.end(run)));
        }
    }

    private void offer(long[] values, int size, int[] groups) {
        if (greatest) {
            raise(best, values, size, groups);
        } else {
            lower(best, values, size, groups);
        }
    }

    private static void raise(long[] best, long[] values, int size, int[] groups) {
        for (int row = 0; row < size; row++) {
            if (values[row] > best[groups[row]]) {
                best[groups[row]] = values[row];
            }
        }
    }

    private static void lower(long[] best, long[] values, int size, int[] groups) {
        for (int row = 0; row < size; row++) {
            if (values[row] < best[groups[row]]) {
                best[groups[row]] = values[row];
            }
        }
    }

    @Override
    public void merge(Accumulator other, Moves moves) {
        long[] theirs = ((LongExtreme) other).best;
        for (int i = 0; i < moves.count; i++) {
            long value = theirs[moves.from[i]];
            best[moves.to[i]] = greatest ? Math.max(best[moves.to[i]], value) : Math.min(best[moves.to[i]], value);
        }
    }

    @Override
    public long get(int group, ByteStrings strings) {
        return best[group];
    }
}
