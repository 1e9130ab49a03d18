package dev.basalt.query;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;

/** One column of the batches, as one thread's operators read it. */
final class Input {
    private final int index;
    private final Column column;
    private long[] scratch = {};

    Input(int index, Column column) {
        this.index = index;
        this.column = column;
    }

    int index() {
        return index;
    }

    String name() {
        return column.name();
    }

    ColumnType type() {
        return column.type();
    }

    ColumnVector of(ColumnBatch batch) {
        return batch.column(index);
    }

    /** The column's longs with {@code filler} in each null row, so that a loop needs no test. Lent until the next call. */
    long[] filled(ColumnBatch batch, long filler) {
        ColumnVector vector = of(batch);
        if (!vector.hasNulls()) {
            return vector.longs();
        }
        if (scratch.length == 0) {
            scratch = new long[ColumnBatch.CAPACITY];
        }
        System.arraycopy(vector.longs(), 0, scratch, 0, batch.size());
        long[] nulls = vector.nulls();
        for (int word = 0; word < nulls.length; word++) {
            for (long bits = nulls[word]; bits != 0; bits &= bits - 1) {
                scratch[word * Long.SIZE + Long.numberOfTrailingZeros(bits)] = filler;
            }
        }
        return scratch;
    }

    /** The first row that is not null, or the batch's size. */
    int firstValue(ColumnBatch batch) {
        long[] nulls = of(batch).nulls();
        for (int word = 0; word < nulls.length; word++) {
            if (nulls[word] != -1) {
                return word * Long.SIZE + Long.numberOfTrailingZeros(~nulls[word]);
            }
        }
        return batch.size();
    }
}
