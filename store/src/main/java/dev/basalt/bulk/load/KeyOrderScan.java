package dev.basalt.bulk.load;

import dev.basalt.core.Keys;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import java.util.Objects;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * A table's rows in key order, at nearly the speed of a column scan. Each split of such a scan is in order, so they are
 * merged, and a split is opened only when the merge reaches its first key. Batches that overlap nothing are not copied.
 */
public final class KeyOrderScan implements BatchCursor, AutoCloseable {
    private static final long MAX_COPIED_BYTES = 8 << 20;

    private final Schema schema;
    private final ColumnScan scan;
    private final RowEncoder encoder;
    private final PriorityQueue<Split> splits = new PriorityQueue<>();
    private final ColumnBatch merged;
    private final ByteWriter probe = new ByteWriter();
    /** The split whose batch was given out, and so cannot move on until the next call. */
    private @Nullable Split lending;

    /** The batches have all the columns of the table's schema. */
    public KeyOrderScan(ColumnSource table, KeyRange range) {
        schema = table.schema();
        encoder = new RowEncoder(new RowCodec(schema, 1));
        scan = table.scanColumns(schema.columns().stream().map(Column::name).toList(), Filter.all(), range);
        try {
            if (!scan.columns().equals(schema.columns())) {
                throw new SchemaException("the table's columns changed as its reading began: try again");
            }
            merged = new ColumnBatch(schema.columns());
            for (int index = 0; index < scan.splitCount(); index++) {
                ColumnBatch first = scan.split(index).next();
                if (first != null) {
                    Split split = new Split(index);
                    encoder.key(first, 0, split.key);
                    splits.add(split);
                }
            }
        } catch (RuntimeException | Error e) {
            scan.close();
            throw e;
        }
    }

    public Schema schema() {
        return schema;
    }

    @Override
    public @Nullable ColumnBatch next() {
        if (lending != null) {
            lending.moveTo(lending.batch().size());
            lending = null;
        }
        merged.clear();
        long copiedBytes = 0;
        while (merged.size() < ColumnBatch.CAPACITY && copiedBytes < MAX_COPIED_BYTES && !splits.isEmpty()) {
            Split least = splits.remove();
            ColumnBatch batch = least.batch();
            int end = endBefore(splits.peek(), batch, least.row);
            if (least.row > 0 || end < batch.size()) {
                end = Math.min(end, least.row + ColumnBatch.CAPACITY - merged.size());
                copiedBytes += Batches.append(batch, least.row, end, merged);
                least.moveTo(end);
            } else if (merged.size() == 0) {
                lending = least;
                return batch;
            } else {
                splits.add(least);
                break;
            }
        }
        return merged.size() == 0 ? null : merged;
    }

    /** The first row after {@code row} that is not below the rival's key. It gallops, as the rival is often near. */
    private int endBefore(@Nullable Split rival, ColumnBatch batch, int row) {
        if (rival == null) {
            return batch.size();
        }
        int below = row;
        int end = batch.size();
        for (int step = 1; below + 1 < end; step = Math.min(2 * step, ColumnBatch.CAPACITY)) {
            int tried = Math.min(below + step, (below + end) >>> 1);
            encoder.key(batch, tried, probe);
            if (compare(probe, rival.key) < 0) {
                below = tried;
            } else {
                end = tried;
            }
        }
        return end;
    }

    private static int compare(ByteWriter a, ByteWriter b) {
        return Keys.compare(a.array(), a.length(), b.array(), b.length());
    }

    @Override
    public void close() {
        scan.close();
    }

    private final class Split implements Comparable<Split> {
        private final int index;
        /** Of the row that it stands on. */
        private final ByteWriter key = new ByteWriter();

        private BatchCursor batches = () -> null;
        private @Nullable ColumnBatch batch;
        private int row;

        Split(int index) {
            this.index = index;
        }

        ColumnBatch batch() {
            if (batch == null) {
                batches = scan.split(index);
                batch = Objects.requireNonNull(batches.next());
            }
            return batch;
        }

        /** Goes back into the queue, unless it has ended. */
        void moveTo(int next) {
            row = next;
            if (row == batch().size()) {
                batch = batches.next();
                row = 0;
            }
            if (batch != null) {
                encoder.key(batch, row, key);
                splits.add(this);
            }
        }

        @Override
        public int compareTo(Split other) {
            return compare(key, other.key);
        }
    }
}
