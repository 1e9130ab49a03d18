package dev.basalt.formats;

import dev.basalt.Basalt;
import dev.basalt.Snapshot;
import dev.basalt.bulk.load.KeyOrderScan;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.text.Names;
import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnSource;
import dev.basalt.scan.ColumnVector;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a table, or any rows, to a file or a stream. A file appears only when it is complete, so a failed export leaves
 * no part of one and spoils none that was there.
 *
 * {@snippet :
 * long rows = Export.of(db, "orders").to(Path.of("orders.parquet"));
 * }
 *
 * <p>Other threads may call {@link #rowsWritten()} and {@link #cancel()}.
 */
public final class Export {
    private final Function<Export.Writer, Long> rows;
    private WriteOptions options = WriteOptions.defaults();
    private volatile @Nullable OutputFile open;
    private volatile long written;
    private volatile boolean cancelled;

    private interface Writer {
        long write(List<Field> fields, BatchCursor batches);
    }

    private Export(Function<Export.Writer, Long> rows) {
        this.rows = rows;
    }

    /** An existing table of either kind, as {@link #of(ColumnSource)} writes it. */
    public static Export of(Basalt db, String table) {
        return of(anyTable(db, table));
    }

    /** Likewise, as of a snapshot or a tag. */
    public static Export of(Snapshot snapshot, String table) {
        return of(snapshot.schema(table).isPresent() ? snapshot.rows(table) : snapshot.table(table));
    }

    static ColumnSource anyTable(Basalt db, String table) {
        return db.schema(table).isPresent() ? db.rows(table) : db.table(table);
    }

    /** A table's rows of one moment, in key order, without their row numbers. */
    public static Export of(ColumnSource table) {
        return new Export(writer -> {
            try (KeyOrderScan scan = new KeyOrderScan(table, KeyRange.all())) {
                List<Column> columns = scan.schema().columns();
                boolean numbered = RowNumbers.areKeyOf(scan.schema()) && columns.size() > 1;
                int[] shown = IntStream.range(0, columns.size())
                        .filter(i -> !(numbered && columns.get(i).name().equals(RowNumbers.COLUMN)))
                        .toArray();
                return writer.write(
                        Arrays.stream(shown)
                                .mapToObj(columns::get)
                                .map(column -> new Field(column.name(), column.type()))
                                .toList(),
                        narrowed(scan, shown));
            }
        });
    }

    private static BatchCursor narrowed(BatchCursor batches, int[] columns) {
        ColumnVector[] vectors = new ColumnVector[columns.length];
        ColumnBatch narrow = new ColumnBatch(vectors);
        return () -> {
            ColumnBatch batch = batches.next();
            if (batch == null) {
                return null;
            }
            Arrays.setAll(vectors, i -> batch.column(columns[i]));
            narrow.setSize(batch.size());
            return narrow;
        };
    }

    /** Any rows, such as a query's, in the order that they come. A repeated column name gets a suffix. */
    public static Export of(List<Field> fields, BatchCursor batches) {
        List<String> names = Names.distinct(fields.stream().map(Field::name).toList());
        List<Field> named = IntStream.range(0, names.size())
                .mapToObj(i -> new Field(names.get(i), fields.get(i).type()))
                .toList();
        return new Export(writer -> writer.write(named, batches));
    }

    public Export options(WriteOptions value) {
        options = value;
        return this;
    }

    /** Creates or replaces the file, and returns the number of rows. */
    public long to(Path file) {
        return rows.apply((fields, batches) -> copy(batches, OutputFile.create(file, fields, options)));
    }

    /** Needs a format in the options. It flushes the stream, leaves it open, and returns the number of rows. */
    public long to(OutputStream stream) {
        return rows.apply((fields, batches) -> copy(batches, OutputFile.over(stream, fields, options)));
    }

    private long copy(BatchCursor batches, OutputFile file) {
        try (file) {
            open = file;
            long count = 0;
            for (ColumnBatch batch = batches.next(); batch != null && !cancelled; batch = batches.next()) {
                file.write(batch);
                count += batch.size();
                written = count;
            }
            if (!cancelled) {
                file.finish();
                return count;
            }
            throw new CancellationException("the export was cancelled");
        }
    }

    public long rowsWritten() {
        return written;
    }

    /** Deletes an unfinished file at once, and makes the export fail. */
    public void cancel() {
        cancelled = true;
        OutputFile file = open;
        if (file != null) {
            file.discard();
        }
    }
}
