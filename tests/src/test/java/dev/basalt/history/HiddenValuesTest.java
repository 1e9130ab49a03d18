package dev.basalt.history;

import static dev.basalt.history.Rig.KIB;
import static dev.basalt.history.Rig.MIB;
import static dev.basalt.history.Rig.key;
import static dev.basalt.history.Rig.keys;
import static dev.basalt.history.Rig.range;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Cursor;
import dev.basalt.Harness;
import dev.basalt.RecordTable;
import dev.basalt.Snapshot;
import dev.basalt.Table;
import dev.basalt.Transaction;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ConflictException;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Ways in which an overwritten, deleted or expired value could come back, or a live one go missing. */
class HiddenValuesTest {
    private static final byte[] OLD = "old".getBytes(UTF_8);
    private static final byte[] NEW = "new".getBytes(UTF_8);
    private static final Schema TICKETS = Schema.builder()
            .column("id", ColumnType.INT)
            .column("note", ColumnType.TEXT)
            .key("id")
            .build();

    /** Where a write is sent to lie. */
    enum Place {
        MEMTABLE,
        FILE,
        BASE,
        STRIPES;

        void moveTo(Basalt db) {
            switch (this) {
                case MEMTABLE -> {}
                case FILE -> db.flush();
                case BASE -> db.compact();
                case STRIPES -> db.cool();
            }
        }
    }

    private static void assertAbsent(Table table, int number) {
        assertNull(table.get(key(number)));
        assertFalse(keys(table.scan(KeyRange.all())).contains(number));
        assertFalse(keys(table.scanReverse(KeyRange.all())).contains(number));
        assertEquals(0, Rig.count(table, Filter.equal("key", key(number))));
    }

    @Test
    void aDeletedKeyStaysDeletedInEveryOrderOfCompaction() {
        List<Consumer<Rig>> steps = List.of(
                rig -> rig.db.compact(), rig -> rig.db.cool(), rig -> rig.idle(2), HiddenValuesTest::mergeUpperRuns);
        for (int order = 0; order < 16; order++) {
            try (Rig rig = new Rig(MIB, 4 * KIB, 0)) {
                rig.put(0, 200);
                rig.db.cool();
                rig.put(100, 101);
                rig.db.flush();
                rig.table.delete(key(100));
                rig.db.flush();
                for (int step : List.of(order / 4, order % 4)) {
                    steps.get(step).accept(rig);
                    assertAbsent(rig.table, 100);
                }
                rig.reopen();
                assertAbsent(rig.table, 100);
                assertEquals(199, Rig.count(rig.table, Filter.all()));
            }
        }
    }

    /** Adds runs too small to be worth a rewrite of the base, until they are merged with each other. */
    private static void mergeUpperRuns(Rig rig) {
        for (int run = 0; run < 4; run++) {
            rig.put(run, run + 1);
            rig.db.flush();
        }
        rig.db.awaitIdle();
        assertEquals(1, rig.db.stats().upperRuns());
    }

    @ParameterizedTest
    @EnumSource
    void aReverseScanMirrorsAForwardOneUnderOverlappingRangeDeletes(Place place) {
        try (Rig rig = new Rig(MIB, MIB, 0)) {
            rig.put(0, 20);
            place.moveTo(rig.db);
            for (KeyRange deleted : List.of(range(2, 6), range(5, 9), range(12, 15))) {
                rig.table.delete(deleted);
                (place == Place.MEMTABLE ? place : Place.FILE).moveTo(rig.db);
            }
            rig.put(7, 8);
            List<Integer> left = List.of(0, 1, 7, 9, 10, 11, 15, 16, 17, 18, 19);
            assertEquals(left, keys(rig.table.scan(KeyRange.all())));
            assertEquals(left.reversed(), keys(rig.table.scanReverse(KeyRange.all())));
        }
    }

    @Test
    void aReverseScanCrossesAHundredThousandDeletedKeys() {
        try (Rig rig = new Rig(8 * MIB, 64 * MIB, 0)) {
            rig.put(0, 100_001);
            rig.db.flush();
            IntStream.rangeClosed(1, 100_000).forEach(i -> rig.table.delete(key(i)));
            assertEquals(List.of(0), keys(rig.table.scanReverse(KeyRange.all())));
            rig.db.flush();
            assertEquals(List.of(0), keys(rig.table.scanReverse(KeyRange.all())));
        }
    }

    @ParameterizedTest
    @EnumSource
    void aLoadThatMovesWithoutARewriteNeverSinksBelowOlderData(Place place) {
        for (boolean underRangeDelete : List.of(false, true)) {
            try (Rig rig = new Rig(MIB, 4 * KIB, 0)) {
                rig.table.put(key(500), OLD);
                place.moveTo(rig.db);
                try (Snapshot before = rig.db.snapshot()) {
                    if (underRangeDelete) {
                        rig.table.delete(range(400, 600));
                        (place == Place.MEMTABLE ? place : Place.FILE).moveTo(rig.db);
                    }
                    Batch load = new Batch();
                    IntStream.range(0, 1000).forEach(i -> load.put(rig.table, key(i), NEW));
                    rig.db.write(load);
                    rig.db.flush();
                    rig.db.awaitIdle();
                    assertArrayEquals(NEW, rig.table.get(key(500)));
                    rig.db.compact();
                    assertArrayEquals(OLD, before.table("t").get(key(500)));
                }
                rig.reopen();
                assertEquals(1000, Rig.count(rig.table, Filter.equal("value", NEW)));
            }
        }
    }

    @Test
    void mergingAnExpiredValueAwayDoesNotUncoverAnOlderOne() {
        try (Rig rig = new Rig(MIB, MIB, 0)) {
            rig.put(0, 2000);
            rig.db.cool();
            String stripes = rig.files().getFirst().file();
            rig.table.put(key(100), NEW, Duration.ofSeconds(1));
            rig.db.flush();
            rig.clock.advance(Duration.ofSeconds(1));
            assertAbsent(rig.table, 100);
            mergeUpperRuns(rig);
            assertEquals(stripes, rig.files().getLast().file());
            assertAbsent(rig.table, 100);
        }
    }

    @Test
    void aQueueStopsSteppingOverItsDeletedHead() {
        try (Rig rig = new Rig(256 * KIB, 64 * MIB, 0)) {
            int rounds = Harness.scaled(10_000, 100_000);
            for (int i = 0; i < rounds; i++) {
                rig.put(i, i + 1);
                try (Cursor first = rig.table.scan(KeyRange.all())) {
                    assertTrue(first.next());
                    assertEquals(i, Rig.number(first.key()));
                }
                rig.table.delete(key(i));
                if (i % 100 == 0) {
                    rig.db.awaitIdle();
                }
            }
            long skipped = rig.db.stats().skippedEntries();
            assertTrue(skipped < 500L * rounds, "stepped over " + skipped);
            rig.idle(2);
            assertEquals(List.of(), keys(rig.table.scan(KeyRange.all())));
            assertEquals(skipped, rig.db.stats().skippedEntries());
        }
    }

    @Test
    void aBoundedScanStopsAtItsBoundThoughDeletedKeysFollow() {
        try (Rig rig = new Rig(MIB, MIB, 0)) {
            rig.put(0, 2000);
            rig.db.flush();
            IntStream.range(10, 2000).forEach(i -> rig.table.delete(key(i)));
            assertEquals(List.of(8, 9), keys(rig.table.scan(range(8, 15))));
            assertEquals(5, rig.db.stats().skippedEntries());
        }
    }

    @ParameterizedTest
    @EnumSource
    void theEmptyKeyIsAKeyAndABound(Place place) {
        byte[] empty = {};
        try (Rig rig = new Rig(MIB, MIB, 0)) {
            rig.table.put(empty, empty);
            place.moveTo(rig.db);
            rig.reopen();
            assertArrayEquals(empty, rig.table.get(empty));
            rig.table.delete(KeyRange.between(empty, "m".getBytes(UTF_8)));
            rig.db.flush();
            assertNull(rig.table.get(empty));
            rig.db.compact();
            assertEquals(List.of(), rig.files());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aNewerRowThatFailsTheFilterHidesAnOlderOneThatPasses(Place newer) {
        List<Consumer<RecordTable<Row>>> changes = List.of(
                tickets -> tickets.put(TICKETS.row(7, "done")),
                tickets -> tickets.delete(7),
                tickets -> tickets.delete(KeyRange.between(tickets.key(5), tickets.key(9))),
                tickets -> tickets.put(TICKETS.row(7, "open"), Duration.ofMillis(5)));
        for (int change = 0; change < changes.size(); change++) {
            try (Rig rig = new Rig(MIB, MIB, 0)) {
                RecordTable<Row> tickets = rig.db.table("tickets", TICKETS);
                tickets.put(TICKETS.row(7, "open"));
                rig.db.cool();
                changes.get(change).accept(tickets);
                newer.moveTo(rig.db);
                rig.clock.advance(Duration.ofMillis(5));
                assertEquals(0, Rig.count(tickets, Filter.equal("note", "open")));
                assertEquals(change == 0 ? 1 : 0, Rig.count(tickets, Filter.all()));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aColumnDroppedAndAddedAgainIsEmptyAndARenamedOneIsNot(Place place) {
        for (ColumnType type : List.of(ColumnType.TEXT, ColumnType.LONG)) {
            try (Rig rig = new Rig(MIB, MIB, 0)) {
                rig.db.table("tickets", TICKETS).put(TICKETS.row(7, "secret"));
                place.moveTo(rig.db);
                RecordTable<Row> tickets = rig.db.rows("tickets");
                rig.db.renameColumn("tickets", "note", "memo");
                assertEquals(List.of("secret"), Rig.column(tickets, "memo", Filter.all()));
                rig.db.renameColumn("tickets", "memo", "note");
                rig.db.dropColumn("tickets", "note");
                rig.db.addColumn("tickets", "note", type);
                for (Place later : Place.values()) {
                    later.moveTo(rig.db);
                    assertNull(tickets.get(7).get("note"));
                    assertEquals(Collections.singletonList(null), Rig.column(tickets, "note", Filter.isNull("note")));
                }
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aTransactionFailsIfARowThatItScannedByColumnHasExpired(Place place) {
        try (Rig rig = new Rig(MIB, MIB, 0)) {
            rig.table.put(key(1), OLD, Duration.ofMillis(5));
            place.moveTo(rig.db);
            try (Transaction transaction = rig.db.begin()) {
                assertEquals(1, Rig.count(transaction.table("t"), Filter.all()));
                transaction.table("t").put(key(2), NEW);
                rig.clock.advance(Duration.ofMillis(5));
                assertThrows(ConflictException.class, transaction::commit);
            }
        }
    }

    @Test
    void aTransactionCommitsThoughCoolingRewroteItsRowInANewerSchema() {
        try (Rig rig = new Rig(MIB, MIB, 0)) {
            rig.db.table("tickets", TICKETS).put(TICKETS.row(7, "open"));
            rig.db.addColumn("tickets", "owner", ColumnType.TEXT);
            try (Transaction transaction = rig.db.begin()) {
                assertEquals("open", transaction.rows("tickets").get(7).get("note"));
                transaction.table("t").put(key(0), NEW);
                for (int i = 1; i < 4; i++) {
                    rig.put(i, i + 1);
                    rig.db.cool();
                }
                transaction.commit();
            }
            assertArrayEquals(NEW, rig.table.get(key(0)));
        }
    }
}
