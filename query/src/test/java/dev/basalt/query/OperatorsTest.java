package dev.basalt.query;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.model.CancelledException;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.query.expr.Evaluator;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.group.Measure;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.query.rows.SortKey;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnVector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sorts, joins and distinct measures of every type, over rows in several layouts, beside plain Java. */
class OperatorsTest {
    private static final Schema SCHEMA = RandomRows.SCHEMA;
    private static final int WIDTH = SCHEMA.columns().size();
    private static final int ROWS = 6000;

    private static Basalt db;
    private static RecordTable<Row> table;
    private static List<List<Object>> all;

    private final Random random = new Random(1);

    @BeforeAll
    static void load(@TempDir Path directory) {
        db = Basalt.open(directory, Options.defaults().withDurability(Durability.BUFFERED));
        table = db.table("t", SCHEMA);
        Random random = new Random(2);
        for (long id = 0; id < ROWS; id++) {
            table.put(RandomRows.row(id * 2, random));
            if (id == ROWS * 3 / 4) {
                db.cool();
            } else if (id > ROWS * 3 / 4 && id % 500 == 0) {
                db.flush();
            }
        }
        all = run(scan(0, ROWS));
    }

    @AfterAll
    static void close() {
        db.close();
    }

    private static Plan scan(long from, long to) {
        return new Plan.Scan(
                table, SCHEMA.columns(), Filter.all(), KeyRange.between(table.key(from * 2), table.key(to * 2)));
    }

    private static Plan project(Plan input, int... columns) {
        return new Plan.Project(
                input,
                Arrays.stream(columns)
                        .<Expr>mapToObj(i -> new Expr.Ref(i, input.types().get(i)))
                        .toList());
    }

    private static List<List<Object>> run(Plan plan) {
        try (Execution execution = new Execution(QueryMemory.SHARED_BYTES, Cancellation.withoutTimeout())) {
            return Query.rows(execution.open(plan));
        }
    }

    private static List<Object> column(List<List<Object>> rows, int column) {
        return rows.stream().map(row -> row.get(column)).toList();
    }

    @Test
    void sortsAndKeepsTheFirstRowsByAnyKeys() {
        assertEquals(ROWS, all.size());
        for (int round = 0; round < 5 * WIDTH; round++) {
            List<SortKey> keys = new ArrayList<>();
            for (int column : new int[] {round % WIDTH, random.nextInt(WIDTH), 0}) {
                keys.add(new SortKey(column, random.nextBoolean(), random.nextBoolean()));
            }
            long limit = new long[] {1, 10, 300, 2500, Plan.ALL_ROWS}[round / WIDTH];
            List<List<Object>> expected =
                    all.stream().sorted(NaiveQuery.order(keys)).limit(limit).toList();
            List<List<Object>> actual = run(new Plan.Sort(scan(0, ROWS), keys, limit));
            assertEquals(column(expected, 0), column(actual, 0), keys + ", limit " + limit);
            assertArrayEquals(expected.getLast().toArray(), actual.getLast().toArray());
        }
    }

    @Test
    void aLimitCutsBatchesAnywhere() {
        Plan sorted = new Plan.Sort(scan(0, ROWS), List.of(new SortKey(0, false, false)), Plan.ALL_ROWS);
        for (int[] cut : new int[][] {{0, 0}, {0, 1}, {1023, 2}, {1024, 1024}, {5, 3000}, {ROWS - 1, 9}, {ROWS, 1}}) {
            assertEquals(
                    LongStream.range(0, ROWS)
                            .skip(cut[0])
                            .limit(cut[1])
                            .mapToObj(i -> i * 2)
                            .toList(),
                    column(run(new Plan.Limit(sorted, cut[0], cut[1])), 0));
        }
    }

    @Test
    void joinsOfEveryKindAgreeWithNestedLoops() {
        int flag = SCHEMA.indexOf("flag");
        for (int round = 0; round < 12 * WIDTH; round++) {
            Plan.JoinKind kind = List.of(Plan.JoinKind.values()).get(round / WIDTH % 6);
            List<Plan.JoinKey> keys = IntStream.of(round % WIDTH, random.nextInt(WIDTH))
                    .limit(random.nextInt(8) == 0 ? 0 : random.nextInt(1, 3))
                    .mapToObj(column -> new Plan.JoinKey(column, column, random.nextBoolean()))
                    .toList();
            int from = random.nextInt(ROWS);
            Plan probe = scan(from - 700, from + 700);
            Plan build = new Plan.Concat(List.of(
                    scan(from, from + random.nextInt(12)), scan(ROWS - from, ROWS - from + random.nextInt(2) * 20)));
            boolean residual = random.nextBoolean();
            Plan join = new Plan.Join(
                    kind, probe, build, keys, residual ? new Expr.Ref(WIDTH + flag, ColumnType.BOOLEAN) : null);
            BiPredicate<List<Object>, List<Object>> matches =
                    (left, right) -> (!residual || Boolean.TRUE.equals(right.get(flag)))
                            && keys.stream().allMatch(key -> equal(left.get(key.probe()), right.get(key.build()), key));
            int[] ids = join.types().size() == WIDTH ? new int[] {0} : new int[] {0, WIDTH};
            assertEquals(
                    counted(nestedLoops(kind, run(probe), run(build), matches)),
                    counted(run(project(join, ids))),
                    kind + " " + keys + (residual ? " with a residual" : ""));
        }
    }

    private static boolean equal(Object left, Object right, Plan.JoinKey key) {
        return (left == null || right == null)
                ? (key.nullsMatch() && left == null && right == null)
                : NaiveQuery.compareAsKeys(left, right) == 0;
    }

    private static Map<List<Object>, Long> counted(List<List<Object>> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    private static List<List<Object>> nestedLoops(
            Plan.JoinKind kind,
            List<List<Object>> probe,
            List<List<Object>> build,
            BiPredicate<List<Object>, List<Object>> matches) {
        List<List<Object>> ids = new ArrayList<>();
        for (List<Object> left : probe) {
            List<List<Object>> found =
                    build.stream().filter(right -> matches.test(left, right)).toList();
            if (kind == Plan.JoinKind.SEMI || kind == Plan.JoinKind.ANTI) {
                if (found.isEmpty() == (kind == Plan.JoinKind.ANTI)) {
                    ids.add(List.of(left.getFirst()));
                }
            } else if (found.isEmpty() && (kind == Plan.JoinKind.LEFT || kind == Plan.JoinKind.FULL)) {
                ids.add(Arrays.asList(left.getFirst(), null));
            } else {
                found.forEach(right -> ids.add(List.of(left.getFirst(), right.getFirst())));
            }
        }
        if (kind == Plan.JoinKind.RIGHT || kind == Plan.JoinKind.FULL) {
            build.stream()
                    .filter(right -> probe.stream().noneMatch(left -> matches.test(left, right)))
                    .forEach(right -> ids.add(Arrays.asList(null, right.getFirst())));
        }
        return ids;
    }

    @Test
    void aJoinCarriesEveryTypeOfTheBuildSide() {
        Plan join = new Plan.Join(
                Plan.JoinKind.INNER, scan(0, ROWS), scan(0, ROWS), List.of(new Plan.JoinKey(0, 0, false)), null);
        List<List<Object>> rows = run(join);
        assertEquals(ROWS, rows.size());
        rows.forEach(row -> assertArrayEquals(
                row.subList(0, WIDTH).toArray(), row.subList(WIDTH, 2 * WIDTH).toArray()));
    }

    @Test
    void distinctMeasuresCountEachValueOnceInItsGroup() {
        int small = SCHEMA.indexOf("small");
        int day = SCHEMA.indexOf("day");
        for (int column = 0; column < WIDTH; column++) {
            List<Integer> keys = column % 3 == 0 ? List.of() : List.of(day);
            List<Measure> measures = List.of(
                    new Measure(Measure.Kind.COUNT, column, true),
                    new Measure(Measure.Kind.SUM, small, true),
                    new Measure(Measure.Kind.COUNT, Measure.ROWS, false));
            Map<List<Object>, List<List<Object>>> groups = all.stream()
                    .collect(Collectors.groupingBy(
                            row -> keys.stream().map(row::get).toList()));
            List<List<Object>> expected = new ArrayList<>();
            for (Map.Entry<List<Object>, List<List<Object>>> group : groups.entrySet()) {
                List<Object> row = new ArrayList<>(group.getKey());
                Set<Object> smalls = distinct(group.getValue(), small);
                row.add((long) distinct(group.getValue(), column).size());
                row.add(
                        smalls.isEmpty()
                                ? null
                                : smalls.stream()
                                        .mapToLong(value -> (Integer) value)
                                        .sum());
                row.add((long) group.getValue().size());
                expected.add(row);
            }
            assertEquals(counted(expected), counted(run(new Plan.Group(scan(0, ROWS), keys, measures))));
        }
    }

    private static Set<Object> distinct(List<List<Object>> rows, int column) {
        Set<Object> values = new TreeSet<>(NaiveQuery::compareAsKeys);
        column(rows, column).stream().filter(Objects::nonNull).forEach(values::add);
        return values;
    }

    @Test
    void manySplitsStreamInOrderHoweverManyRowsEachHas() {
        List<Plan> parts = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            int from = random.nextInt(ROWS);
            parts.add(i % 9 == 8 ? scan(0, ROWS) : scan(from, from + random.nextInt(40)));
        }
        int flag = SCHEMA.indexOf("flag");
        List<Object> expected = parts.stream()
                .flatMap(part -> run(part).stream())
                .filter(row -> Boolean.TRUE.equals(row.get(flag)))
                .map(row -> row.get(0) + " " + row.get(SCHEMA.indexOf("name")))
                .collect(Collectors.toList());
        assertEquals(
                expected,
                run(new Plan.Where(new Plan.Concat(parts), new Expr.Ref(flag, ColumnType.BOOLEAN))).stream()
                        .map(row -> row.get(0) + " " + row.get(SCHEMA.indexOf("name")))
                        .toList());
    }

    @Test
    void eachOperatorThatHoldsRowsFailsAtItsLimitAndGivesTheMemoryBack() {
        Plan rows = scan(0, ROWS);
        int name = SCHEMA.indexOf("name");
        int limit = 100_000;
        try (Execution execution = new Execution(limit, Cancellation.withoutTimeout())) {
            for (Plan plan : List.of(
                    new Plan.Sort(rows, List.of(new SortKey(name, false, false)), Plan.ALL_ROWS),
                    new Plan.Group(rows, List.of(name), List.of()),
                    new Plan.Group(rows, List.of(0), List.of(new Measure(Measure.Kind.MAX, name, false))),
                    new Plan.Group(rows, List.of(), List.of(new Measure(Measure.Kind.COUNT, name, true))),
                    new Plan.Join(Plan.JoinKind.INNER, rows, rows, List.of(), null))) {
                assertEquals(
                        "the query needs more than its memory limit of 100000 bytes; narrow it, or raise the limit",
                        assertThrows(LimitException.class, () -> execution.open(plan))
                                .getMessage());
            }
            execution.memory().reserve(limit);
        }
    }

    @Test
    void aCancelledJoinStopsThoughItGivesNoRows() {
        Cancellation cancellation = Cancellation.withoutTimeout();
        AtomicInteger batches = new AtomicInteger();
        Expr never = new Expr() {
            @Override
            public ColumnType type() {
                return ColumnType.BOOLEAN;
            }

            @Override
            public Evaluator evaluator() {
                ColumnVector allFalse = new ColumnVector(ColumnType.BOOLEAN);
                return _ -> {
                    batches.incrementAndGet();
                    cancellation.cancel();
                    return allFalse;
                };
            }
        };
        Plan ids = project(scan(0, ROWS), 0);
        try (Execution execution = new Execution(QueryMemory.SHARED_BYTES, cancellation)) {
            BatchCursor rows = execution.open(new Plan.Join(Plan.JoinKind.INNER, ids, ids, List.of(), never));
            assertThrows(CancelledException.class, rows::next);
        }
        assertEquals(1, batches.get());
    }
}
