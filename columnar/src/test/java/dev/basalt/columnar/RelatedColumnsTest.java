package dev.basalt.columnar;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.core.Mutation;
import dev.basalt.core.filter.FilterBinder;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.ColumnType;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.Filter;
import dev.basalt.model.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Columns that lean on others, in the longest chain: a difference from a look-up by a third column's codes. */
class RelatedColumnsTest {
    private static final int ROWS = 5000;
    private static final Schema SCHEMA = Schema.builder()
            .column("id", ColumnType.INT)
            .column("route", ColumnType.TEXT)
            .column("planned", ColumnType.LONG)
            .column("actual", ColumnType.LONG)
            .column("fare", ColumnType.DOUBLE)
            .key("id")
            .build();

    private final Random random = new Random(5);
    private final Entries entries = new Entries();
    private final List<List<Object>> rows = new ArrayList<>();
    private final ScanCounters counters = new ScanCounters();
    private final byte[] bytes;

    RelatedColumnsTest() {
        RowFormat format = RowFormat.of(SCHEMA);
        long[] plans = random.longs(150).toArray();
        for (int id = 0; id < ROWS; id++) {
            int route = random.nextInt(300);
            Object[] row = {
                id,
                "route " + route,
                plans[route / 2],
                plans[route / 2] + random.nextInt(200),
                route / 3 == 1 ? Double.NaN : Math.floorDiv(route, 3) * -0.5
            };
            // Each column has nulls of its own, so a row can lean on one.
            for (int column = 1; column < row.length; column++) {
                row[column] = random.nextInt(100) == 0 ? null : row[column];
            }
            rows.add(Arrays.asList(row));
            TestFile.put(entries, format.current(), Mutation.NEVER, row);
        }
        bytes = TestFile.write(format, entries, ROWS);
    }

    private List<List<Object>> scan(TestFile stored, Filter filter, String... names) {
        return stored.scan(new ScanRequest(
                Stream.of(names).map(SCHEMA::column).toList(), FilterBinder.bind(filter, SCHEMA), 0, counters));
    }

    @Test
    void everyRowComesBackByKeyAndByColumn() {
        try (TestFile stored = new TestFile(bytes)) {
            assertEquals(
                    List.of("line", "shared codes", "look-up", "difference", "look-up"),
                    IntStream.range(0, 5)
                            .mapToObj(stored::encodings)
                            .flatMap(Set::stream)
                            .toList());
            entries.assertHeldBy(stored.file, random);
            assertEquals(rows, scan(stored, Filter.all(), "id", "route", "planned", "actual", "fare"));
            assertEquals(
                    rows.stream()
                            .filter(row -> "route 7".equals(row.get(1)))
                            .map(row -> row.subList(2, 5))
                            .toList(),
                    scan(stored, Filter.equal("route", "route 7"), "planned", "actual", "fare"));
        }
    }

    @Test
    void aScanCountsTheChunksLeanedOnAndEvictionFreesTheirTables() {
        try (TestFile stored = new TestFile(bytes)) {
            scan(stored, Filter.all(), "actual");
            long chain = stored.file.columnUsage().subList(1, 4).stream()
                    .mapToLong(ColumnUsage::storedBytes)
                    .sum();
            assertEquals(Map.of("actual", chain), counters.stats(SCHEMA).bytesByColumn());
            assertTrue(stored.cache.usage().usedBytes() > 0);
            stored.file.evict();
            assertEquals(0, stored.cache.usage().usedBytes());
        }
    }

    @Test
    void damageCostsOnlyTheColumnsThatLeanOnIt() {
        try (TestFile intact = new TestFile(bytes)) {
            bytes[(int) intact.file.stripeAt(0).entry(2).offset()]++;
        }
        try (TestFile stored = new TestFile(bytes)) {
            assertThrows(CorruptionException.class, () -> scan(stored, Filter.all(), "actual"));
            assertEquals(ROWS, scan(stored, Filter.all(), "route", "fare").size());
        }
    }

    @Test
    void noChainOfLeaningCanCloseIntoACircle() {
        for (Encoding first : Encoding.values()) {
            for (Encoding second : Encoding.values()) {
                for (Encoding third : Encoding.values()) {
                    boolean chained = first.mayLeanOn(second) && second.mayLeanOn(third);
                    assertTrue(!chained || Stream.of(Encoding.values()).noneMatch(third::mayLeanOn));
                }
            }
        }
    }
}
