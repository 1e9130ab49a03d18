package dev.basalt.history;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.RecordCursor;
import dev.basalt.RecordTable;
import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.core.testing.VariedTable;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.report.TableReport;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A store whose stripes use every encoding, through changes of its schema, later writes and damage. */
class EveryEncodingTest {
    private static final String TABLE = "t";

    @TempDir
    Path directory;

    private final Random random = new Random(Harness.seed());

    /** By id, and then by the column's name. */
    private final Map<Integer, Map<String, Object>> model = new TreeMap<>();

    @BeforeEach
    void cool() {
        try (Basalt db = Basalt.open(directory)) {
            db.table(TABLE, VariedTable.SCHEMA);
            IntStream.range(0, VariedTable.ROWS).forEach(id -> put(db, id, id));
            db.cool();
        }
    }

    /** Puts the values of row {@code like} under the key of row {@code id}. */
    private void put(Basalt db, int id, int like) {
        Object[] values = VariedTable.row(like);
        System.arraycopy(VariedTable.row(id), 0, values, 0, 2);
        db.rows(TABLE).put(VariedTable.SCHEMA.row(values));
        Map<String, Object> cells = new HashMap<>();
        IntStream.range(0, values.length)
                .forEach(i -> cells.put(VariedTable.SCHEMA.columns().get(i).name(), values[i]));
        model.put(id, cells);
    }

    private static Stream<TableReport.ColumnSize> columns(Basalt db) {
        return db.inspect(TABLE).columns().stream();
    }

    private void assertHoldsTheModel(Basalt db) {
        RecordTable<Row> table = db.rows(TABLE);
        Schema schema = table.schema();
        List<String> names = schema.columns().stream().map(Column::name).toList();
        List<Row> expected = model.values().stream()
                .map(cells -> schema.row(names.stream().map(cells::get).toArray()))
                .toList();
        List<Row> byKey = new ArrayList<>();
        try (RecordCursor<Row> cursor = table.scan(KeyRange.all())) {
            while (cursor.next()) {
                byKey.add(cursor.value());
                assertEquals(
                        cursor.value(),
                        table.get(cursor.value().get("city"), cursor.value().get("id")));
            }
        }
        assertEquals(expected, byKey);
        // One column at a time, so that a column leaned on is not among those asked for.
        for (String name : names.subList(2, names.size())) {
            Map<Object, Object> cells = new HashMap<>();
            model.forEach((id, row) -> cells.put(id, row.get(name)));
            assertEquals(cells, byColumn(table, name), name);
        }
    }

    private static Map<Object, Object> byColumn(RecordTable<Row> table, String name) {
        Map<Object, Object> cells = new HashMap<>();
        try (ColumnScan scan = table.scanColumns(List.of("id", name), Filter.all(), KeyRange.all())) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    cells.put(batch.column(0).get(row), batch.column(1).get(row));
                }
            }
            assertTrue(
                    Set.of("id", name).containsAll(scan.stats().bytesByColumn().keySet()));
        }
        return cells;
    }

    @Test
    void inspectShowsThemAll() {
        try (Basalt db = Basalt.open(directory)) {
            assertEquals(
                    Stream.of(Encoding.values()).map(Encoding::label).collect(Collectors.toSet()),
                    columns(db)
                            .flatMap(column -> column.chunksByEncoding().keySet().stream())
                            .collect(Collectors.toSet()));
        }
    }

    enum Change {
        DROP,
        DROP_AND_ADD,
        RENAME,
        WIDEN
    }

    @ParameterizedTest
    @EnumSource
    void aColumnOutlivesAChangeToTheOneThatItLeansOn(Change change) {
        try (Basalt db = Basalt.open(directory)) {
            assertEquals(
                    Map.of(
                            "start",
                            "common divisor",
                            "end",
                            "difference",
                            "route",
                            "shared codes",
                            "length",
                            "look-up"),
                    columns(db)
                            .filter(column ->
                                    Set.of("start", "end", "route", "length").contains(column.name()))
                            .collect(Collectors.toMap(
                                    TableReport.ColumnSize::name,
                                    column -> String.join(
                                            ", ", column.chunksByEncoding().keySet()))));
            apply(change, db, "start", ColumnType.decimal(30, 0), value -> BigDecimal.valueOf((Long) value));
            apply(change, db, "route", ColumnType.DOUBLE, value -> ((Integer) value).doubleValue());
            assertHoldsTheModel(db);
        }
        try (Basalt db = Basalt.open(directory)) {
            assertHoldsTheModel(db);
            db.rows(TABLE).delete(VariedTable.row(3)[0], 3);
            model.remove(3);
            db.cool();
            assertHoldsTheModel(db);
        }
    }

    private void apply(Change change, Basalt db, String name, ColumnType wider, UnaryOperator<Object> widen) {
        switch (change) {
            case DROP, DROP_AND_ADD -> {
                db.dropColumn(TABLE, name);
                if (change == Change.DROP_AND_ADD) {
                    db.addColumn(TABLE, name, ColumnType.LONG);
                }
                model.values().forEach(cells -> cells.remove(name));
            }
            case RENAME -> {
                db.renameColumn(TABLE, name, name + "2");
                model.values().forEach(cells -> cells.put(name + "2", cells.remove(name)));
            }
            case WIDEN -> {
                db.widenColumn(TABLE, name, wider);
                model.values().forEach(cells -> cells.put(name, widen.apply(cells.get(name))));
            }
        }
    }

    @Test
    void laterWritesAreSeenAboveThemAndCoolIntoThem() {
        try (Basalt db = Basalt.open(directory)) {
            for (int step = 0; step < Harness.scaled(60, 5000); step++) {
                int id = random.nextInt(3 * VariedTable.ROWS);
                switch (random.nextInt(8)) {
                    case 0 -> db.cool();
                    case 1 -> db.flush();
                    case 2 -> {
                        db.rows(TABLE).delete(VariedTable.row(id)[0], id);
                        model.remove(id);
                    }
                    default -> put(db, id, random.nextInt(1000));
                }
                assertHoldsTheModel(db);
            }
        }
    }

    @Test
    void aFlippedByteGivesTheRightAnswerOrIsReported() throws IOException {
        Path file;
        try (Basalt db = Basalt.open(directory)) {
            file = directory.resolve(db.inspect(TABLE).ranges().getFirst().file());
        }
        byte[] intact = Files.readAllBytes(file);
        int stride = Harness.scaled(101, 1);
        for (int at = 8 + random.nextInt(stride); at < intact.length; at += stride) {
            byte[] bytes = intact.clone();
            bytes[at] ^= (byte) random.nextInt(1, 256);
            Files.write(file, bytes);
            assertFalse(Basalt.verify(directory).isSound(), "byte " + at);
            try (Basalt db = Basalt.open(directory)) {
                assertHoldsTheModel(db);
            } catch (CorruptionException e) {
                assertEquals(file.getFileName(), e.file().getFileName());
            }
        }
    }
}
