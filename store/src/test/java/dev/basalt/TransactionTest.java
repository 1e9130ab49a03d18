package dev.basalt;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ClosedException;
import dev.basalt.model.ConflictException;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionTest extends StoreTest {
    private Table table;

    @BeforeEach
    void fill() {
        table = db.table("t");
        for (String key : List.of("a", "c", "e")) {
            table.put(bytes(key), bytes("0"));
        }
    }

    @Test
    void readsItsOwnWritesWhichNobodyElseSeesUntilItCommits() {
        db.cool();
        try (Transaction transaction = db.begin()) {
            Table own = transaction.table("t");
            own.delete(KeyRange.from(bytes("c")));
            own.put(bytes("d"), bytes("1"));
            assertTrue(own.compareAndSet(bytes("d"), bytes("1"), bytes("2")));
            assertEquals(List.of("a=0", "d=2"), entries(own.scan(KeyRange.all())));
            assertEquals(List.of("a", "d"), column(own, "key", Filter.all()));
            assertEquals(List.of("a=0", "c=0", "e=0"), entries(table.scan(KeyRange.all())));
            transaction.commit();
            assertThrows(ClosedException.class, () -> own.put(bytes("x"), bytes("1")));
        }
        assertEquals(List.of("a=0", "d=2"), entries(table.scan(KeyRange.all())));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void conflictsOnlyWithWritesInThePartOfARangeThatItSaw(int flushes) {
        for (String written : List.of("d", "b")) {
            try (Transaction transaction = db.begin();
                    Cursor cursor = transaction.table("t").scan(KeyRange.all())) {
                assertTrue(cursor.next());
                assertTrue(cursor.next());
                transaction.table("t").put(bytes("z"), bytes(written));
                for (int i = 0; i < flushes; i++) {
                    table.put(bytes("y"), bytes("filler"));
                    db.flush();
                }
                table.put(bytes(written), bytes("1"));
                if (written.equals("b")) {
                    assertThrows(ConflictException.class, transaction::commit);
                } else {
                    transaction.commit();
                }
            }
        }
        assertEquals("d", text(table.get(bytes("z"))));
    }

    @Test
    void conflictsWhenWhatItReadExpires() {
        table.put(bytes("lease"), bytes("mine"), Duration.ofSeconds(1));
        try (Transaction transaction = db.begin()) {
            transaction.table("t").put(bytes("a"), transaction.table("t").get(bytes("lease")));
            clock.advance(Duration.ofSeconds(1));
            assertThrows(ConflictException.class, transaction::commit);
        }
        assertEquals("0", text(table.get(bytes("a"))));
    }

    @Test
    void transactRunsAgainAfterAConflict() {
        List<String> seen = new ArrayList<>();
        String result = db.transact(transaction -> {
            seen.add(text(transaction.table("t").get(bytes("a"))));
            if (seen.size() == 1) {
                table.put(bytes("a"), bytes("1"));
            }
            transaction.table("t").put(bytes("copy"), bytes(seen.getLast()));
            return seen.getLast();
        });
        assertEquals(List.of("0", "1"), seen);
        assertEquals("1", result);
        assertEquals("1", text(table.get(bytes("copy"))));
    }

    @Test
    void workThatThrowsWritesNothingAndHoldsNothing() {
        assertRefused(
                IllegalStateException.class,
                "no funds",
                () -> db.transact(transaction -> {
                    transaction.table("t").delete(bytes("a"));
                    throw new IllegalStateException("no funds");
                }));
        assertEquals("0", text(table.get(bytes("a"))));
        assertEquals(0, db.stats().snapshots().open());
    }
}
