package dev.basalt.formats;

import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.Rejected;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.BatchBuilder;
import dev.basalt.formats.spi.Field;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Counts the records that an import sets aside, and passes them to the caller's consumer and to a file. */
final class Rejects implements AutoCloseable {
    private static final List<Field> FIELDS = List.of(
            new Field("place", ColumnType.TEXT),
            new Field("reason", ColumnType.TEXT),
            new Field("record", ColumnType.TEXT));

    private final @Nullable Consumer<Rejected> consumer;
    private final boolean allowed;
    private final @Nullable OutputFile file;
    private final BatchBuilder rows = new BatchBuilder(FIELDS);
    private long count;

    Rejects(@Nullable Consumer<Rejected> consumer, @Nullable Path path, boolean allowed) {
        this.consumer = consumer;
        this.allowed = allowed || consumer != null;
        file = path == null ? null : open(path);
    }

    private static OutputFile open(Path path) {
        FileFormat format = Objects.requireNonNullElse(FileFormat.ofName(path.toString()), FileFormat.JSONL);
        return OutputFile.create(
                path, FIELDS, WriteOptions.defaults().withFormat(format).withSpreadsheet(format.isDelimited()));
    }

    /** Null if a bad record is to stop the import. */
    @Nullable
    Consumer<Rejected> sink() {
        return allowed ? this::add : null;
    }

    private synchronized void add(Rejected rejected) {
        count++;
        if (consumer != null) {
            consumer.accept(rejected);
        }
        if (file != null) {
            List<String> cells = List.of(rejected.place(), rejected.reason(), rejected.record());
            for (int i = 0; i < cells.size(); i++) {
                byte[] text = cells.get(i).getBytes(StandardCharsets.UTF_8);
                rows.cells().setBytes(i, text, 0, text.length);
            }
            rows.endRow();
            if (rows.isFull()) {
                flush(file);
            }
        }
    }

    private void flush(OutputFile to) {
        ColumnBatch batch = rows.batch();
        if (batch != null) {
            to.write(batch);
        }
        rows.clear();
    }

    synchronized long count() {
        return count;
    }

    /** Called before the import commits, so that no record is ever in neither place. */
    synchronized void finish() {
        if (file != null) {
            flush(file);
            file.finish();
        }
    }

    @Override
    public void close() {
        if (file != null) {
            file.close();
        }
    }
}
