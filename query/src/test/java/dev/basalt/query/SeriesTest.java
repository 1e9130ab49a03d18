package dev.basalt.query;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.query.group.Measure;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.QueryMemory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many groups of a key that rises with the table's order, or nearly does, beside plain Java. */
class SeriesTest {
    private static final int ROWS = 200_000;
    private static final Schema SCHEMA = Schema.builder()
            .column("id", ColumnType.LONG)
            .column("rising", ColumnType.LONG)
            .column("sawtooth", ColumnType.LONG)
            .column("lateNulls", ColumnType.LONG)
            .column("city", ColumnType.TEXT)
            .column("x", ColumnType.DOUBLE)
            .key("id")
            .build();
    private static final int X = 5;
    private static final List<Row> ALL = new ArrayList<>();
    private static Basalt db;
    private static RecordTable<Row> table;

    @BeforeAll
    static void load(@TempDir Path directory) {
        db = Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED));
        table = db.table("t", SCHEMA);
        Random random = new Random(1);
        long time = -50_000;
        for (long id = 0; id < ROWS; id++) {
            // Stretches of long runs and of short ones.
            time += random.nextInt(id / 3000 % 3 == 0 ? 20 : 2) == 0 ? 1_000_003 : 0;
            Long lateNull = (id > ROWS / 2 && random.nextInt(5000) == 0) ? null : time;
            ALL.add(SCHEMA.row(
                    id, time, id % 45_000 / 2, lateNull, "c" + random.nextInt(2), 1e9 + random.nextInt(100)));
        }
        ALL.forEach(table::put);
        db.cool();
        for (int i = 0; i < 500; i++) {
            table.put(ALL.get(random.nextInt(ROWS)));
        }
    }

    @AfterAll
    static void close() {
        db.close();
    }

    private static Map<List<Object>, List<Object>> groups(List<Integer> keys, List<Measure> measures) {
        Plan scan = new Plan.Scan(table, SCHEMA.columns(), Filter.all(), KeyRange.all());
        try (Execution execution = new Execution(QueryMemory.SHARED_BYTES, Cancellation.withoutTimeout())) {
            return Query.rows(execution.open(new Plan.Group(scan, keys, measures))).stream()
                    .collect(Collectors.toMap(
                            row -> row.subList(0, keys.size()), row -> row.subList(keys.size(), row.size())));
        }
    }

    private static Map<List<Object>, List<Double>> naiveGroups(List<Integer> keys) {
        return ALL.stream()
                .collect(Collectors.groupingBy(
                        row -> keys.stream().map(row::get).toList(),
                        Collectors.mapping(row -> (Double) row.get(X), Collectors.toList())));
    }

    @Test
    void everyGroupComesOnceAndWhole() {
        for (List<Integer> keys : List.of(List.of(1), List.of(2), List.of(3), List.of(4, 1))) {
            Map<List<Object>, List<Object>> expected = new HashMap<>();
            naiveGroups(keys)
                    .forEach(
                            (key, values) -> expected.put(key, List.of((long) values.size(), Collections.max(values))));
            Map<List<Object>, List<Object>> actual = groups(
                    keys,
                    List.of(
                            new Measure(Measure.Kind.COUNT, Measure.ROWS, false),
                            new Measure(Measure.Kind.MAX, X, false)));
            assertTrue(expected.equals(actual), "by " + keys);
        }
    }

    @Test
    void aLargeMeanDoesNotCancelTheVariance() {
        for (List<Integer> keys : List.<List<Integer>>of(List.of(), List.of(1))) {
            Map<List<Object>, List<Object>> actual = groups(
                    keys,
                    List.of(new Measure(Measure.Kind.VAR_POP, X, false), new Measure(Measure.Kind.VAR_SAMP, X, false)));
            naiveGroups(keys).forEach((key, values) -> {
                double mean =
                        values.stream().mapToDouble(x -> x - 1e9).average().orElseThrow();
                double spread = values.stream()
                        .mapToDouble(x -> Math.pow(x - 1e9 - mean, 2))
                        .sum();
                assertEquals(spread / values.size(), (Double) actual.get(key).getFirst(), 1e-7);
                if (values.size() == 1) {
                    assertNull(actual.get(key).getLast());
                } else {
                    assertEquals(
                            spread / (values.size() - 1),
                            (Double) actual.get(key).getLast(),
                            1e-7);
                }
            });
        }
    }
}
