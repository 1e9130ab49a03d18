package dev.basalt.store;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.FileImports;
import dev.basalt.compaction.RunWriter;
import dev.basalt.compaction.Slice;
import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.RangeSet;
import dev.basalt.core.RowReader;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** An SSTable or stripe file from outside the store, which is trusted in nothing. */
final class ForeignFile implements AutoCloseable {
    private static final int CACHE_BYTES = 16 << 20;

    private final DataFiles files;
    private final DataFile file;

    private ForeignFile(DataFiles files, DataFile file) {
        this.files = files;
        this.file = file;
    }

    static ForeignFile open(Path path) {
        Directory directory = new LocalDirectory(path.resolveSibling(""));
        String name = String.valueOf(path.getFileName());
        DataFiles files = new DataFiles(directory, new Cache(CACHE_BYTES));
        return new ForeignFile(files, files.openUnlisted(name, FileKind.ofDataFile(directory, name)));
    }

    RowCodec codec() {
        return file.codec();
    }

    static void checkKind(RowCodec rows, RowCodec table, String tableName) {
        if (rows.isRaw() != table.isRaw()) {
            throw new SchemaException("table " + tableName
                    + (table.isRaw()
                            ? " holds bytes, and cannot take rows with a schema"
                            : " is typed, and cannot take keys and values that have no schema"));
        }
    }

    /** A plain copy if the table can read the file as it is, and otherwise its rows written again. */
    List<Slice> copyInto(Engine engine, String table, RowFormat format, RunWriter writer) {
        SortedFile contents = file.contents();
        contents.verify();
        RangeSet deletes = contents.rangeDeletes().within(KeyRange.all());
        if (contents.entryCount() == 0 && deletes.isEmpty()) {
            return List.of();
        }
        try {
            checkKind(codec(), format.current(), table);
            if (codec().version() == format.current().version()
                    && codec().schema().equals(format.schema())) {
                RowReader reader = new RowReader(format);
                return List.of(Slice.whole(FileImports.adopt(engine.files, file, engine.now(), entry -> {
                    if (!entry.isTombstone() && !file.info().isStripes()) {
                        reader.read(entry);
                    }
                })));
            }
            EntryCursor rows = new Recoded(contents.cursor(KeyRange.all(), false), readingAs(format.schema()), format);
            // The size in row form is not known, so files are cut at the usual size.
            long expectedBytes = engine.settings.fileBytes();
            return file.info().isStripes()
                    ? writer.writeBase(rows, RangeSet.ALL, expectedBytes)
                    : writer.writeUpper(rows, deletes, expectedBytes);
        } catch (SchemaException e) {
            throw new SchemaException(file.path() + " does not fit table " + table + ": " + e.getMessage(), e);
        }
    }

    /** A format in which the file's schema, with the ids of the table's columns, has since become the table's. */
    private RowFormat readingAs(Schema table) {
        Schema own = codec().schema();
        List<String> key = own.key().stream().map(Column::name).toList();
        if (!key.equals(table.key().stream().map(Column::name).toList())
                || !IntStream.range(0, key.size())
                        .allMatch(i -> own.key()
                                .get(i)
                                .type()
                                .keepsKeysAs(table.key().get(i).type()))) {
            throw new SchemaException("its key is " + own.key() + ", and the table's is " + table.key());
        }
        List<Column> renumbered = new ArrayList<>();
        for (Column column : own.columns()) {
            Column wanted = table.column(column.name());
            if (!column.type().widensTo(wanted.type())) {
                throw new SchemaException("it has column " + column.name() + " as " + column.type()
                        + ", and the table has it as " + wanted.type());
            }
            renumbered.add(new Column(wanted.id(), column.name(), column.type(), column.nullable()));
        }
        return RowFormat.reading(new RowCodec(new Schema(renumbered, key), codec().version()))
                .evolve(table);
    }

    @Override
    public void close() {
        files.close();
    }

    /** The same entries, with their values in the table's encoding. */
    private static final class Recoded extends EntryCursor {
        private final EntryCursor entries;
        private final RowReader reader;
        private final RowCodec codec;
        private final ByteWriter value = new ByteWriter();

        Recoded(EntryCursor entries, RowFormat from, RowFormat to) {
            this.entries = entries;
            this.reader = new RowReader(from);
            this.codec = to.current();
        }

        @Override
        public boolean next() {
            return entries.next() && recode();
        }

        @Override
        public boolean skipTo(byte[] boundary) {
            return entries.skipTo(boundary) && recode();
        }

        private boolean recode() {
            mirror(entries);
            if (!isTombstone()) {
                Cells cells = reader.read(entries);
                for (int cell = 0; cell < cells.count(); cell++) {
                    if (cells.isNull(cell)) {
                        // Refuses a null where the table allows none.
                        cells.set(cell, codec.schema().columns().get(cell), null);
                    }
                }
                value.clear();
                codec.writeValue(cells, value);
                valueLength = value.length();
            }
            return true;
        }

        @Override
        public void readValue(int from, byte[] target, int targetOffset, int length) {
            System.arraycopy(value.array(), from, target, targetOffset, length);
        }
    }
}
