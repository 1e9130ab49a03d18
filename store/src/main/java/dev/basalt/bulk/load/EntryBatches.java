package dev.basalt.bulk.load;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.RowReader;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import org.jspecify.annotations.Nullable;

/** Decodes entries, none of them a tombstone, into batches. */
final class EntryBatches implements BatchCursor {
    private static final int MAX_BATCH_BYTES = 4 << 20;

    private final EntryCursor entries;
    private final RowReader reader;
    private final ColumnBatch batch;
    private boolean ended;

    EntryBatches(EntryCursor entries, RowFormat format) {
        this.entries = entries;
        reader = new RowReader(format);
        batch = new ColumnBatch(format.schema().columns());
    }

    @Override
    public @Nullable ColumnBatch next() {
        batch.clear();
        int row = 0;
        for (int bytes = 0; row < ColumnBatch.CAPACITY && bytes < MAX_BATCH_BYTES && advance(); row++) {
            Cells cells = reader.read(entries);
            for (int column = 0; column < cells.count(); column++) {
                batch.column(column).set(row, cells, column);
            }
            bytes += entries.keyLength() + entries.valueLength();
        }
        batch.setSize(row);
        return row == 0 ? null : batch;
    }

    private boolean advance() {
        ended = ended || !entries.next();
        return !ended;
    }
}
