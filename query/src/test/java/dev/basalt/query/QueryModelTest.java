package dev.basalt.query;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import dev.basalt.scan.ScanStats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryModelTest {
    private static final int KEYS = 7000;
    private static final Schema SCHEMA = RandomRows.SCHEMA;

    private final NavigableMap<Long, Row> model = new TreeMap<>();

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2})
    void agreesWithANaiveEvaluatorWhereverRowsLie(long seed, @TempDir Path directory) {
        Random random = new Random(seed);
        try (Basalt db = Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED))) {
            RecordTable<Row> table = db.table("t", SCHEMA);
            // Otherwise the changes below would warm the stripes back into rows.
            db.configure("t", new TableOptions(TableOptions.LayoutPolicy.COLUMNS, false));
            for (long id = 0; id < KEYS; id++) {
                put(table, RandomRows.row(id, random));
            }
            db.cool();
            checkOutlines(table, true);
            for (int flush = 0; flush < 2; flush++) {
                change(table, random);
                db.flush();
            }
            change(table, random);
            checkOutlines(table, false);
            for (Column column : SCHEMA.columns()) {
                check(table, random, List.of(column.name()), "seed " + seed);
            }
            for (int round = 0; round < 40; round++) {
                List<String> groupBy = random.ints(
                                round % 4, 0, SCHEMA.columns().size())
                        .distinct()
                        .mapToObj(i -> SCHEMA.columns().get(i).name())
                        .toList();
                check(table, random, groupBy, "seed " + seed);
            }
            check(table, random, List.of("city", "flag", "small", "bytes"), "seed " + seed);
            ScanStats stats = Query.from(table).select(Aggregate.sum("int")).stats();
            assertTrue(stats.vectorsRead() > 0 && stats.rowBytes() > 0, "both layouts were read: " + stats);
        }
    }

    /** Statistics answer counts and extremes only while no row of the stripe is overridden. */
    private void checkOutlines(RecordTable<Row> table, boolean clean) {
        for (Column column : SCHEMA.columns()) {
            List<Aggregate> aggregates = new ArrayList<>(aggregatesOf(column).subList(0, 3));
            aggregates.add(Aggregate.count());
            QueryResult result = Query.from(table).select(aggregates.toArray(Aggregate[]::new));
            assertArrayEquals(
                    NaiveQuery.run(SCHEMA, List.copyOf(model.values()), List.of(), aggregates)
                            .getFirst()
                            .toArray(),
                    result.rows().getFirst().toArray(),
                    column.name());
            if (column.type().isStoredAsLong()) {
                assertEquals(clean, result.stats().vectorsRead() == 0, column.name());
            }
        }
    }

    private void put(RecordTable<Row> table, Row row) {
        table.put(row);
        model.put((Long) row.get("id"), row);
    }

    private void change(RecordTable<Row> table, Random random) {
        for (int i = 0; i < 100; i++) {
            put(table, RandomRows.row(random.nextLong(KEYS + 500), random));
            long id = random.nextLong(KEYS);
            table.delete(id);
            model.remove(id);
        }
        long from = random.nextLong(KEYS);
        table.delete(KeyRange.between(table.key(from), table.key(from + 30)));
        model.subMap(from, from + 30).clear();
    }

    private void check(RecordTable<Row> table, Random random, List<String> groupBy, String seed) {
        Query query = Query.from(table).groupBy(groupBy.toArray(String[]::new));
        Predicate<Row> passes = _ -> true;
        if (random.nextInt(3) == 0) {
            int bound = random.nextInt(-6, 21);
            query = query.where(Filter.greater("small", bound));
            passes = passes.and(row -> row.get("small") instanceof Integer small && small > bound);
        }
        if (random.nextInt(4) == 0) {
            query = query.where(Filter.notEqual("city", "Oslo"));
            passes = passes.and(row -> row.get("city") instanceof String city && !city.equals("Oslo"));
        }
        if (random.nextInt(4) == 0) {
            long end = random.nextLong(KEYS);
            query = query.within(KeyRange.before(table.key(end)));
            passes = passes.and(row -> (Long) row.get("id") < end);
        }
        List<Aggregate> aggregates = new ArrayList<>(List.of(Aggregate.count()));
        for (Column column : SCHEMA.columns()) {
            if (groupBy.isEmpty() || random.nextInt(6) == 0) {
                aggregates.addAll(aggregatesOf(column));
            }
        }
        List<List<Object>> expected =
                NaiveQuery.run(SCHEMA, model.values().stream().filter(passes).toList(), groupBy, aggregates);
        QueryResult result = query.select(aggregates.toArray(Aggregate[]::new));
        assertEquals(expected.size(), result.rows().size(), seed + ", groups by " + groupBy);
        for (int i = 0; i < expected.size(); i++) {
            assertArrayEquals(
                    expected.get(i).toArray(), result.rows().get(i).toArray(), () -> seed + ", " + result.columns());
        }
    }

    private static List<Aggregate> aggregatesOf(Column column) {
        String name = column.name();
        List<Aggregate> all = List.of(
                Aggregate.count(name),
                Aggregate.min(name),
                Aggregate.max(name),
                Aggregate.sum(name),
                Aggregate.avg(name));
        return Number.class.isAssignableFrom(column.type().kind().javaType()) ? all : all.subList(0, 3);
    }
}
