package dev.basalt.query.group;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;

/** One column of the batches, as one thread's operators read it. */
final class Input {
    private final int index;
    private final ColumnType type;
    private long[] scratch = {};

    Input(int index, ColumnType type) {
        this.index = index;
        this.type = type;
    }

    int index() {
        return index;
    }

    ColumnType type() {
        return type;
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
        vector.fillNulls(scratch, filler);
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
