package dev.basalt.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.Mutation;
import dev.basalt.core.filter.FilterBinder;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.Schema;
import dev.basalt.scan.ColumnVector;
import dev.basalt.scan.ScanStats;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StripeScanTest {
    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void agreesWithARowFilterUnderMasksAndExpiry(int seed) {
        Random random = new Random(seed * 7919L);
        int rows = 2200 + random.nextInt(1500);
        RandomTable table = new RandomTable(RandomTable.TYPES.get(seed), rows, random);
        try (TestFile stored = new TestFile(TestFile.write(table.format, table.entries, seed % 2 == 0 ? 2077 : 4096))) {
            for (int round = 0; round < 60; round++) {
                Filter filter = round < 3 ? Filter.all() : table.filter(round % 4);
                List<Column> columns = round == 0
                        ? table.format.schema().columns()
                        : Stream.generate(table::anyColumn)
                                .limit(random.nextInt(4))
                                .toList();
                ScanRequest request = new ScanRequest(
                        columns,
                        FilterBinder.bind(filter, table.format.schema()),
                        random.nextInt(-60, 110),
                        new ScanCounters());
                int from = round % 3 == 2 ? random.nextInt(rows) : 0;
                int to = round % 3 == 2 ? random.nextInt(from, rows + 1) : rows;
                BitSet masked = new BitSet();
                if (round % 2 == 1) {
                    random.ints(random.nextInt(rows), 0, rows).forEach(masked::set);
                    masked.set(random.nextInt(500), 500 + random.nextInt(1700));
                }
                long[] mask = masked.isEmpty() ? null : Arrays.copyOf(masked.toLongArray(), Math.ceilDiv(rows, 64));
                assertEquals(
                        table.expected(request, from, to, masked),
                        stored.scan(request, from, to, mask),
                        "seed " + seed + ": " + filter);
            }
        }
    }

    private static RowFormat format(ColumnType type) {
        return RowFormat.of(Schema.builder()
                .column("id", ColumnType.INT)
                .column("x", type)
                .key("id")
                .build());
    }

    private static TestFile column(ColumnType type, int stripeRows, Object... values) {
        RowFormat format = format(type);
        Entries entries = new Entries();
        for (int id = 0; id < values.length; id++) {
            TestFile.put(entries, format.current(), Mutation.NEVER, id, values[id]);
        }
        return new TestFile(TestFile.write(format, entries, stripeRows));
    }

    private static ScanRequest request(Schema schema, Filter filter, String... columns) {
        return new ScanRequest(
                Stream.of(columns).map(schema::column).toList(),
                FilterBinder.bind(filter, schema),
                0,
                new ScanCounters());
    }

    private static int count(TestFile stored, Filter filter) {
        return stored.scan(request(stored.file.codec().schema(), filter)).size();
    }

    private static ScanStats stats(TestFile stored, Filter filter, long[] masked, String... columns) {
        Schema schema = stored.file.codec().schema();
        ScanRequest request = request(schema, filter, columns);
        stored.scan(request, 0, stored.file.entryCount(), masked);
        return request.counters().stats(schema);
    }

    @Test
    void boundsIncludeNaN() {
        double nan = Double.NaN;
        try (TestFile stored = column(ColumnType.DOUBLE, 3, 8.0, nan, 8.0, nan, 1.0, null, nan)) {
            assertEquals(4, count(stored, Filter.notEqual("x", 8.0)));
            assertEquals(3, count(stored, Filter.greater("x", 8.0)));
            assertEquals(3, count(stored, Filter.atMost("x", 8.0)));
            assertEquals(3, count(stored, Filter.equal("x", nan)));
        }
    }

    @Test
    void aVectorWithNullsNeverMatchesWhole() {
        try (TestFile stored = column(ColumnType.INT, 3, 5, null, 6, null)) {
            assertEquals(2, count(stored, Filter.greater("x", 0)));
            assertEquals(0, count(stored, Filter.not(Filter.greater("x", 0))));
            assertEquals(2, count(stored, Filter.isNull("x")));
        }
    }

    @Test
    void negativeDecimalsAreWithinTheirBounds() {
        Object[] values = Stream.of("-700.25", "-0.01", "0", "700.25")
                .map(BigDecimal::new)
                .toArray();
        try (TestFile stored = column(ColumnType.decimal(30, 2), 3, values)) {
            assertEquals(2, count(stored, Filter.less("x", 0)));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 100})
    void cutOffBoundsLoseNoString(int stripeRows) {
        List<byte[]> sorted = new ArrayList<>(List.of(new byte[0], new byte[1], new byte[9]));
        for (int shared : new int[] {7, 200, 254, 262, 400}) {
            Stream.of("", "\0", "é", "ê").forEach(tail -> sorted.add(("a".repeat(shared) + tail).getBytes(UTF_8)));
        }
        Stream.of(8, 300, 301).forEach(length -> sorted.add(HexFormat.of().parseHex("ff".repeat(length))));
        sorted.sort(Arrays::compareUnsigned);
        try (TestFile stored = column(ColumnType.BYTES, stripeRows, sorted.toArray())) {
            for (int i = 0; i < sorted.size(); i++) {
                assertEquals(1, count(stored, Filter.equal("x", sorted.get(i))));
                assertEquals(i, count(stored, Filter.less("x", sorted.get(i))));
                assertEquals(sorted.size() - i - 1, count(stored, Filter.greater("x", sorted.get(i))));
            }
        }
    }

    @Test
    void aColumnAddedAgainUnderItsOldNameIsNullAndARenamedOneKeepsItsValues() {
        try (TestFile stored = column(ColumnType.TEXT, 10, "old")) {
            Column id = stored.file.codec().schema().column("id");
            Schema now = new Schema(
                    List.of(id, new Column(2, "y", ColumnType.TEXT, true), new Column(3, "x", ColumnType.LONG, true)),
                    List.of("id"));
            assertEquals(List.of(Arrays.asList(null, "old")), stored.scan(request(now, Filter.isNull("x"), "x", "y")));
            assertEquals(List.of(), stored.scan(request(now, Filter.notEqual("x", 1))));
        }
    }

    @Test
    void countsOnlyTheChunksAndVectorsThatItReads() {
        Object[] values = IntStream.range(0, 8192)
                .mapToObj("https://example.org/items/%05d"::formatted)
                .toArray();
        try (TestFile stored = column(ColumnType.TEXT, 8192, values)) {
            long idBytes = stored.file.columnUsage().get(0).storedBytes();
            long textBytes = stored.file.columnUsage().get(1).storedBytes();
            assertEquals(new ScanStats(Map.of(), 0, 1, 0, 8, 0), stats(stored, Filter.all(), null));
            assertEquals(new ScanStats(Map.of("id", idBytes), 0, 1, 0, 8, 0), stats(stored, Filter.all(), null, "id"));
            assertEquals(new ScanStats(Map.of(), 0, 0, 1, 0, 8), stats(stored, Filter.less("id", 0), null, "x"));
            assertEquals(
                    new ScanStats(Map.of("id", idBytes), 0, 1, 0, 2, 6),
                    stats(stored, Filter.less("id", 1025), null, "id"));
            assertEquals(
                    new ScanStats(Map.of("x", textBytes), 0, 1, 0, 1, 7),
                    stats(stored, Filter.equal("x", values[5000]), null));
            long[] everyRow = new long[128];
            Arrays.fill(everyRow, -1L);
            assertEquals(new ScanStats(Map.of(), 0, 0, 1, 0, 8), stats(stored, Filter.less("id", 1025), everyRow, "x"));
        }
    }

    @Test
    void repeatedStringsComeAsOneSortedDictionaryUntilEvicted() {
        Object[] values = IntStream.range(0, 3000)
                .mapToObj(i -> List.of("Oslo", "Bergen", "Tromsø").get(i % 3))
                .toArray();
        try (TestFile stored = column(ColumnType.TEXT, 4096, values)) {
            ScanRequest request = request(stored.file.codec().schema(), Filter.all(), "x");
            ColumnVector cities =
                    stored.file.scan(request, 0, 3000, null).next().column(0);
            assertTrue(cities.isCoded());
            assertArrayEquals(new long[] {1, 0, 2}, Arrays.copyOf(cities.longs(), 3));
            assertSame(
                    cities.strings(),
                    stored.file.scan(request, 2000, 3000, null).next().column(0).strings());
            assertTrue(stored.cache.usage().usedBytes() > 0);
            stored.file.evict();
            assertEquals(0, stored.cache.usage().usedBytes());
        }
    }

    @Test
    void refusesPositionsInTwoStripes() {
        try (TestFile stored = column(ColumnType.INT, 2, 1, 2, 3)) {
            ScanRequest request = request(stored.file.codec().schema(), Filter.all());
            assertThrows(IllegalArgumentException.class, () -> stored.file.scan(request, 1, 3, null));
        }
    }
}
