package dev.basalt.query;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Key;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.Snapshot;
import dev.basalt.Transaction;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryTest {
    record Flight(@Key long id, String origin, Integer delay, long distance) {}

    private Basalt db;
    private RecordTable<Flight> flights;

    @BeforeEach
    void open(@TempDir Path directory) {
        db = Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED));
        flights = db.table("flights", Flight.class);
        flights.put(new Flight(1, "JFK", 20, Long.MAX_VALUE));
        flights.put(new Flight(2, "JFK", 45, Long.MAX_VALUE));
        flights.put(new Flight(3, null, 30, 7));
        flights.put(new Flight(4, "EWR", null, 5));
    }

    @AfterEach
    void close() {
        db.close();
    }

    @Test
    void namesSortsAndTypesTheResult() {
        QueryResult result = Query.from(flights)
                .groupBy("origin")
                .select(
                        Aggregate.count(),
                        Aggregate.sum("distance"),
                        Aggregate.avg("delay").as("late"));
        assertEquals(List.of("origin", "count(*)", "sum(distance)", "late"), result.columns());
        assertEquals(
                List.of(
                        Arrays.asList("EWR", 1L, new BigDecimal(5), null),
                        Arrays.asList("JFK", 2L, new BigDecimal("18446744073709551614"), new BigDecimal("32.5")),
                        Arrays.asList(null, 1L, new BigDecimal(7), new BigDecimal(30))),
                result.rows());
        assertEquals(new BigDecimal("32.5"), result.get(1, "late"));
    }

    @Test
    void noRowsGiveOneRowOfNullsOrNoGroups() {
        Query none = Query.from(flights).where(Filter.greater("delay", 100));
        assertEquals(
                List.of(Arrays.asList(0L, 0L, null, null, null)),
                none.select(
                                Aggregate.count(),
                                Aggregate.count("delay"),
                                Aggregate.sum("delay"),
                                Aggregate.min("origin"),
                                Aggregate.avg("delay"))
                        .rows());
        assertEquals(List.of(), none.groupBy("origin").select(Aggregate.count()).rows());
    }

    @Test
    void eachStepNarrowsACopy() {
        Query late = Query.from(flights).where(Filter.greater("delay", 15));
        assertEquals(2, count(late.where(Filter.less("delay", 40))));
        assertEquals(1, count(late.within(KeyRange.from(flights.key(2L))).within(KeyRange.before(flights.key(3L)))));
        assertEquals(3, count(late));
    }

    @Test
    void readsSnapshotsTransactionsAndByteTables() {
        try (Snapshot before = db.snapshot();
                Transaction transaction = db.begin()) {
            transaction.table(flights).put(new Flight(5, "LGA", 0, 1));
            assertEquals(5, count(Query.from(transaction.table(flights))));
            flights.delete(1L);
            db.cool();
            assertEquals(4, count(Query.from(before.table(flights))));
            assertEquals(3, count(Query.from(flights)));
        }
        db.table("raw").put(new byte[] {1}, new byte[] {2});
        assertArrayEquals(new byte[] {2}, (byte[])
                Query.from(db.table("raw")).select(Aggregate.max("value")).get(0, "max(value)"));
    }

    @Test
    void readsOnlyTheColumnsNamed() {
        db.cool();
        assertEquals(
                Set.of("delay"),
                Query.from(flights)
                        .select(Aggregate.sum("delay"))
                        .stats()
                        .bytesByColumn()
                        .keySet());
    }

    @Test
    void mistakesGetPlainMessages() {
        Query query = Query.from(flights);
        String missing = "there is no column x; the columns are id, origin, delay, distance";
        assertRefused(missing, () -> query.select(Aggregate.min("x")));
        assertRefused(missing, () -> query.groupBy("x").select());
        assertRefused(
                "sum and avg need numbers, and column origin is text", () -> query.select(Aggregate.avg("origin")));
        assertRefused(
                "two columns of the result are named origin",
                () -> query.groupBy("origin").select(Aggregate.count().as("origin")));
        assertRefused(
                "the result has no column n; its columns are count(*)",
                () -> query.select(Aggregate.count()).get(0, "n"));
    }

    private static void assertRefused(String message, Runnable mistake) {
        assertEquals(message, assertThrows(SchemaException.class, mistake::run).getMessage());
    }

    private static long count(Query query) {
        return (Long) query.select(Aggregate.count()).get(0, "count(*)");
    }
}
