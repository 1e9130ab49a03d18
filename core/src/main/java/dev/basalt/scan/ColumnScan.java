package dev.basalt.scan;

import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One consistent reading of a table by column, divided into splits that threads may read at the same time. */
public interface ColumnScan extends AutoCloseable {
    /** The columns of each batch, in the order asked for. */
    List<Column> columns();

    int splitCount();

    /** Every row is in exactly one split. A split is about one stripe. */
    BatchCursor split(int index);

    /** As {@link #split(int)}, but it may also leave out any row that fails {@code hint}. */
    default BatchCursor split(int index, Filter hint) {
        return split(index);
    }

    /** The work done so far, by all splits. */
    ScanStats stats();

    /** Releases the files that the scan holds. Its cursors then throw {@link dev.basalt.model.ClosedException}. */
    @Override
    void close();

    /** All the splits, one after another. */
    default BatchCursor batches() {
        return new BatchCursor() {
            private int nextSplit;
            private BatchCursor current = () -> null;

            @Override
            public @Nullable ColumnBatch next() {
                ColumnBatch batch = current.next();
                while (batch == null && nextSplit < splitCount()) {
                    current = split(nextSplit++);
                    batch = current.next();
                }
                return batch;
            }
        };
    }
}
