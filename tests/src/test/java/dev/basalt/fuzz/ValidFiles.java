package dev.basalt.fuzz;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Harness;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.Mutation;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.VariedTable;
import dev.basalt.jvm.Numbered;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.sstable.SSTableWriter;
import dev.basalt.store.Settings;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Small valid files that between them use every part of every format. */
final class ValidFiles {
    static final Schema SCHEMA = Schema.builder()
            .column("city", ColumnType.TEXT)
            .column("id", ColumnType.INT)
            .column("runs", ColumnType.LONG)
            .column("few", ColumnType.LONG)
            .column("name", ColumnType.TEXT)
            .column("body", ColumnType.TEXT)
            .column("same", ColumnType.BOOLEAN)
            .column("price", ColumnType.DECIMAL)
            .column("share", ColumnType.DOUBLE)
            .column("day", ColumnType.DATE)
            .key("city", "id")
            .build();

    static final Schema DOCUMENTS = Schema.builder()
            .column("city", ColumnType.TEXT)
            .column("id", ColumnType.INT)
            .column("document", ColumnType.JSON)
            .key("city", "id")
            .build();

    static final Filter FILTER = Filter.less("few", 5)
            .and(Filter.greater("runs", 0))
            .or(Filter.less("name", "name 2"))
            .or(Filter.greater("price", 3).and(Filter.less("share", 0.5)))
            .and(Filter.less("city", "C").or(Filter.greater("body", "25")));

    private static final String NAME = "file";

    private ValidFiles() {}

    private static Object[] row(int id, int bodyRepeats) {
        return new Object[] {
            id % 2 == 0 ? "Bergen-by-the-sea" : "Oslo-on-the-fjord",
            id,
            (id / 16L) << 50,
            id % 2 * Long.MAX_VALUE,
            id % 5 == 0 ? null : "name " + id * id % 97,
            "%02d".formatted(id % 50).repeat(bodyRepeats),
            true,
            BigDecimal.valueOf(id % 7, 1),
            id % 4 / 4.0,
            LocalDate.ofEpochDay(id % 9)
        };
    }

    static byte[] stripes(int rows, int bodyRepeats) {
        return stripes(SCHEMA, rows, id -> row(id, bodyRepeats));
    }

    static byte[] stripesOfEveryEncoding() {
        return stripes(VariedTable.SCHEMA, VariedTable.ROWS, VariedTable::row);
    }

    /** Little but split JSON. */
    static byte[] stripesOfDocuments() {
        int document = VariedTable.SCHEMA.indexOf("document");
        return stripes(DOCUMENTS, VariedTable.ROWS, id ->
                new Object[] {"Oslo-on-the-fjord", id, id == 9 ? null : VariedTable.row(id)[document]});
    }

    private static byte[] stripes(Schema schema, int rows, IntFunction<Object[]> row) {
        RowFormat format = RowFormat.of(schema);
        Entries entries = new Entries();
        for (int id = 0; id < rows; id++) {
            Object[] values = row.apply(id);
            Cells cells = format.current().newCells();
            for (int column = 0; column < values.length; column++) {
                cells.set(column, schema.columns().get(column), values[column]);
            }
            entries.put(
                    format.current().key(values[0], id),
                    format.current().value(cells),
                    id % 4 == 0 ? id : Mutation.NEVER);
        }
        return write(FileKind.STRIPES, entries, out -> new StripeWriter(out, format, Long.MAX_VALUE));
    }

    static byte[] sstable(int rows, int valueBytes, boolean compress) {
        Entries entries = new Entries();
        for (int i = 0; i < rows; i++) {
            byte[] value = i % 7 == 3 ? null : Numbered.value(i % 3, i == 1 ? 1500 : valueBytes);
            entries.put(Numbered.key(2 * i), value, value != null && i % 4 == 0 ? i : Mutation.NEVER);
        }
        return write(FileKind.SSTABLE, entries, out -> {
            SSTableWriter writer = new SSTableWriter(out, compress);
            writer.setRangeDeletes(
                    RangeSet.of(List.of(KeyRange.before(Numbered.key(5)), KeyRange.from(Numbered.key(30)))));
            return writer;
        });
    }

    private static byte[] write(FileKind kind, Entries entries, Function<FileOutput, SortedFileWriter> newWriter) {
        SimulatedDirectory directory = new SimulatedDirectory();
        try (FileOutput out = new FileOutput(directory, NAME, kind)) {
            SortedFileWriter writer = newWriter.apply(out);
            entries.writeTo(writer);
            writer.finish();
        }
        return directory.contents(NAME);
    }

    static Settings settings(boolean readOnly) {
        return new Settings(true, readOnly, 64 << 10, 64 << 10, 60_000, 0, InstantSource.fixed(Instant.EPOCH));
    }

    /** The files of a store whose process died: stripes, runs above them, two schemas, and a log of every kind of write. */
    static Map<String, byte[]> store() {
        SimulatedDirectory directory = new SimulatedDirectory();
        try (Basalt db = Harness.open(directory, settings(false))) {
            Table raw = db.table("raw");
            RecordTable<Row> typed = db.table("typed", SCHEMA);
            Numbered.put(db, raw, 0, 8);
            IntStream.range(0, 8).forEach(id -> typed.put(SCHEMA.row(row(id, 1))));
            db.cool();
            Runnable everyKindOfWrite = () -> {
                raw.delete(KeyRange.between(Numbered.key(2), Numbered.key(4)));
                raw.put(Numbered.key(3), Numbered.key(3), Duration.ofHours(1));
                db.write(new Batch()
                        .put(typed, SCHEMA.row(row(3, 1)))
                        .delete(raw, Numbered.key(1))
                        .delete(raw, KeyRange.from(Numbered.key(7))));
            };
            everyKindOfWrite.run();
            db.flush();
            everyKindOfWrite.run();
            db.addColumn("typed", "later", ColumnType.INT);
            Map<String, byte[]> files = new TreeMap<>();
            directory.list().forEach(name -> files.put(name, directory.contents(name)));
            return files;
        }
    }
}
