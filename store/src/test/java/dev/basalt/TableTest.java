package dev.basalt;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ClosedException;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.ReadOnlyException;
import dev.basalt.model.TableOptions;
import dev.basalt.report.StoreStats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TableTest extends StoreTest {
    private void put(String... keys) {
        for (String key : keys) {
            db.table("t").put(bytes(key), bytes(key.toUpperCase(Locale.ROOT)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void readsTheSameWhereverRowsLie(Place place) {
        put("", "a", "ab", "b", "c", "d", "e");
        moveTo(place);
        Table table = db.table("t");
        table.delete(bytes("b"));
        table.delete(KeyRange.between(bytes("c"), bytes("e")));
        table.put(bytes("d"), bytes("again"));

        assertEquals("AB", text(table.get(bytes("ab"))));
        assertEquals("", text(table.get(bytes(""))));
        assertNull(table.get(bytes("b")));
        assertNull(table.get(bytes("c")));
        List<String> all = List.of("=", "a=A", "ab=AB", "d=again", "e=E");
        assertEquals(all, entries(table.scan(KeyRange.all())));
        assertEquals(all.reversed(), entries(table.scanReverse(KeyRange.all())));
        assertEquals(List.of("a=A", "ab=AB"), entries(table.scan(KeyRange.prefix(bytes("a")))));
        assertEquals(List.of("", "A", "AB", "E", "again"), column(table, "value", Filter.all()));
        assertEquals(
                Arrays.asList("E", null, "A"),
                table.getAll(List.of(bytes("e"), bytes("c"), bytes("a"))).stream()
                        .map(StoreTest::text)
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void fillsABufferOnlyWhenTheValueFits(Place place) {
        put("abc");
        moveTo(place);
        Table table = db.table("t");
        byte[] small = new byte[2];
        byte[] large = bytes("....");
        assertEquals(3, table.get(bytes("abc"), small));
        assertArrayEquals(new byte[2], small);
        assertEquals(3, table.get(bytes("abc"), large));
        assertEquals("ABC.", text(large));
        assertEquals(-1, table.get(bytes("x"), large));
        try (Cursor cursor = table.scan(KeyRange.all())) {
            assertThrows(IllegalStateException.class, cursor::key);
            assertTrue(cursor.next());
            assertEquals(3, cursor.value(small));
            assertEquals(3, cursor.key(large));
            assertEquals("abc.", text(large));
            assertFalse(cursor.next());
            assertFalse(cursor.next());
        }
    }

    @ParameterizedTest
    @EnumSource
    void aKeyExpiresAtItsInstantOnEveryReadPath(Place place) {
        db.table("t").put(bytes("k"), bytes("v"), Duration.ofSeconds(10));
        Instant expiry = clock.instant().plusSeconds(10);
        moveTo(place);
        Table table = db.table("t");
        clock.advance(Duration.ofMillis(9_999));
        assertEquals(Optional.of(expiry), table.expiresAt(bytes("k")));
        assertEquals(List.of("v"), column(table, "value", Filter.all()));
        try (Snapshot before = db.snapshot()) {
            clock.advance(Duration.ofMillis(1));
            assertNull(table.get(bytes("k")));
            assertEquals(List.of(), entries(table.scanReverse(KeyRange.all())));
            assertEquals(List.of(), column(table, "value", Filter.all()));
            db.compact();
            assertEquals("v", text(before.table("t").get(bytes("k"))));
        }
        clock.advance(Duration.ofHours(-1));
        assertNull(table.get(bytes("k")));
    }

    @ParameterizedTest
    @EnumSource
    void expiryIsAColumn(Place place) {
        Instant soon = clock.instant().plusSeconds(10);
        db.table("t").put(bytes("soon"), bytes("1"), soon.minusNanos(1));
        db.table("t").put(bytes("past"), bytes("2"), Instant.MIN);
        db.table("t").put(bytes("never"), bytes("3"), Instant.MAX);
        db.write(new Batch().put(db.table("t"), bytes("far"), bytes("4"), Instant.ofEpochMilli(Long.MAX_VALUE - 1)));
        moveTo(place);
        Table table = db.table("t");

        assertEquals(Optional.of(soon), table.expiresAt(bytes("soon")));
        assertEquals(List.of("never"), column(table, "key", Filter.isNull("expires_at")));
        assertEquals(List.of("soon"), column(table, "key", Filter.equal("expires_at", soon)));
        assertEquals(List.of(), column(table, "key", Filter.less("expires_at", soon)));
        assertEquals(List.of("far", "soon"), column(table, "key", Filter.greater("expires_at", soon.minusNanos(1))));
        assertEquals(List.of("far"), column(table, "key", Filter.greater("expires_at", soon)));
        assertEquals(List.of(soon.toString()), column(table, "expires_at", Filter.equal("key", "soon")));
    }

    @ParameterizedTest
    @EnumSource
    void estimatesTheRowsOfARange(Place place) {
        for (int i = 1000; i < 3000; i++) {
            put("k" + i);
        }
        moveTo(place);
        Table table = db.table("t");
        assertEquals(2000, table.estimateRows(KeyRange.all()));
        assertEquals(500, (double) table.estimateRows(KeyRange.between(bytes("k1200"), bytes("k1700"))), 50);
        assertEquals(0, table.estimateRows(KeyRange.before(bytes("k"))));
    }

    @Test
    void theSchemaVersionFollowsDefinitionsAlone() {
        put("a");
        long created = db.schemaVersion();
        put("b");
        db.cool();
        assertEquals(created, db.schemaVersion());
        try (Transaction before = db.begin()) {
            db.configure("t", TableOptions.DEFAULTS);
            db.dropTable("t");
            db.table("u");
            assertEquals(created + 3, db.schemaVersion());
            assertEquals(created, before.schemaVersion());
            assertEquals(List.of("t"), before.tables());
            assertEquals(Optional.empty(), before.schema("t"));
        }
    }

    @Test
    void updatesKeepAnExpiryAndAPutClearsIt() {
        Table table = db.table("t");
        byte[] key = bytes("k");
        assertTrue(table.compareAndSet(key, null, bytes("0")));
        table.put(key, bytes("1"), Duration.ofHours(1));
        Optional<Instant> expiry = table.expiresAt(key);
        assertFalse(table.compareAndSet(key, bytes("0"), bytes("2")));
        assertTrue(table.compareAndSet(key, bytes("1"), bytes("2")));
        assertEquals("3", text(table.update(key, value -> {
            value[0]++;
            return value;
        })));
        assertEquals("3", text(table.get(key)));
        assertEquals(expiry, table.expiresAt(key));
        table.put(key, bytes("4"));
        assertEquals(Optional.empty(), table.expiresAt(key));
        assertNull(table.update(key, _ -> null));
        assertNull(table.get(key));
        assertRefused(IllegalArgumentException.class, "positive", () -> table.put(key, key, Duration.ZERO));
    }

    @Test
    void aBatchCopiesItsArraysAndAppliesInOrderAcrossTables() {
        Table first = db.table("first");
        Table second = db.table("second");
        byte[] reused = bytes("a");
        Batch batch = new Batch()
                .put(first, reused, reused)
                .put(second, reused, reused)
                .delete(second, KeyRange.all());
        reused[0]++;
        db.writeAsync(batch.put(second, reused, reused)).join();
        assertEquals(List.of("a=a"), entries(first.scan(KeyRange.all())));
        assertEquals(List.of("b=b"), entries(second.scan(KeyRange.all())));
    }

    @Test
    void aBatchIsRefusedByAnotherStore(@TempDir Path elsewhere) {
        try (Basalt other = Basalt.open(elsewhere)) {
            Table theirs = other.table("theirs");
            Batch batch = new Batch().put(db.table("t"), bytes("k"), bytes("v"));
            assertRefused(IllegalArgumentException.class, "another", () -> other.write(batch));
            assertNull(theirs.get(bytes("k")));
        }
    }

    @Test
    void aDroppedTableLivesOnOnlyInSnapshots() {
        put("a");
        db.flush();
        put("b");
        Table old = db.table("t");
        Table kept = db.table("kept");
        try (Snapshot before = db.snapshot()) {
            db.dropTable("t");
            assertEquals(List.of("kept"), db.tables());
            assertEquals(List.of("a=A", "b=B"), entries(before.table("t").scan(KeyRange.all())));
        }
        assertRefused(NotFoundException.class, "dropped", () -> old.get(bytes("a")));
        Batch batch = new Batch().put(kept, bytes("k"), bytes("v")).put(old, bytes("k"), bytes("v"));
        assertRefused(NotFoundException.class, "dropped", () -> db.write(batch));
        assertNull(kept.get(bytes("k")));
        assertRefused(NotFoundException.class, "kept", () -> db.dropTable("t"));
        put("c");
        moveTo(Place.REOPENED);
        assertEquals(List.of("c=C"), entries(db.table("t").scan(KeyRange.all())));
    }

    @Test
    void truncatingFreesTheTablesFiles() {
        put("a", "b");
        db.cool();
        db.truncateTable("t");
        assertEquals(List.of(), entries(db.table("t").scan(KeyRange.all())));
        db.awaitIdle();
        assertEquals(List.of(), db.inspect("t").ranges());
    }

    @Test
    void aReaderSeesALiveStoreAndChangesNothing(@TempDir Path empty) {
        put("a");
        db.flush();
        put("b");
        Options readOnly = Options.defaults().withReadOnly(true);
        try (Basalt reader = Basalt.open(directory, readOnly)) {
            put("c");
            db.cool();
            assertEquals(List.of("a=A", "b=B"), entries(reader.table("t").scan(KeyRange.all())));
            assertThrows(ReadOnlyException.class, () -> reader.table("t").delete(bytes("a")));
            assertThrows(NotFoundException.class, () -> reader.table("absent"));
        }
        assertThrows(NotFoundException.class, () -> Basalt.open(empty.resolve("typo"), readOnly));
        assertFalse(Files.exists(empty.resolve("typo")));
    }

    @Test
    void aReaderKnowsWhenItIsOutdated() {
        put("a");
        Runnable write = () -> put("b");
        for (Runnable change : List.of(write, db::flush, write, write, () -> db.table("u"), db::cool, write)) {
            try (Basalt reader = Basalt.open(directory, Options.defaults().withReadOnly(true))) {
                change.run();
                assertTrue(reader.isOutdated());
            }
            db.awaitIdle();
            try (Basalt reader = Basalt.open(directory, Options.defaults().withReadOnly(true))) {
                assertFalse(reader.isOutdated());
            }
        }
        assertFalse(db.isOutdated());
    }

    @Test
    void aFailedPartOfATransactionIsTakenBack() {
        put("a");
        try (Transaction transaction = db.begin()) {
            Table table = transaction.table("t");
            transaction.atomically(() -> table.put(bytes("b"), bytes("kept")));
            assertThrows(
                    ArithmeticException.class,
                    () -> transaction.atomically(() -> {
                        table.delete(KeyRange.all());
                        assertNull(table.get(bytes("b")));
                        throw new ArithmeticException();
                    }));
            table.put(bytes("c"), bytes("later"));
            assertEquals(List.of("a=A", "b=kept", "c=later"), entries(table.scan(KeyRange.all())));
            transaction.commit();
        }
        assertEquals(List.of("a=A", "b=kept", "c=later"), entries(db.table("t").scan(KeyRange.all())));
    }

    @Test
    void statsAccountForWritesAndLayouts() {
        put("a", "b", "c");
        db.cool();
        put("d");
        StoreStats stats = db.stats();
        assertEquals(8, stats.writes().userBytes());
        assertEquals(0.75, stats.coldShare());
        assertEquals(0, stats.rowFileBytes());
        assertEquals(db.inspect("t").ranges().getFirst().bytes(), stats.columnFileBytes());
        assertTrue(stats.writes().amplification() > 1);
        assertEquals(Optional.empty(), stats.failure());
    }

    @Test
    void aClosedStoreHasNoLogAndRefusesEveryHandle() throws IOException {
        put("a");
        Table table = db.table("t");
        Cursor cursor = table.scan(KeyRange.all());
        Snapshot snapshot = db.snapshot();
        db.close();
        assertThrows(ClosedException.class, () -> table.get(bytes("a")));
        assertThrows(ClosedException.class, () -> table.put(bytes("a"), bytes("a")));
        assertThrows(ClosedException.class, cursor::next);
        assertThrows(ClosedException.class, () -> snapshot.table("t"));
        cursor.close();
        snapshot.close();
        try (Stream<Path> files = Files.list(directory)) {
            assertEquals(
                    List.of("000001.sst", "000002.flushed", "LOCK", "MANIFEST"),
                    files.map(file -> file.getFileName().toString()).sorted().toList());
        }
    }
}
