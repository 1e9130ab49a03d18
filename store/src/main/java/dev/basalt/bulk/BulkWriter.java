package dev.basalt.bulk;

import dev.basalt.bulk.load.BatchStripes;
import dev.basalt.bulk.load.EntrySorter;
import dev.basalt.bulk.load.KeyOrder;
import dev.basalt.bulk.load.RowEncoder;
import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.ClosedException;
import dev.basalt.model.Column;
import dev.basalt.model.Limits;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import dev.basalt.sstable.SSTableWriter;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes one sorted file with no store open, for {@link BulkReader} or {@code Basalt.ingest}. A name that ends with
 * {@code .sst} gives rows, which are quickest to get by key, and {@code .stripes} gives compressed columns.
 *
 * {@snippet :
 * try (BulkWriter writer = BulkWriter.create(Path.of("part-0.stripes"), schema)) {
 *     writer.add(schema.row(1L, "Oslo"));
 *     writer.finish();
 * }
 * }
 *
 * <p>For one thread. Memory is bounded, whatever the file's size. A row or batch that is refused adds nothing, and the
 * writer can go on. The file must not exist yet, and closing the writer unfinished deletes it.
 */
public final class BulkWriter implements AutoCloseable {
    private final RowCodec codec;
    private final FileOutput out;
    private final SortedFileWriter file;
    private final @Nullable BatchStripes stripes;
    private final @Nullable EntrySorter sorter;
    private final KeyOrder order;
    private final RowEncoder encoder;
    private final Cells cells;
    private final HeldEntry entry = new HeldEntry();
    private final int[] sizes = new int[ColumnBatch.CAPACITY];
    private long rows;
    private boolean ended;

    private BulkWriter(Path path, RowFormat format, boolean sorts) {
        FileKind kind = DataFileNames.kindOf(path);
        Directory directory = DataFileNames.directoryOf(path);
        String name = String.valueOf(path.getFileName());
        codec = format.current();
        order = new KeyOrder(codec);
        encoder = new RowEncoder(codec);
        cells = codec.newCells();
        out = new FileOutput(directory, name, kind);
        try {
            stripes = kind == FileKind.STRIPES ? new BatchStripes(out, format) : null;
            file = stripes != null ? stripes.writer() : rowWriter();
            sorter = sorts ? new EntrySorter(directory, name + ".sorting") : null;
        } catch (RuntimeException | Error e) {
            out.close();
            throw e;
        }
    }

    private SSTableWriter rowWriter() {
        SSTableWriter writer = new SSTableWriter(out, false);
        writer.setCodec(codec);
        return writer;
    }

    /** For typed rows, which come in ascending order of their keys. */
    public static BulkWriter create(Path file, Schema schema) {
        return new BulkWriter(file, RowFormat.of(schema), false);
    }

    /** For a table of bytes to bytes, whose keys come in ascending order as unsigned bytes. */
    public static BulkWriter create(Path file) {
        return new BulkWriter(file, RowFormat.RAW, false);
    }

    /** For typed rows in any order. They are sorted in a scratch file beside this one; a repeated key fails the finish. */
    public static BulkWriter createSorting(Path file, Schema schema) {
        return new BulkWriter(file, RowFormat.of(schema), true);
    }

    /** As {@link #createSorting(Path, Schema)}, for bytes to bytes. */
    public static BulkWriter createSorting(Path file) {
        return new BulkWriter(file, RowFormat.RAW, true);
    }

    /** That of a byte table has the columns {@code key} and {@code value}. */
    public Schema schema() {
        return codec.schema();
    }

    public void add(Row row) {
        if (!row.schema().equals(schema())) {
            throw new SchemaException("a row of " + row.schema() + " does not fit a file of " + schema());
        }
        for (int i = 0; i < cells.count(); i++) {
            cells.set(i, schema().columns().get(i), row.get(i));
        }
        addCells();
    }

    public void add(byte[] key, byte[] value) {
        if (!codec.isRaw()) {
            throw new SchemaException("the file is typed, and takes rows of " + schema());
        }
        cells.setBytes(0, key, 0, key.length);
        cells.setBytes(1, value, 0, value.length);
        addCells();
    }

    private void addCells() {
        entry.keyBytes.clear();
        entry.valueBytes.clear();
        codec.writeKey(cells, entry.keyBytes);
        codec.writeValue(cells, entry.valueBytes);
        checkEntry();
        if (sorter == null && !order.advance(entry.keyBytes)) {
            throw disorder("row " + (rows + 1));
        }
        addEntry();
    }

    /** The quickest way. The batch has a vector for each column, with values in stored form as a scan gives them. */
    public void add(ColumnBatch batch) {
        checkOpen();
        checkShape(batch);
        int largest = BatchStripes.weigh(batch, sizes);
        // A key's zero bytes are written twice.
        for (int row = 0; largest > Limits.KEY_BYTES / 4 && row < batch.size(); row++) {
            encode(batch, row);
            checkEntry();
        }
        if (sorter == null && !order.advance(batch)) {
            throw disorder("one of rows " + (rows + 1) + " to " + (rows + batch.size()));
        }
        if (sorter == null && stripes != null && RowEncoder.keepsKeyCells(schema())) {
            stripes.add(batch, sizes);
            rows += batch.size();
            return;
        }
        for (int row = 0; row < batch.size(); row++) {
            encode(batch, row);
            addEntry();
        }
    }

    private void checkShape(ColumnBatch batch) {
        List<Column> columns = schema().columns();
        if (batch.width() != columns.size()) {
            throw new SchemaException("a batch of " + batch.width() + " columns does not fit " + schema());
        }
        for (int i = 0; i < batch.width(); i++) {
            Column column = columns.get(i);
            ColumnVector vector = batch.column(i);
            if (!vector.type().equals(column.type())) {
                throw new SchemaException(
                        "column " + column.name() + " is " + column.type() + ", not " + vector.type());
            } else if (!column.nullable() && vector.hasNulls()) {
                throw new SchemaException("column " + column.name() + " cannot be null");
            }
        }
    }

    private void encode(ColumnBatch batch, int row) {
        encoder.key(batch, row, entry.keyBytes);
        encoder.value(batch, row, entry.valueBytes);
    }

    private void checkEntry() {
        checkOpen();
        Limits.check(entry.keyBytes.length(), Limits.KEY_BYTES, "bytes in a key");
        Limits.check(entry.valueBytes.length(), Limits.VALUE_BYTES, "bytes in a row");
        if (stripes != null) {
            Limits.check(entry.valueBytes.length(), StripeWriter.MAX_VALUE_BYTES, "bytes in a row of a .stripes file");
        }
    }

    private void addEntry() {
        if (sorter != null) {
            sorter.add(entry.keyBytes, entry.valueBytes, Mutation.NEVER);
        } else {
            file.add(entry.asCursor());
        }
        rows++;
    }

    private static IllegalArgumentException disorder(String where) {
        return new IllegalArgumentException("the key of " + where
                + " is not above the one before it: keys must ascend, unless the writer comes from createSorting");
    }

    /** Completes and syncs the file, and returns its rows. With no rows, it leaves no file. */
    public long finish() {
        checkOpen();
        try (BulkWriter _ = this) {
            if (rows > 0) {
                writeSorted();
                file.finish();
            }
            return rows;
        }
    }

    private void writeSorted() {
        if (sorter != null) {
            EntryCursor sorted = sorter.sorted((_, _, earlier, later) -> {
                throw new IllegalArgumentException(
                        "rows " + (earlier + 1) + " and " + (later + 1) + " have the same key");
            });
            while (sorted.next()) {
                file.add(sorted);
            }
        }
    }

    private void checkOpen() {
        if (ended) {
            throw new ClosedException("the writer");
        }
    }

    @Override
    public void close() {
        if (!ended) {
            ended = true;
            try (out) {
                if (sorter != null) {
                    sorter.close();
                }
            }
        }
    }
}
