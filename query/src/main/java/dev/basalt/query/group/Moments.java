package dev.basalt.query.group;

import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;

/**
 * The variance of doubles. Each group sums its values' distances from its first one, and their squares, so that a
 * large mean does not cancel the digits that matter.
 */
final class Moments implements Accumulator {
    private static final int COUNT = 0;
    private static final int ORIGIN = 1;
    private static final int SUM = 2;
    private static final int SQUARES = 3;
    private static final int FIELDS = 4;

    private final Input input;
    private final QueryMemory memory;
    private double[] state = {};

    Moments(Input input, QueryMemory memory) {
        this.input = input;
        this.memory = memory;
    }

    @Override
    public void grow(int capacity) {
        memory.reserveArray(state.length, (long) FIELDS * capacity, Double.BYTES);
        state = Arrays.copyOf(state, FIELDS * capacity);
    }

    @Override
    public void add(ColumnBatch batch, Groups groups) {
        ColumnVector vector = input.of(batch);
        int[] ids = groups.ids();
        for (int row = 0; row < batch.size(); row++) {
            if (!vector.isNull(row)) {
                int at = FIELDS * ids[row];
                double value = vector.getDouble(row);
                if (state[at + COUNT]++ == 0) {
                    state[at + ORIGIN] = value;
                }
                double distance = value - state[at + ORIGIN];
                state[at + SUM] += distance;
                state[at + SQUARES] += distance * distance;
            }
        }
    }

    @Override
    public void merge(Accumulator other, Moves moves) {
        double[] theirs = ((Moments) other).state;
        for (int i = 0; i < moves.count; i++) {
            int from = FIELDS * moves.from[i];
            int to = FIELDS * moves.to[i];
            double count = theirs[from + COUNT];
            if (state[to + COUNT] == 0) {
                System.arraycopy(theirs, from, state, to, FIELDS);
            } else if (count > 0) {
                double shift = theirs[from + ORIGIN] - state[to + ORIGIN];
                state[to + COUNT] += count;
                state[to + SUM] += theirs[from + SUM] + count * shift;
                state[to + SQUARES] += theirs[from + SQUARES] + shift * (2 * theirs[from + SUM] + count * shift);
            }
        }
    }

    /** The sum of the squared distances from the mean, for a group that has a value. */
    double spread(int group) {
        int at = FIELDS * group;
        return Math.max(0, state[at + SQUARES] - state[at + SUM] / state[at + COUNT] * state[at + SUM]);
    }
}
