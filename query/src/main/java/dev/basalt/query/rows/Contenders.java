package dev.basalt.query.rows;

import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses the rows of a batch that may be among the first in an order, going by the first digit of the first key. */
public final class Contenders {

    private static final int[] EVERY_ROW = Gather.everyRow();

    /** With more than this many times the limit left, the batch sets a bar of its own. */
    private static final int CROWD = 4;

    private final @Nullable SortKey key;
    private final long limit;
    private final ColumnType type;
    private @Nullable ColumnVector bar;
    private final Selection selection = new Selection();
    private long[] ranks = {};
    private int[] rows = EVERY_ROW;
    private int[] kept = {};

    public Contenders(List<SortKey> keys, List<ColumnType> types, long limit) {
        this.key = keys.isEmpty() ? null : keys.getFirst();
        this.type = key == null ? ColumnType.LONG : types.get(key.column());
        this.limit = limit;
    }

    public boolean hasBar() {
        return bar != null;
    }

    /** For the caller to put in row 0 the first key of a row that every later contender must equal or precede. */
    public ColumnVector bar() {
        if (bar == null) {
            bar = new ColumnVector(type);
        }
        return bar;
    }

    /** The rows last chosen. */
    public int[] rows() {
        return rows;
    }

    /** Returns how many rows were chosen. */
    public int choose(ColumnBatch batch) {
        int size = batch.size();
        if (key == null || (bar == null && size / CROWD <= limit)) {
            rows = EVERY_ROW;
            return size;
        }
        if (ranks.length == 0) {
            ranks = new long[ColumnBatch.CAPACITY];
        }
        long worst = Long.MAX_VALUE;
        if (bar != null) {
            rank(bar, 1, key);
            worst = ranks[0];
        }
        rank(batch.column(key.column()), size, key);

        int count = keepUpTo(worst, size);
        if (count / CROWD > limit) {
            long[] sorted = Arrays.copyOf(ranks, size);
            Arrays.sort(sorted);
            count = keepUpTo(sorted[(int) limit - 1], size);
        }
        return count;
    }

    private int keepUpTo(long worst, int size) {
        if (kept.length == 0) {
            kept = new int[ColumnBatch.CAPACITY];
        }
        rows = kept;
        int count = selection.whereBetween(ranks, size, Long.MIN_VALUE, worst);
        selection.list(0, rows);
        return count;
    }

    /** Gives each row a long that is never less than that of an earlier row in the order. */
    private void rank(ColumnVector vector, int size, SortKey key) {
        long flip = key.descending() ? -1 : 0;
        long[] values = vector.longs();
        if (!type.isStoredAsLong()) {
            for (int row = 0; row < size; row++) {
                long digit = vector.isNull(row) ? 0 : Sorter.digit(type, vector.strings(), (int) values[row], 0);
                ranks[row] = digit ^ flip;
            }
        } else if (type.isFloating()) {
            for (int row = 0; row < size; row++) {
                ranks[row] = Values.withOneZero(values[row]) ^ flip;
            }
        } else {
            for (int row = 0; row < size; row++) {
                ranks[row] = values[row] ^ flip;
            }
        }
        vector.fillNulls(ranks, key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE);
    }
}
