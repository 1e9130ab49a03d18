package dev.basalt.query.group;

import static java.util.Objects.requireNonNull;

import dev.basalt.query.rows.QueryMemory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Numbers tuples of longs: with no index while single longs come in order, through an array while their ranges are
 * narrow, and otherwise through a hash table.
 */
final class TupleIds {
    private static final int ALWAYS_DENSE_SLOTS = 1 << 17;
    private static final int SLOTS_PER_ROW = 4;
    private static final int MAX_SLOTS_FOR_ROWS = 1 << 22;

    /** An array this sparse is about as large as the hash table would be. */
    private static final int SLOTS_PER_TUPLE = 8;

    private static final int MAX_SLOTS = 1 << 29;

    final Tuples tuples;
    private final QueryMemory memory;
    private @Nullable DenseIndex dense;
    private @Nullable HashIndex hashed;
    private long rows;
    private boolean rising;

    /** Only if {@code finds} may {@link #find} be called. */
    TupleIds(int width, boolean finds, QueryMemory memory) {
        this.rising = !finds;
        this.tuples = new Tuples(width, memory);
        this.memory = memory;
    }

    /** Gives every tuple one more column, which holds 0. The next call must be {@link #add}. */
    void widen() {
        tuples.widen();
        dropHashed();
    }

    /** Gives each row its tuple's id, and new tuples new ones. */
    void add(long[][] batch, int size, long[] scratch, int[] ids) {
        rows += size;
        rising = rising && batch.length == 1 && continuesRising(batch[0], size);
        if (rising) {
            addRising(batch, size, ids);
            return;
        }
        if (dense != null && dense.add(batch, size, ids)) {
            return;
        }
        if (hashed == null || !hashed.hasRoomFor((long) tuples.count() + size)) {
            reindex(batch, size);
        }
        if (hashed != null) {
            hashed.idsOf(batch, size, true, scratch, ids);
        } else if (!requireNonNull(dense).add(batch, size, ids)) {
            throw new IllegalStateException("an index does not cover the batch that it was made for");
        }
    }

    private boolean continuesRising(long[] keys, int size) {
        long last = tuples.count() == 0 ? Long.MIN_VALUE : tuples.columns()[0][tuples.count() - 1];
        for (int row = 0; row < size; row++) {
            if (keys[row] < last) {
                return false;
            }
            last = keys[row];
        }
        return true;
    }

    private void addRising(long[][] batch, int size, int[] ids) {
        long[] keys = batch[0];
        int id = tuples.count() - 1;
        for (int row = 0; row < size; row++) {
            if (id < 0 || keys[row] != tuples.columns()[0][id]) {
                id = tuples.add(batch, row);
            }
            ids[row] = id;
        }
    }

    private void reindex(long[][] batch, int size) {
        long forRows = Math.clamp(SLOTS_PER_ROW * rows, Math.min(ALWAYS_DENSE_SLOTS, 128 * rows), MAX_SLOTS_FOR_ROWS);
        long maxSlots = Math.clamp((long) SLOTS_PER_TUPLE * tuples.count(), forRows, MAX_SLOTS);
        if (dense != null) {
            dense.release();
        }
        dense = DenseIndex.covering(tuples, batch, size, dense, maxSlots, memory);
        if (dense != null) {
            dropHashed();
        } else if (hashed == null) {
            hashed = new HashIndex(tuples, size, memory.part());
        } else {
            hashed.makeRoomFor((long) tuples.count() + size);
        }
    }

    void dropIndex() {
        dropHashed();
        if (dense != null) {
            dense.release();
            dense = null;
        }
    }

    private void dropHashed() {
        if (hashed != null) {
            hashed.release();
            hashed = null;
        }
    }

    /** Gives each row its tuple's id, or {@link IdTable#ABSENT}. Any number of threads may call while none adds. */
    void find(long[][] batch, int size, long[] scratch, int[] ids) {
        if (dense != null) {
            dense.find(batch, size, ids);
        } else if (hashed != null) {
            hashed.idsOf(batch, size, false, scratch, ids);
        } else {
            Arrays.fill(ids, 0, size, IdTable.ABSENT);
        }
    }
}
