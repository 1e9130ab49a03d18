package dev.basalt.query;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.row.Cells;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.query.group.Aggregation;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.query.rows.SortKey;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The operators alone, on batches made to order, so that merging does not wait on the luck of thread timing. */
class AggregationTest {
    private static final Schema DOUBLES = Schema.builder()
            .column("group", ColumnType.INT)
            .column("x", ColumnType.DOUBLE)
            .key("group")
            .build();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2})
    void mergedSharesEqualTheWhole(long seed) {
        Random random = new Random(seed);
        Schema schema = RandomRows.SCHEMA;
        List<Row> rows = LongStream.range(0, 1500)
                .mapToObj(id -> RandomRows.row(id * 5, random))
                .toList();
        List<Aggregate> aggregates = new ArrayList<>(List.of(Aggregate.count()));
        for (String column : List.of("int", "long", "double", "odd", "wide", "scaled")) {
            aggregates.addAll(List.of(Aggregate.sum(column), Aggregate.avg(column), Aggregate.max(column)));
        }
        aggregates.addAll(
                List.of(Aggregate.min("city"), Aggregate.max("json"), Aggregate.min("spelt"), Aggregate.min("day")));
        for (List<String> groupBy : List.<List<String>>of(
                List.of(), List.of("top"), List.of("spelt", "zeros"), List.of("city", "small", "json"))) {
            assertEquals(
                    NaiveQuery.run(schema, rows, groupBy, aggregates),
                    aggregate(schema, rows, groupBy, aggregates, random),
                    "seed " + seed + ", by " + groupBy);
        }
    }

    @Test
    void floatingSumsAreTheExactSumRoundedOnceAtEveryMagnitude() {
        Random random = new Random(3);
        for (int exponent = -1080; exponent <= 1024; exponent += 3) {
            List<Double> values = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                values.add(Math.scalb(random.nextDouble(-1, 1), exponent - random.nextInt(1 + i * 20)));
            }
            values.add(-values.getFirst());
            assertSum(NaiveQuery.floatingSum(values), values, random);
        }
    }

    @Test
    void floatingSumsSurviveCancellationAndTies() {
        Random random = new Random(4);
        double max = Double.MAX_VALUE;
        assertSum(Double.MIN_VALUE, List.of(max, max, Double.MIN_VALUE, -max, -max), random);
        assertSum(Double.POSITIVE_INFINITY, List.of(max, max), random);
        assertSum(Double.NaN, List.of(Double.POSITIVE_INFINITY, 1.0, Double.NEGATIVE_INFINITY), random);
        assertSum(0x1p53, List.of(0x1p53, 1.0), random);
        assertSum(0x1p53 + 2, List.of(0x1p53, 1.0, 1e-300), random);
        assertSum(-0x1p53 - 2, List.of(-0x1p53, -1.0, -1e-300), random);
        assertSum(Math.nextDown(0x1p31), List.of(Math.nextDown(0x1p31)), random);
        List<Row> huge = List.of(DOUBLES.row(0, max), DOUBLES.row(0, max));
        assertEquals(List.of(List.of(max)), aggregate(DOUBLES, huge, List.of(), List.of(Aggregate.avg("x")), random));
    }

    @ParameterizedTest
    @ValueSource(
            longs = {
                Integer.MIN_VALUE,
                Integer.MAX_VALUE,
                Integer.MIN_VALUE - 1L,
                Integer.MAX_VALUE + 1L,
                1L << 33,
                Long.MIN_VALUE
            })
    void oneGroupTakesManyRowsOfAnExtremeValue(long value) {
        Schema schema = Schema.builder().column("x", ColumnType.LONG).key("x").build();
        ColumnBatch batch = batch(schema, Collections.nCopies(ColumnBatch.CAPACITY, schema.row(value)), new Random(6));
        Aggregation aggregation = aggregation(schema, List.of("x"), List.of(Aggregate.count(), Aggregate.sum("x")));
        long rows = 0;
        for (; rows < 200_000; rows += batch.size()) {
            aggregation.add(batch);
        }
        assertEquals(
                List.of(List.of(value, rows, new BigDecimal(value).multiply(new BigDecimal(rows)))),
                sortedRows(aggregation, schema, List.of("x"), List.of(Aggregate.count(), Aggregate.sum("x"))));
    }

    @Test
    void groupsMayOutgrowEveryShortcut() {
        Schema schema = Schema.builder()
                .column("group", ColumnType.LONG)
                .column("x", ColumnType.INT)
                .key("group")
                .build();
        Random random = new Random(7);
        List<Row> rows = IntStream.range(1, 50_000)
                .mapToObj(i -> schema.row(random.nextLong(i) * (1 + i / 100), random.nextInt()))
                .toList();
        List<Aggregate> aggregates = List.of(Aggregate.count(), Aggregate.sum("x"));
        assertEquals(
                NaiveQuery.run(schema, rows, List.of("group"), aggregates),
                aggregate(schema, rows, List.of("group"), aggregates, random));
    }

    @Test
    void runsOfKeysMayHaveAnyLengthAndEndInNulls() {
        Schema schema = Schema.builder()
                .column("id", ColumnType.INT)
                .column("day", ColumnType.LONG)
                .column("city", ColumnType.TEXT)
                .column("x", ColumnType.LONG)
                .key("id")
                .build();
        Random random = new Random(8);
        List<Row> rows = new ArrayList<>();
        while (rows.size() < 20_000) {
            Long day = random.nextInt(5) == 0 ? null : rows.size() * 1_000_003L % 977 << 40;
            String city = random.nextInt(5) == 0 ? null : "c" + random.nextInt(9);
            for (int run = random.nextInt(1, 90); run > 0; run--) {
                rows.add(schema.row(
                        0, day, city, random.nextInt(9) == 0 ? null : random.nextLong() >> (rows.size() / 400)));
            }
        }
        List<Aggregate> aggregates =
                List.of(Aggregate.count("x"), Aggregate.sum("x"), Aggregate.min("x"), Aggregate.max("x"));
        for (List<String> groupBy : List.of(List.of("day"), List.of("city"), List.of("city", "day"))) {
            assertEquals(
                    NaiveQuery.run(schema, rows, groupBy, aggregates),
                    aggregate(schema, rows, groupBy, aggregates, random));
        }
    }

    @Test
    void nullsAreToldApartInMoreGroupColumnsThanAWordHasBits() {
        List<String> names = IntStream.range(0, 70).mapToObj(i -> "c" + i).toList();
        Schema.Builder builder = Schema.builder();
        names.forEach(name -> builder.column(name, ColumnType.INT));
        Schema schema = builder.key("c0").build();
        Row zeros = schema.row(Collections.nCopies(names.size(), 0).toArray());
        List<Row> rows =
                names.stream().skip(1).map(name -> zeros.with(name, null)).toList();
        List<Aggregate> count = List.of(Aggregate.count());
        assertEquals(NaiveQuery.run(schema, rows, names, count), aggregate(schema, rows, names, count, new Random(5)));
    }

    private static void assertSum(double expected, List<Double> values, Random random) {
        List<Row> rows = values.stream().map(value -> DOUBLES.row(7, value)).toList();
        for (List<String> groupBy : List.of(List.<String>of(), List.of("group"))) {
            List<List<Object>> result = aggregate(DOUBLES, rows, groupBy, List.of(Aggregate.sum("x")), random);
            assertEquals(expected, result.getFirst().getLast(), values::toString);
        }
    }

    private static List<List<Object>> aggregate(
            Schema schema, List<Row> rows, List<String> groupBy, List<Aggregate> aggregates, Random random) {
        List<Aggregation> shares = Stream.generate(() -> aggregation(schema, groupBy, aggregates))
                .limit(3)
                .toList();
        for (int from = 0; from < rows.size(); ) {
            int to = Math.min(rows.size(), from + 1 + random.nextInt(Math.min(200, rows.size())));
            shares.get(random.nextInt(shares.size())).add(batch(schema, rows.subList(from, to), random));
            from = to;
        }
        shares.stream().skip(1).forEach(shares.getFirst()::merge);
        return sortedRows(shares.getFirst(), schema, groupBy, aggregates);
    }

    private static Plan.Group plan(Schema schema, List<String> groupBy, List<Aggregate> aggregates) {
        List<String> names = schema.columns().stream().map(Column::name).toList();
        return new Plan.Group(
                new Plan.Rows(schema.columns().stream().map(Column::type).toList(), Collections::emptyIterator),
                groupBy.stream().map(names::indexOf).toList(),
                aggregates.stream().map(each -> each.measure(schema, names)).toList());
    }

    private static Aggregation aggregation(Schema schema, List<String> groupBy, List<Aggregate> aggregates) {
        Plan.Group plan = plan(schema, groupBy, aggregates);
        return new Aggregation(plan.input().types(), plan.keys(), plan.measures(), QueryMemory.unaccounted());
    }

    private static List<List<Object>> sortedRows(
            Aggregation groups, Schema schema, List<String> groupBy, List<Aggregate> aggregates) {
        groups.finish();
        ColumnBatch batch = ColumnBatch.of(plan(schema, groupBy, aggregates).types());
        List<List<Object>> rows = new ArrayList<>();
        for (int first = 0; first < groups.groupCount(); first += batch.size()) {
            groups.read(first, Math.min(ColumnBatch.CAPACITY, groups.groupCount() - first), batch);
            rows.addAll(Query.rows(batch));
        }
        rows.sort(NaiveQuery.order(IntStream.range(0, groupBy.size())
                .mapToObj(i -> new SortKey(i, false, false))
                .toList()));
        return rows;
    }

    /** Null rows hold noise, and most string columns get a dictionary of their own. */
    private static ColumnBatch batch(Schema schema, List<Row> rows, Random random) {
        ColumnBatch batch = new ColumnBatch(schema.columns());
        Cells cell = new Cells(1);
        for (int i = 0; i < schema.columns().size(); i++) {
            ColumnVector vector = batch.column(i);
            for (int row = 0; row < rows.size(); row++) {
                vector.longs()[row] = row % 32 == 0 ? random.nextLong() : vector.longs()[row - 1];
                cell.set(0, schema.columns().get(i), rows.get(row).get(i));
                vector.set(row, cell, 0);
            }
            if (!vector.type().isStoredAsLong() && random.nextInt(4) > 0) {
                encode(vector, rows.size());
            }
        }
        batch.setSize(rows.size());
        return batch;
    }

    private static void encode(ColumnVector vector, int size) {
        ByteStrings plain = vector.strings();
        Map<byte[], List<Integer>> rowsByValue = new TreeMap<>(Arrays::compareUnsigned);
        IntStream.range(0, size).filter(row -> !vector.isNull(row)).forEach(row -> {
            int index = (int) vector.getLong(row);
            byte[] value = Arrays.copyOfRange(plain.array(), plain.offset(index), plain.offset(index + 1));
            rowsByValue.computeIfAbsent(value, _ -> new ArrayList<>()).add(row);
        });
        ByteStrings dictionary = new ByteStrings();
        rowsByValue.forEach((value, rows) -> {
            int code = dictionary.add(value, 0, value.length);
            rows.forEach(row -> vector.longs()[row] = code);
        });
        vector.useDictionary(dictionary);
    }
}
