package dev.basalt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.testing.ManualClock;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.Row;
import dev.basalt.model.SchemaException;
import dev.basalt.report.IndexInfo;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class IndexTest {
    record Order(
            @Key long id,
            @Index String city,
            @Index(unique = true) String invoice,
            @Index(name = "when") Integer day,
            @Index(name = "when") Integer hour) {}

    record Plain(@Key long id, String city, Integer day) {}

    @TempDir
    Path directory;

    private final ManualClock clock = new ManualClock();
    private Basalt db;
    private RecordTable<Order> orders;

    @BeforeEach
    void open() {
        db = Basalt.open(
                directory,
                Options.defaults().withDurability(Durability.BUFFERED).withClock(clock));
        orders = db.table("orders", Order.class);
    }

    @AfterEach
    void close() {
        db.close();
        assertEquals(List.of(), Basalt.verify(directory).problems());
    }

    private static Order order(long id, String city, String invoice) {
        return new Order(id, city, invoice, null, null);
    }

    private static List<Long> ids(RecordCursor<Order> cursor) {
        List<Long> ids = new ArrayList<>();
        try (cursor) {
            while (cursor.next()) {
                ids.add(cursor.value().id());
            }
        }
        return ids;
    }

    private static List<Long> inCity(RecordReader<Order> table, String city) {
        return table.index("city").find(city).stream().map(Order::id).toList();
    }

    private long entries(String index) {
        return db.inspect("orders").indexes().stream()
                .filter(size -> size.index().name().equals(index))
                .findFirst()
                .orElseThrow()
                .entries();
    }

    @Test
    void markedFieldsBecomeIndexesThatOutliveTheProcess() {
        orders.put(order(1, "Oslo", "a"));
        close();
        open();
        assertEquals(
                List.of(
                        new IndexInfo("orders_city", "orders", List.of("city"), false),
                        new IndexInfo("orders_invoice", "orders", List.of("invoice"), true),
                        new IndexInfo("orders_when", "orders", List.of("day", "hour"), false)),
                orders.indexes());
        assertEquals(List.of("orders"), db.tables());
        assertEquals(List.of(1L), inCity(orders, "Oslo"));
        assertTrue(db.inspect("orders").indexes().getFirst().bytes() > 0);
    }

    @Test
    void rowsAreFoundByEqualityPrefixAndRangeInIndexOrder() {
        orders.put(new Order(1, "Osaka", null, 2, 9));
        orders.put(new Order(2, "Oslo", null, 2, -1));
        orders.put(new Order(3, "Os", null, 2, null));
        orders.put(new Order(4, null, null, 1, 23));
        orders.put(new Order(5, "Oslo", null, 3, 0));
        IndexReader<Order> city = orders.index("city");
        IndexReader<Order> when = orders.index("orders_when");

        assertEquals(List.of(3L), inCity(orders, "Os"));
        assertEquals(List.of(4L), inCity(orders, null));
        assertEquals(List.of(3L, 1L, 2L, 5L), ids(city.scan(city.startingWith("Os"))));
        assertEquals(List.of(5L, 2L, 1L, 3L, 4L), ids(city.scanReverse(KeyRange.all())));
        assertEquals(List.of(3L, 2L, 1L), ids(when.scan(KeyRange.prefix(when.key(2)))));
        assertEquals(List.of(2L, 1L), ids(when.scan(when.range(List.of(2), null, false, null, false))));
        assertEquals(List.of(2L), ids(when.scan(when.range(List.of(2), -1, true, 9, false))));
        assertEquals(List.of(1L), ids(when.scan(when.range(List.of(2), -1, false, 9, true))));
        assertEquals(List.of(), ids(when.scan(when.range(List.of(), 3, false, 2, false))));
        assertEquals(2, city.estimateRows(KeyRange.prefix(city.key("Oslo"))));
        assertThrows(SchemaException.class, () -> city.find("Oslo", 1));
        assertThrows(SchemaException.class, () -> when.find("two"));
    }

    @Test
    void valuesOfEveryLengthAreFound() {
        IntStream.range(0, 300).forEach(length -> orders.put(order(length, "x".repeat(length), null)));
        IntStream.range(0, 300)
                .forEach(length -> assertEquals(List.of((long) length), inCity(orders, "x".repeat(length))));
    }

    @Test
    void aViolationNamesTheIndexAndTheValueAndChangesNothing() {
        orders.put(order(1, "Oslo", "a"));
        orders.put(order(1, "Bergen", "a"));
        DuplicateException e = assertThrows(
                DuplicateException.class,
                () -> db.write(new Batch().put(orders, order(2, "Rome", "b")).put(orders, order(3, "Rome", "a"))));
        assertEquals("unique index orders_invoice would have two rows with invoice = 'a'", e.getMessage());
        assertThrows(
                DuplicateException.class,
                () -> db.write(new Batch().put(orders, order(2, "Rome", "b")).put(orders, order(3, "Rome", "b"))));
        assertEquals(List.of(1L), ids(orders.scan(KeyRange.all())));
        assertEquals(List.of(), inCity(orders, "Rome"));
    }

    @Test
    void aUniqueValueIsFreeOnceItsRowHasChangedGoneOrExpired() {
        orders.put(order(1, null, "a"));
        orders.put(order(2, null, "b"));
        db.write(new Batch().put(orders, order(1, null, "b")).put(orders, order(2, null, "a")));
        orders.delete(KeyRange.between(orders.key(1), orders.key(2)));
        orders.put(order(3, null, "b"), Duration.ofSeconds(1));
        assertThrows(DuplicateException.class, () -> orders.put(order(4, null, "b")));
        clock.advance(Duration.ofSeconds(1));
        orders.put(order(4, null, "b"));
        orders.put(order(5, null, null));
        orders.put(order(6, null, null));
        assertEquals(List.of(5L, 6L, 2L, 4L), ids(orders.index("invoice").scan(KeyRange.all())));
    }

    @Test
    void aTransactionSeesItsOwnRowsAndFailsForOneThatAppears() {
        orders.put(order(1, "Oslo", "a"));
        try (Transaction transaction = db.begin()) {
            RecordTable<Order> mine = transaction.table(orders);
            mine.put(order(2, "Oslo", "b"));
            assertThrows(DuplicateException.class, () -> transaction.atomically(() -> mine.put(order(3, "Oslo", "b"))));
            assertEquals(List.of(1L, 2L), inCity(mine, "Oslo"));
            orders.put(order(4, "Oslo", "c"));
            assertThrows(ConflictException.class, transaction::commit);
        }
        try (Transaction transaction = db.begin()) {
            transaction.table(orders).put(order(5, "Rome", "d"));
            orders.put(order(6, "Rome", "d"));
            assertThrows(DuplicateException.class, transaction::commit);
        }
        assertEquals(List.of(6L), inCity(orders, "Rome"));
    }

    @Test
    void aRowThatReturnsToAStaleEntryFailsATransactionFromManyFlushesAgo() {
        orders.put(order(1, "Oslo", null));
        orders.put(order(1, "Rome", null));
        try (Transaction transaction = db.begin()) {
            assertEquals(List.of(), inCity(transaction.table(orders), "Oslo"));
            transaction.table(orders).put(order(2, "Bergen", null));
            for (int i = 0; i < 4; i++) {
                orders.put(order(1, i == 0 ? "Rome" : "Oslo", null));
                db.flush();
            }
            assertThrows(ConflictException.class, transaction::commit);
        }
    }

    @Test
    void anIndexFollowsItsColumnOrRefusesTheChange() {
        orders.put(new Order(1, "Oslo", null, 7, 7));
        db.renameColumn("orders", "city", "town");
        db.widenColumn("orders", "day", ColumnType.LONG);
        RecordTable<Row> rows = db.rows("orders");
        assertEquals(List.of("town"), rows.indexes().getFirst().columns());
        assertEquals(1, rows.index("when").find(7L, 7).size());
        for (Executable change : List.<Executable>of(
                () -> db.dropColumn("orders", "hour"), () -> db.widenColumn("orders", "hour", ColumnType.DOUBLE))) {
            assertTrue(assertThrows(SchemaException.class, change).getMessage().contains("orders_when"));
        }
        db.dropIndex("orders_when");
        db.dropColumn("orders", "hour");
        assertThrows(NotFoundException.class, () -> rows.index("when"));
    }

    @Test
    void whatCannotBeIndexedIsRefused() {
        db.table("bytes");
        db.addColumn("orders", "extra", ColumnType.JSON);
        for (Executable create : List.<Executable>of(
                () -> db.createIndex("orders_city", "orders", List.of("day")),
                () -> db.createIndex("i", "orders", List.of()),
                () -> db.createIndex("i", "orders", List.of("day", "day")),
                () -> db.createIndex("i", "orders", List.of("absent")),
                () -> db.createIndex("i", "orders", List.of("extra")),
                () -> db.createIndex("i", "bytes", List.of("value")))) {
            assertThrows(SchemaException.class, create);
        }
        assertThrows(NotFoundException.class, () -> db.dropIndex("i"));
        db.dropColumn("orders", "extra");
        LimitException tooLong =
                assertThrows(LimitException.class, () -> orders.put(order(1, "x".repeat(Limits.KEY_BYTES), null)));
        assertTrue(tooLong.getMessage().contains("orders_city"));
        assertNull(orders.get(1));
    }

    @Test
    void aUniqueIndexOverDuplicatesIsNotCreated() {
        orders.put(order(1, "Oslo", null));
        orders.put(order(2, "Oslo", null));
        assertThrows(DuplicateException.class, () -> db.createUniqueIndex("one", "orders", List.of("city")));
        assertEquals(3, orders.indexes().size());
        orders.put(order(3, "Oslo", null));
        orders.delete(KeyRange.from(orders.key(2)));
        assertEquals(
                List.of("city"),
                db.createUniqueIndex("one", "orders", List.of("city")).columns());
    }

    @Test
    void staleEntriesAreReclaimedWithoutAnyLookup() {
        for (int round = 0; round < 3; round++) {
            for (int id = 0; id < 1000; id++) {
                orders.put(order(id, "city " + round, null));
            }
        }
        db.flush();
        db.awaitIdle();
        long skipped = db.stats().skippedEntries();
        db.flush();
        db.awaitIdle();
        assertEquals(1000, entries("orders_city"));
        assertEquals(List.of(), inCity(orders, "city 0"));
        assertEquals(skipped, db.stats().skippedEntries());

        orders.delete(KeyRange.from(orders.key(990)));
        db.compact();
        assertEquals(990, entries("orders_city"));
        assertEquals(0, orders.estimateColdRows(KeyRange.all()));
        db.cool();
        assertEquals(90, orders.estimateColdRows(KeyRange.from(orders.key(900))));
        db.truncateTable("orders");
        db.awaitIdle();
        assertEquals(0, entries("orders_city"));
    }

    @Test
    void aValueThatRowsPassThroughStaysQuickToLookUp() {
        int rounds = 3000;
        for (int id = 0; id < 4 * rounds; id++) {
            orders.put(order(-id, "done", null));
        }
        for (int id = 1; id <= rounds; id++) {
            orders.put(order(id, "open", null));
            assertEquals(List.of((long) id), inCity(orders, "open"));
            orders.put(order(id, "done", null));
            if (id % 20 == 0) {
                db.awaitIdle();
            }
        }
        // Left alone, the lookups would step over 4.5 million stale entries.
        assertTrue(db.stats().skippedEntries() < 1_500_000, db.stats()::toString);
    }

    @Test
    void anIndexBuiltBesideWritersHasEveryRow() throws Exception {
        RecordTable<Plain> plain = db.table("plain", Plain.class);
        int rows = 20_000;
        IntStream.range(0, rows).forEach(id -> plain.put(new Plain(id, "old", id)));
        AtomicBoolean built = new AtomicBoolean();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            Future<?> writer = threads.submit(() -> {
                for (int id = 0; !built.get(); id = (id + 7) % rows) {
                    plain.put(new Plain(id, "new", id));
                }
            });
            try {
                db.createUniqueIndex("by_day", "plain", List.of("day"));
                db.createIndex("by_city", "plain", List.of("city"));
            } finally {
                built.set(true);
            }
            writer.get();
        }
        IndexReader<Plain> city = plain.index("by_city");
        assertEquals(rows, city.find("old").size() + city.find("new").size());
        assertEquals(rows, plain.index("by_day").find().size());
    }
}
