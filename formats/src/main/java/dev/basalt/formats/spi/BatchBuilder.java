package dev.basalt.formats.spi;

import dev.basalt.core.row.Cells;
import dev.basalt.model.Column;
import dev.basalt.scan.ColumnBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills a batch a row at a time from Java values, and refuses any that its column cannot hold exactly. */
public final class BatchBuilder {
    /** A batch of long values ends early, so that its memory stays bounded. */
    private static final int FULL_BYTES = 8 << 20;

    private final Column[] columns;
    private final Cells cells;
    private final ColumnBatch batch;
    private long bytes;

    public BatchBuilder(List<Field> fields) {
        columns = fields.stream()
                .map(field -> new Column(1, field.name(), field.type(), true))
                .toArray(Column[]::new);
        cells = new Cells(columns.length);
        batch = new ColumnBatch(List.of(columns));
    }

    /** Sets a cell of the row in hand, or throws a SchemaException or LimitException that names column and value. */
    public void set(int column, @Nullable Object value) {
        cells.set(column, columns[column], value);
    }

    /** The row in hand, for values that are already in stored form. Cells that are not set are null. */
    public Cells cells() {
        return cells;
    }

    public void endRow() {
        int row = batch.size();
        for (int i = 0; i < columns.length; i++) {
            batch.column(i).set(row, cells, i);
            bytes += cells.isNull(i) || columns[i].type().isStoredAsLong() ? 0 : cells.length(i);
        }
        batch.setSize(row + 1);
        dropRow();
    }

    /** Forgets the row in hand. */
    public void dropRow() {
        for (int i = 0; i < columns.length; i++) {
            cells.setNull(i);
        }
    }

    public boolean isFull() {
        return batch.size() == ColumnBatch.CAPACITY || bytes >= FULL_BYTES;
    }

    /** The rows since {@link #clear()}, or null if there are none. */
    public @Nullable ColumnBatch batch() {
        return batch.size() == 0 ? null : batch;
    }

    public void clear() {
        batch.clear();
        bytes = 0;
    }
}
