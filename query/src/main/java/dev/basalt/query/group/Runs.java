package dev.basalt.query.group;

import dev.basalt.columnar.Bitmaps;
import dev.basalt.query.rows.Gather;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the runs of equal keys in a batch, as ordered data has them, so that each is looked up once. */
final class Runs {
    private static final int MIN_MEAN_ROWS = 6;

    /** Each further batch with no runs doubles how many are then not looked at, up to this. */
    private static final int MAX_PAUSE_BATCHES = 31;

    private final List<Input> inputs;
    private final long[] changes = new long[ColumnBatch.CAPACITY / Long.SIZE];
    private final int[] starts = new int[ColumnBatch.CAPACITY / MIN_MEAN_ROWS + 1];
    private final int[] ends = new int[starts.length];
    private @Nullable ColumnBatch heads;
    private int pause;
    private int nextPause;

    Runs(List<Input> inputs) {
        this.inputs = inputs;
    }

    /** The keys of each run, or null if the runs are too short to be of use. */
    @Nullable
    ColumnBatch heads(ColumnBatch keys) {
        int size = keys.size();
        if (size < Long.SIZE || --pause >= 0) {
            return null;
        }
        int count = mark(keys);
        if (count > size / MIN_MEAN_ROWS) {
            pause = nextPause;
            nextPause = Math.min(2 * nextPause + 1, MAX_PAUSE_BATCHES);
            return null;
        }
        pause = 0;
        nextPause = 0;
        Bitmaps.list(changes, 0, starts);
        System.arraycopy(starts, 1, ends, 0, count - 1);
        ends[count - 1] = size;
        if (heads == null) {
            heads = ColumnBatch.of(inputs.stream().map(Input::type).toList());
        }
        for (int i = 0; i < inputs.size(); i++) {
            Gather.rows(keys.column(i), starts, count, heads.column(i));
        }
        heads.setSize(count);
        return heads;
    }

    int[] ends() {
        return ends;
    }

    /** Marks the first row of each run, and counts them. Equal values that are stored apart only cut a run short. */
    private int mark(ColumnBatch keys) {
        Arrays.fill(changes, 0);
        changes[0] = 1;
        for (Input input : inputs) {
            ColumnVector vector = input.of(keys);
            Accumulator.KERNELS.markChanges(vector.longs(), keys.size(), changes);
            long carry = 0;
            for (int word = 0; word < changes.length; word++) {
                long nulls = vector.nulls()[word];
                changes[word] |= nulls ^ ((nulls << 1) | carry);
                carry = nulls >>> (Long.SIZE - 1);
            }
        }
        for (int word = 0; word < changes.length; word++) {
            changes[word] &= Bitmaps.lowBits(keys.size() - word * Long.SIZE);
        }
        return Bitmaps.count(changes);
    }
}
