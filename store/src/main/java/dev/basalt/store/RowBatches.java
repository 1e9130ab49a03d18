package dev.basalt.store;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.filter.RowFilter;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.row.RowReader;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import org.jspecify.annotations.Nullable;

/** Turns entries in row form into column batches, for the part of a column scan that is not in stripes. */
final class RowBatches implements BatchCursor {
    /** A batch of large values ends early. */
    private static final int BATCH_BYTES = 8 << 20;

    private final EntryCursor entries;
    private final long @Nullable [] masked;
    private final RowReader reader;
    private final RowFilter filter;
    private final ScanRequest request;
    private final int[] cellOfColumn;
    private final boolean readsCells;
    private final ColumnBatch batch;
    private final @Nullable Cells raw;
    private boolean ended;

    /** With a mask, {@code entries} is a {@link FileCursor}. */
    RowBatches(EntryCursor entries, long @Nullable [] masked, RowFormat format, RowFilter filter, ScanRequest request) {
        this.entries = entries;
        this.masked = masked;
        this.reader = new RowReader(format);
        this.filter = filter;
        this.raw = format.current().isRaw() ? new Cells(3) : null;
        this.request = request;
        this.cellOfColumn = request.columns().stream()
                .mapToInt(column -> format.schema().indexOfId(column.id()))
                .toArray();
        this.readsCells = cellOfColumn.length > 0
                || request.predicate().leaves().findAny().isPresent();
        this.batch = new ColumnBatch(request.columns());
    }

    @Override
    public @Nullable ColumnBatch next() {
        batch.clear();
        int rows = 0;
        long bytesRead = 0;
        long bytesKept = 0;
        while (!ended && rows < ColumnBatch.CAPACITY && bytesKept < BATCH_BYTES) {
            ended = !entries.next();
            if (ended || !entries.isLiveAt(request.nowMillis()) || isMasked()) {
                continue;
            }
            int bytes = entries.keyLength() + (readsCells ? entries.valueLength() : 0);
            bytesRead += bytes;
            Cells cells = readsCells ? reader.read(entries) : Cells.NONE;
            if (readsCells && raw != null) {
                raw.setBytes(0, cells.array(0), cells.offset(0), cells.length(0));
                raw.setBytes(1, cells.array(1), cells.offset(1), cells.length(1));
                if (entries.expiresAt() == Mutation.NEVER) {
                    raw.setNull(2);
                } else {
                    raw.setNumber(2, ExpiryColumn.micros(entries.expiresAt()));
                }
                cells = raw;
            }
            if (filter.passes(cells)) {
                if (raw != null && !raw.isNull(2)) {
                    raw.setNumber(2, entries.expiresAt());
                }
                for (int column = 0; column < cellOfColumn.length; column++) {
                    batch.column(column).set(rows, cells, cellOfColumn[column] < 0 ? 2 : cellOfColumn[column]);
                }
                rows++;
                bytesKept += bytes;
            }
        }
        request.counters().addRowBytes(bytesRead);
        batch.setSize(rows);
        return rows == 0 ? null : batch;
    }

    private boolean isMasked() {
        if (masked == null) {
            return false;
        }
        int position = ((FileCursor) entries).position();
        return (masked[position >> 6] & (1L << position)) != 0;
    }
}
