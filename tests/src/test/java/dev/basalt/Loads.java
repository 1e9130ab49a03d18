package dev.basalt;

import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.Mutation;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.KeyRange;
import dev.basalt.sstable.SSTableWriter;
import dev.basalt.store.Ingestion;
import java.nio.file.Path;
import java.util.List;

/** Rows as the entries of a table, and as files from outside the store. */
public final class Loads {
    private Loads() {}

    /** Adds a row of the format's schema. A byte table's is its key and its value. */
    public static Entries put(Entries entries, RowFormat format, long expiresAt, Object... row) {
        RowCodec codec = format.current();
        Cells cells = codec.newCells();
        for (int i = 0; i < row.length; i++) {
            cells.set(i, codec.schema().columns().get(i), row[i]);
        }
        ByteWriter key = new ByteWriter();
        codec.writeKey(cells, key);
        return entries.put(key.toArray(), codec.value(cells), expiresAt);
    }

    public static Entries of(RowFormat format, List<Object[]> rows) {
        Entries entries = new Entries();
        rows.forEach(row -> put(entries, format, Mutation.NEVER, row));
        return entries;
    }

    public static void stage(Ingestion ingestion, Entries entries, boolean stripes) {
        ingestion.write(entries.cursor(KeyRange.all(), false), stripes, 0);
    }

    /** Writes stripes if the file's name says so, and otherwise an SSTable that names its schema. */
    public static Path write(Path file, RowFormat format, Entries entries) {
        FileKind kind = file.toString().endsWith(".stripes") ? FileKind.STRIPES : FileKind.SSTABLE;
        try (FileOutput out = new FileOutput(
                new LocalDirectory(file.getParent()), file.getFileName().toString(), kind)) {
            SortedFileWriter writer;
            if (kind == FileKind.STRIPES) {
                writer = new StripeWriter(out, format, 1 << 20);
            } else {
                SSTableWriter rows = new SSTableWriter(out, false);
                rows.setCodec(format.current());
                writer = rows;
            }
            entries.writeTo(writer);
            writer.finish();
        }
        return file;
    }
}
