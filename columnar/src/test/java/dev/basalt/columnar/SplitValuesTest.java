package dev.basalt.columnar;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;

import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.filter.FilterBinder;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanNames;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.FieldReader;
import dev.basalt.core.row.RowFormat;
import dev.basalt.core.testing.Entries;
import dev.basalt.core.testing.RandomDocuments;
import dev.basalt.core.testing.Samples;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.JsonField;
import dev.basalt.model.JsonField.Reading;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ScanStats;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitValuesTest {
    private static final Schema BYTES = RowFormat.RAW.schema();

    private static Entries entries(int rows, IntFunction<byte[]> value) {
        Entries entries = new Entries();
        for (int row = 0; row < rows; row++) {
            entries.put(
                    ByteBuffer.allocate(4).putInt(row).array(),
                    value.apply(row),
                    row % 9 == 0 ? row + 1 : Mutation.NEVER);
        }
        return entries;
    }

    /** Checks that every value comes back. Single quotes stand for double ones. */
    private static TestFile cooled(int rows, IntFunction<String> value) {
        Entries entries =
                entries(rows, row -> value.apply(row).replace('\'', '"').getBytes(UTF_8));
        TestFile stored = TestFile.of(RowFormat.RAW, entries);
        EntryCursor cursor = stored.file.cursor(KeyRange.all(), false);
        for (Entries.Entry entry : entries.map.values()) {
            assertTrue(cursor.next());
            assertArrayEquals(entry.value(), cursor.copyValue());
        }
        return stored;
    }

    private static ColumnUsage usage(TestFile stored) {
        return stored.file.columnUsage().get(1);
    }

    private static Map<String, String> parts(TestFile stored) {
        return usage(stored).parts().stream()
                .collect(Collectors.toMap(
                        ColumnUsage.Part::name, part -> part.type().toString(), (first, _) -> first));
    }

    private static ScanRequest request(ScanNames names, Filter filter, List<String> columns) {
        return new ScanRequest(
                        columns.stream().map(names::column).toList(),
                        FilterBinder.bind(filter, names),
                        0,
                        new ScanCounters())
                .naming(names);
    }

    @ParameterizedTest(name = "odd share {0}, {1} distinct")
    @CsvSource({"0, 1200", "0.002, 1200", "0.02, 1200", "0.03, 10", "0.1, 20", "0.3, 20", "0.6, 1200"})
    void anyBytesSurviveAndFieldsReadAsTheyDoFromTheBytes(double oddShare, int distinct) {
        Random random = new Random(Double.hashCode(oddShare));
        RandomDocuments documents = new RandomDocuments(random, oddShare);
        // Repeats and trailing spaces make it pay to split even very odd documents.
        List<byte[]> values = Stream.generate(() -> new ByteWriter()
                        .raw(documents.value())
                        .raw(" ".repeat(distinct < 100 ? 200 : 0).getBytes(UTF_8))
                        .toArray())
                .limit(distinct)
                .toList();
        Entries entries = entries(1200, row -> values.get(row % distinct));
        try (TestFile stored = new TestFile(TestFile.write(RowFormat.RAW, entries, 1100))) {
            assertTrue(oddShare > 0.5 || parts(stored).containsKey("$.id"), parts(stored)::toString);
            entries.assertHeldBy(stored.file, random);
            for (String path : RandomDocuments.PATHS) {
                for (Reading reading : Reading.values()) {
                    assertField(stored, entries, JsonField.of(path, reading), random);
                }
            }
        }
    }

    private static void assertField(TestFile stored, Entries entries, JsonField field, Random random) {
        FieldReader reader = new FieldReader(field);
        Cells cell = new Cells(1);
        List<List<Object>> expected = new ArrayList<>();
        for (Entries.Entry entry : entries.map.values()) {
            reader.read(entry.value(), 0, entry.value().length, cell, 0);
            expected.add(Collections.singletonList(cell.get(0, field.type())));
        }
        String name = field.in("value");
        ScanNames names = new ScanNames(BYTES);
        ScanRequest all = request(names, Filter.all(), List.of(name));
        int from = random.nextInt(expected.size() - 50);
        assertEquals(expected.subList(from, from + 50), stored.scan(all, from, from + 50, null), name);
        assertEquals(expected, stored.scan(all), name);
        Object bound = expected.get(from).getFirst();
        assertEquals(
                expected.stream()
                        .filter(row -> bound == null
                                ? row.getFirst() == null
                                : row.getFirst() != null && Samples.compare(row.getFirst(), bound) >= 0)
                        .toList(),
                stored.scan(request(
                        names, bound == null ? Filter.isNull(name) : Filter.atLeast(name, bound), List.of(name))),
                name);
    }

    @Test
    void everySpellingIsSplitAndComesBack() {
        List<String> mixed = List.of("1", "1.0", "1.50", "-0.25", "0", "100");
        List<String> odd = List.of("-0", "1e3", "123456789012345678901234567890", "'7'", "-9223372036854775809");
        try (TestFile stored = cooled(
                2000,
                row -> "{ 'spelt': " + mixed.get(row % 6)
                        + ",\r\n'whole':"
                        + (row < 5 ? odd.get(row) : row % 2 == 0 ? Long.MIN_VALUE + row / 4 : Long.MAX_VALUE - row / 4)
                        + ",'third':" + (row == 9 ? "0.00001" : (row % 40) / 3.0)
                        + ",'te\\u0078t':'a\\n" + row % 7 + "','list':[" + (row % 3 == 0) + ",null,{'x':"
                        + (row % 2 == 0 ? "1" : "'1'")
                        + "}]" + (row == 7 ? ",'spelt':0" : "") + "} ")) {
            assertEquals(
                    Map.of(
                            "(shapes)",
                            "bytes",
                            "(rest)",
                            "bytes",
                            "$.spelt",
                            "double",
                            "$.whole",
                            "long",
                            "$.third",
                            "double",
                            "$.text",
                            "text",
                            "$.list[0]",
                            "boolean",
                            "$.list[2].x",
                            "json"),
                    parts(stored));
            ScanNames names = new ScanNames(BYTES);
            assertEquals(
                    List.of(List.of(0), List.of(7)),
                    stored.scan(request(
                            names, Filter.isNotNull("$.whole as int in value"), List.of("$.whole as int in value"))));
            // Only the five odd numbers, and the document with a repeated key, are left over.
            assertTrue(usage(stored).parts().get(1).rawBytes() < 250);
        }
    }

    @Test
    void documentsAmongOtherValuesAreSplitByKind() {
        Random random = new Random(1);
        try (TestFile stored = cooled(8000, row -> switch (row % 4) {
            case 0 -> "{'customer':" + random.nextInt(900) + ",'state':'paid'}";
            case 1 -> "{'address':'/page/" + random.nextInt(30) + "','milliseconds':" + random.nextInt(200) + "}";
            case 2 -> Integer.toString(random.nextInt(1000));
            default -> "{" + Long.toHexString(random.nextLong());
        })) {
            assertEquals(
                    Set.of("(shapes)", "(rest)", "$.customer", "$.state", "$.address", "$.milliseconds"),
                    parts(stored).keySet());
            assertReadsOnly(stored, "$.customer", Reading.LONG);
        }
    }

    private static ScanStats assertReadsOnly(TestFile stored, String path, Reading reading) {
        String name = JsonField.of(path, reading).in("value");
        ScanNames names = new ScanNames(BYTES);
        ScanRequest request = request(names, Filter.less(name, reading == Reading.TEXT ? "1000" : 10), List.of(name));
        assertFalse(stored.scan(request).isEmpty());
        ScanStats stats = request.counters().stats(names);
        ColumnUsage.Part part = usage(stored).parts().stream()
                .filter(each -> each.name().equals(path))
                .findAny()
                .orElseThrow();
        assertEquals(part.storedBytes(), stats.bytesByColumn().get(name));
        return stats;
    }

    @Test
    void aFilterReadsOnlyItsPathAndSkipsByItsStatistics() {
        Random random = new Random(2);
        try (TestFile stored = cooled(
                5 * 1024,
                row -> "{'n':" + row + ",'price':" + (row + random.nextInt(4) / 4.0) + ",'code':'"
                        + "%04d".formatted(row) + "','k" + random.nextInt() + "':" + random.nextInt() + "}")) {
            assertEquals(4, assertReadsOnly(stored, "$.n", Reading.LONG).vectorsSkipped());
            assertEquals(4, assertReadsOnly(stored, "$.n", Reading.INT).vectorsSkipped());
            assertEquals(4, assertReadsOnly(stored, "$.n", Reading.DOUBLE).vectorsSkipped());
            assertEquals(4, assertReadsOnly(stored, "$.price", Reading.DOUBLE).vectorsSkipped());
            assertEquals(4, assertReadsOnly(stored, "$.code", Reading.TEXT).vectorsSkipped());
            assertEquals(
                    IntStream.range(0, 100)
                            .mapToObj(row -> List.of((double) row))
                            .toList(),
                    stored.scan(request(
                            new ScanNames(BYTES),
                            Filter.less("$.n as long in value", 100),
                            List.of("$.n as double in value"))));
        }
    }

    @Test
    void everChangingKeysCostNoMoreThanWholeValues() {
        for (String common : List.of("", "'id':1,")) {
            IntFunction<String> members = row -> common
                    + new Random(row)
                            .ints(6)
                            .mapToObj(key -> "'k" + key + "':" + row)
                            .collect(Collectors.joining(","));
            try (TestFile documents = cooled(3000, row -> "{" + members.apply(row) + "}");
                    TestFile notJson = cooled(3000, row -> "(" + members.apply(row) + "}")) {
                assertTrue(
                        usage(documents).storedBytes() <= 1.07 * usage(notJson).storedBytes());
                assertTrue(parts(documents).size() <= 3);
            }
        }
    }

    @Test
    void columnsAndShapesAreBounded() {
        try (TestFile wide = cooled(
                200,
                row -> IntStream.range(0, 400)
                        .mapToObj(key -> "'field" + key + "':" + (row * key) % 7)
                        .collect(Collectors.joining(",", "{", "}")))) {
            assertEquals(256, parts(wide).size());
        }
        Random random = new Random(3);
        try (TestFile optional = cooled(
                8000,
                row -> IntStream.range(0, 24)
                        .filter(_ -> random.nextBoolean())
                        .mapToObj(key -> ",'o" + key + "':1")
                        .collect(Collectors.joining("", "{'id':" + row, "}")))) {
            assertEquals(Set.of("(shapes)", "(rest)", "$.id"), parts(optional).keySet());
        }
    }

    @Test
    void aJsonColumnIsSplitAndItsNullsHaveNoFields() {
        RowFormat format = RowFormat.of(Schema.builder()
                .column("id", ColumnType.INT)
                .column("doc", ColumnType.JSON)
                .key("id")
                .build());
        Entries entries = new Entries();
        for (int id = 0; id < 600; id++) {
            TestFile.put(
                    entries, format.current(), Mutation.NEVER, id, id % 3 == 0 ? null : "{\"number\": " + id + "}");
        }
        try (TestFile stored = TestFile.of(format, entries)) {
            assertEquals(Set.of("(shapes)", "$.number"), parts(stored).keySet());
            entries.assertHeldBy(stored.file, new Random(4));
            ScanNames names = new ScanNames(format.schema());
            List<String> columns = List.of("doc", "$.number as long in doc", "$.other as kind in doc");
            assertEquals(
                    List.of(
                            Arrays.asList(null, null, null),
                            List.of("{\"number\": 1}", 1L, JsonField.Kind.MISSING.code())),
                    stored.scan(request(names, Filter.less("id", 2), columns)));
            assertThrows(SchemaException.class, () -> names.column("$.number as long in id"));
        }
    }

    @Test
    void repeatedGetsAreServedFromBlocksThatAFullCacheDoesNotTake() {
        IntFunction<String> value = row -> row % 5 == 0 ? "counter " + row : "{\"number\":" + row + ",\"state\":true}";
        try (TestFile stored = cooled(1000, value)) {
            Runnable getAll = () -> IntStream.range(0, 1000).forEach(row -> {
                Lookup lookup = new Lookup(ByteBuffer.allocate(4).putInt(row).array());
                assertTrue(stored.file.find(lookup));
                assertEquals(value.apply(row), new String(lookup.value(), UTF_8));
            });
            Cache.Slots<String> other = stored.cache.slots(1);
            other.put(0, "", stored.cache.usage().capacityBytes() / 2);
            long loads = stored.cache.usage().loads();
            getAll.run();
            assertEquals(loads, stored.cache.usage().loads());
            other.clear();
            for (int round = 0; round < 5; round++) {
                getAll.run();
            }
            assertTrue(stored.cache.usage().usedBytes() > 800 * 25);
            stored.file.evict();
            assertEquals(0, stored.cache.usage().usedBytes());
        }
    }

    @Test
    void aFewOtherValuesCostLittleMoreThanTheirOwnBytes() {
        try (TestFile stored =
                cooled(20_000, row -> row % 50 == 0 ? "#" + row : "{'n':" + (row + (1L << 31) - 100) + "}")) {
            assertTrue(usage(stored).parts().get(1).storedBytes() < 8000, usage(stored)::toString);
            // All but the first hundred are too large for an int.
            assertEquals(
                    98,
                    stored.scan(request(new ScanNames(BYTES), Filter.isNotNull("$.n as int in value"), List.of()))
                            .size());
        }
    }

    @Test
    void linesThatOnlyBeginLikeJsonAreNotSplit() {
        try (TestFile stored = cooled(
                2000,
                row -> "[2027, " + row + "] "
                        + Long.toHexString(new Random(row).nextLong()).repeat(9))) {
            assertEquals(Map.of(), parts(stored));
        }
    }
}
