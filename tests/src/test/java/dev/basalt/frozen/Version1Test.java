package dev.basalt.frozen;

import static dev.basalt.frozen.Version1.BASE;
import static dev.basalt.frozen.Version1.LOGGED;
import static dev.basalt.frozen.Version1.ROWS;
import static dev.basalt.frozen.Version1.ROWS_A_STAGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.Options;
import dev.basalt.RecordCursor;
import dev.basalt.RecordReader;
import dev.basalt.RecordTable;
import dev.basalt.Snapshot;
import dev.basalt.TableReader;
import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.Filter;
import dev.basalt.model.JsonField;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.TableOptions;
import dev.basalt.report.TableReport;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every later Basalt must open a store of format version 1, and find in it what was put there. */
class Version1Test {
    @TempDir
    Path directory;

    private Path store;

    @BeforeEach
    void copyTheFixture() throws IOException, URISyntaxException {
        store = directory.resolve("store");
        Version1Writer.copy(Path.of(getClass().getResource("/format-1").toURI()), store);
    }

    private static Options at(Instant now) {
        return Options.defaults().withClock(InstantSource.fixed(now));
    }

    @Test
    void itHoldsWhatWasWrittenAndCanBeRewritten() throws IOException {
        assertEquals(List.of(), Basalt.verify(store).problems());
        try (Basalt db = Basalt.open(store, at(Version1.WRITTEN))) {
            assertContents(db);
            db.compact();
            db.cool();
            assertContents(db);
        }
        assertEquals(List.of(), Basalt.verify(store).problems());
    }

    @Test
    void itsKeysStillExpire() throws IOException {
        try (Basalt db = Basalt.open(store, at(Version1.EXPIRY.plusSeconds(60)))) {
            SortedMap<String, Version1.Entry> left = Version1.entries(LOGGED);
            assertTrue(left.values().removeIf(entry -> entry.expiry().isPresent()));
            Version1.BYTE_TABLES.forEach(name -> assertEntries(left, db.table(name)));
            assertEquals("0 1", Conversation.with(db, "EXISTS cart", "EXISTS user:1"));
        }
    }

    @Test
    void itHasEveryEncodingAndType() {
        try (Basalt db = Basalt.open(store, at(Version1.WRITTEN).withReadOnly(true))) {
            List<TableReport.ColumnSize> columns = db.tables().stream()
                    .flatMap(name -> db.inspect(name).columns().stream())
                    .toList();
            assertEquals(
                    new TreeSet<>(
                            Stream.of(Encoding.values()).map(Encoding::label).toList()),
                    new TreeSet<>(columns.stream()
                            .flatMap(column -> column.chunksByEncoding().keySet().stream())
                            .toList()));
            assertEquals(
                    Set.of(ColumnType.Kind.values()),
                    columns.stream().map(column -> column.type().kind()).collect(toSet()));
        }
    }

    @Test
    void itHasEveryKindOfFile() throws IOException {
        List<String> names = new LocalDirectory(store).list();
        for (FileKind kind : FileKind.values()) {
            assertTrue(
                    names.stream()
                            .anyMatch(name ->
                                    kind == FileKind.MANIFEST ? name.equals("MANIFEST") : kind.numberOf(name) >= 0),
                    kind::name);
        }
        try (Basalt db = Basalt.open(store, at(Version1.WRITTEN).withReadOnly(true))) {
            for (String name : List.of("plain", "zstd", "documents", "types", "orders")) {
                TableReport table = db.inspect(name);
                assertTrue(table.memtableKeys() > 0, name + " has nothing in the log");
                assertTrue(table.ranges().stream().anyMatch(range -> !range.cold()), name + " has no SSTable");
                assertEquals(
                        table.options().layout() != TableOptions.LayoutPolicy.ROWS,
                        table.ranges().stream().anyMatch(TableReport.Range::cold),
                        name);
            }
            for (String name : Version1.BYTE_TABLES) {
                // Tombstones and range deletes last only while there is a run below them.
                assertEquals(
                        List.of(1, 0),
                        db.inspect(name).ranges().stream()
                                .map(TableReport.Range::run)
                                .toList(),
                        name);
            }
            assertTrue(2 * db.inspect("zstd").ranges().getLast().bytes()
                    < db.inspect("plain").ranges().getLast().bytes());
        }
    }

    /** So a new kind of file, with a format or without, cannot go unnoticed. */
    @Test
    void writingItAgainGivesTheSameContentsInTheSameKindsOfFile() throws IOException {
        Path again = directory.resolve("again");
        Version1Writer.write(directory.resolve("scratch"), again);
        assertEquals(kindsOfFile(store), kindsOfFile(again));
        try (Basalt db = Basalt.open(again, at(Version1.WRITTEN))) {
            assertContents(db);
        }
    }

    private static Set<String> kindsOfFile(Path store) {
        return new LocalDirectory(store)
                .list().stream().map(name -> name.replaceAll("\\d", "")).collect(toSet());
    }

    private static void assertContents(Basalt db) throws IOException {
        try (Snapshot now = db.snapshot();
                Snapshot tagged = db.asOf(Version1.TAG)) {
            assertStage(LOGGED, now, List.of("id", "city", "quantity", "note"));
            assertStage(BASE, tagged, List.of("id", "town", "quantity", "note"));
        }
        assertEquals(Version1.WRITTEN, db.tags().getFirst().created());

        RecordTable<Row> orders = db.rows("orders");
        assertEquals(
                100, orders.index("by_quantity").find(100L << 33).getFirst().get("id"));
        assertThrows(DuplicateException.class, () -> orders.put(orders.schema().row(-1, "Oslo", 3L, null)));

        assertEquals(
                "hello born 1815 city London name Ada 3 mug 3 " + Version1.EXPIRY.toEpochMilli()
                        + " kettle 1 mug 3 OK name Grace",
                Conversation.with(
                        db,
                        "GET greeting",
                        "HGETALL user:1",
                        "HLEN user:1",
                        "HGETALL cart",
                        "PEXPIRETIME cart",
                        "ASOF " + Version1.TAG + " HGETALL cart",
                        "SELECT 3",
                        "HGETALL user:1"));
    }

    private static void assertStage(int stage, Snapshot db, List<String> orderColumns) {
        SortedMap<String, Version1.Entry> entries = Version1.entries(stage);
        Version1.BYTE_TABLES.forEach(name -> assertEntries(entries, db.table(name)));
        assertFields(entries, db.table("documents"));
        assertRows(ROWS, Version1::encodingsRow, db.rows("encodings"), row -> new Object[] {row[0]});

        int rows = (stage + 1) * ROWS_A_STAGE;
        assertRows(rows, Version1::typesRow, db.rows("types"), row -> new Object[] {row[0], row[1]});
        RecordReader<Row> orders = db.rows("orders");
        assertEquals(
                orderColumns,
                orders.schema().columns().stream().map(Column::name).toList());
        assertRows(rows, i -> Version1.order(i, stage), orders, row -> new Object[] {row[0]});
        for (int city = 0; city < 5; city++) {
            assertEquals(
                    IntStream.iterate(city, i -> i < rows, i -> i + 5).boxed().toList(),
                    orders.index("by_city").find(Version1.city(city)).stream()
                            .map(row -> row.get("id"))
                            .toList());
        }
    }

    private static void assertEntries(SortedMap<String, Version1.Entry> expected, TableReader table) {
        try (Cursor cursor = table.scan(KeyRange.all())) {
            expected.forEach((key, entry) -> {
                assertTrue(cursor.next(), key);
                assertEquals(key, new String(cursor.key(), UTF_8));
                assertEquals(entry, new Version1.Entry(new String(cursor.value(), UTF_8), cursor.expiresAt()), key);
            });
            assertFalse(cursor.next());
        }
        for (int i = 0; i < ROWS; i++) {
            Version1.Entry entry = expected.get(Version1.key(i));
            assertArrayEquals(
                    entry == null ? null : entry.value().getBytes(UTF_8),
                    table.get(Version1.key(i).getBytes(UTF_8)),
                    Version1.key(i));
        }
    }

    /** A filter on a field goes by what the file says of its path, and by that column's statistics. */
    private static void assertFields(SortedMap<String, Version1.Entry> entries, TableReader table) {
        String field = JsonField.of("$.n", JsonField.Reading.LONG).in("value");
        Set<Object> found = new HashSet<>();
        try (ColumnScan scan = table.scanColumns(List.of(field), Filter.greater(field, 1000L), KeyRange.all())) {
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                IntStream.range(0, batch.size()).mapToObj(batch.column(0)::get).forEach(found::add);
            }
        }
        assertEquals(
                LongStream.range(1001, ROWS)
                        .filter(i -> i != 1009 && entries.containsKey(Version1.key((int) i)))
                        .boxed()
                        .collect(toSet()),
                found);
    }

    private static void assertRows(
            int count, IntFunction<Object[]> expected, RecordReader<Row> table, UnaryOperator<Object[]> keyOf) {
        try (RecordCursor<Row> cursor = table.scan(KeyRange.all())) {
            for (int i = 0; i < count; i++) {
                Object[] values = expected.apply(i);
                assertTrue(cursor.next());
                for (Row row : List.of(cursor.value(), table.get(keyOf.apply(values)))) {
                    assertArrayEquals(
                            values,
                            IntStream.range(0, values.length).mapToObj(row::get).toArray(),
                            table.name() + " " + i);
                }
            }
            assertFalse(cursor.next());
        }
    }
}
