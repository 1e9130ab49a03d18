package dev.basalt.sql;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Queries and changes over the tables of {@link Twins}, each with only one right answer. */
final class RandomQueries {
    private final Random random;
    private final int ids;
    private final RandomExpressions fact;
    private final RandomExpressions other;
    private final RandomExpressions dim;
    private final RandomExpressions joined;

    RandomQueries(long seed, int idsPerShard) {
        random = new Random(seed);
        ids = idsPerShard;
        fact = new RandomExpressions(random, List.of("t"), List.of());
        other = new RandomExpressions(random, List.of("o"), List.of());
        dim = new RandomExpressions(random, List.of(), List.of("r"));
        joined = new RandomExpressions(random, List.of("t"), List.of("r"));
    }

    Query query() {
        return switch (random.nextInt(15)) {
            case 0, 1 -> new Query("SELECT " + values(fact, 3) + " FROM facts t WHERE " + few(fact, "t"), false, false);
            case 2, 3, 4 -> grouping(fact, "facts t" + where(), 3);
            case 5 -> topRows();
            case 6 -> grouping(joined, join(), 3);
            case 7 ->
                new Query(
                        "SELECT t.shard, t.id, r.name, " + values(joined, 1) + " FROM "
                                + join().replace("facts t", "(SELECT * FROM facts t WHERE " + few(fact, "t") + ") t"),
                        false,
                        false);
            case 8, 9 -> subquery();
            case 10 -> window();
            case 11, 12 -> idiom();
            case 13 -> lookUp();
            default -> setOperation();
        };
    }

    /** A query that keeps much of a large table in its operators, and gives few rows. */
    Query heavy() {
        return switch (random.nextInt(9)) {
            case 0, 1, 2 -> manyGroups();
            case 3 -> selfJoin();
            case 4 ->
                new Query(
                        "SELECT t.shard, t.id, " + values(fact, 1) + " FROM facts t" + where() + " ORDER BY t."
                                + fact.fill("{seq|ts|id|u|big}", 0) + direction() + ", t.shard, t.id"
                                + fact.fill(" LIMIT {1|20|3000}{|| OFFSET 40000}", 0),
                        true,
                        false);
            case 5 -> grouping(fact, "facts t" + where(), 2);
            case 6 -> topRows();
            case 7 ->
                new Query(
                        fact.fill(
                                fact.pick(
                                        List.of(
                                                "SELECT t.tag, median(t.j), percentile_disc(0.9) WITHIN GROUP (ORDER BY t.{big|m}) FROM facts t GROUP BY 1",
                                                "SELECT t.seq FROM facts t QUALIFY {rank|dense_rank}() OVER (PARTITION BY t.{s|day} ORDER BY t.{ts|big|u}{| DESC}) <= 2 AND t.i = 3",
                                                "SELECT count(*), sum(n) FROM (SELECT t.i, sum(t.i) OVER (PARTITION BY t.{seq|u|f}) AS n FROM facts t) x WHERE n > i")),
                                0),
                        false,
                        true);
            default ->
                new Query(
                        fact.fill("SELECT count(*), count(DISTINCT t.{seq|ts|u|big}), {min|max}(t.{seq|ts|u|w|d})", 0)
                                + " FROM facts t" + where() + fact.fill("{| GROUP BY t.shard| GROUP BY t.tag}", 0),
                        false,
                        true);
        };
    }

    /** Most of these keys rise through the table, or through each shard of it. */
    private Query manyGroups() {
        String keys = fact.fill(
                fact.pick(List.of(
                        "t.seq",
                        "t.{seq|id|ts}, t.{s|b|i|f|w}",
                        "t.{tag|day}, t.seq / {1|2|100}",
                        "t.shard, t.id",
                        "{t.id|t.ts|t.u|t.big|- t.seq|nullif(t.seq, 30000)}",
                        "date_trunc('{second|minute}', t.ts), t.shard")),
                0);
        String groups = "SELECT " + keys + ", count(*) AS n, min(t.seq) AS first, " + list(3, () -> measure(fact))
                + " FROM facts t" + (random.nextBoolean() ? "" : where()) + " GROUP BY " + keys;
        // A group that is lost or given twice changes the totals, and a sample shows each measure.
        return new Query(
                random.nextBoolean()
                        ? "SELECT n, count(*), sum(first) FROM (" + groups + ") g GROUP BY n"
                        : groups + " HAVING min(t.seq) % 97 = " + random.nextInt(97),
                false,
                true);
    }

    private Query selfJoin() {
        String on = fact.pick(List.of(
                "o.seq = t.seq + {0|1|50000}",
                "o.shard = t.shard AND o.id = t.id - 1",
                "o.ts = t.ts AND o.shard <> t.shard",
                "o.u = t.u AND o.i < t.i"));
        String others = other.fill("(SELECT * FROM facts o WHERE {BOOLEAN}) o", 1);
        String sql = random.nextInt(3) == 0
                ? "SELECT count(*), sum(t.seq) FROM facts t WHERE {|NOT }EXISTS (SELECT 1 FROM OTHERS WHERE " + on + ")"
                : "SELECT t.tag, count(*), sum(t.seq), sum(o.m), max(o.u) FROM facts t {|LEFT |RIGHT |FULL }JOIN OTHERS ON "
                        + on + " GROUP BY t.tag";
        return new Query(fact.fill(sql, 0).replace("OTHERS", others), false, true);
    }

    /** A few rows whose matches can be fetched by key. */
    private Query lookUp() {
        String small = fact.pick(List.of(
                "(SELECT o.{i|j|id|m|w|f} AS n FROM facts o WHERE o.shard = 0 AND o.id IN (" + id() + ", " + id()
                        + ")) v",
                "(SELECT r.{k|p|x} AS n FROM dims r WHERE r.name {IN ('ab', 'é1', 'zz')|= 'abc'}) v",
                "(VALUES (3), (3), (NULL), (-11), (" + id() + ")) v (n)"));
        String sql = fact.pick(
                List.of(
                        "SELECT v.n, t.seq, t.s FROM SMALL {|LEFT }JOIN facts t ON t.shard = {0|2} AND t.id = v.n{| AND t.b}",
                        "SELECT v.n, count(t.u), min(t.id) FROM facts t {|RIGHT }JOIN SMALL ON t.shard = v.n - {0|3} GROUP BY 1",
                        "SELECT count(*), sum(t.seq) FROM facts t WHERE t.shard = 1 AND t.id {IN|NOT IN} (SELECT n FROM SMALL)"));
        return new Query(fact.fill(sql.replace("SMALL", small), 0), false, true);
    }

    /** Shapes that the planner recognises, and runs in ways of their own. */
    private Query idiom() {
        String key = fact.column(fact.anySort());
        String ranked = "OVER (PARTITION BY t.{s|i|b|tag|f} ORDER BY " + key + direction();
        String sql = fact.pick(List.of(
                "SELECT t.shard, t.id FROM FACTS QUALIFY row_number() " + ranked + ", t.shard, t.id) {= 1|<= 3}",
                "SELECT * FROM (SELECT t.seq, {rank|dense_rank}() " + ranked + ") AS n FROM FACTS) x WHERE n {= 1|< 3}",
                "SELECT t.shard, {var_pop|var_samp|stddev_pop|stddev_samp}(t.{i|m|seq}) FROM FACTS GROUP BY 1",
                "SELECT t.b, percentile_disc({0.0|0.5|0.9}) WITHIN GROUP (ORDER BY t.{i|m|big}) FROM FACTS GROUP BY 1",
                "SELECT t.tag, median(t.{i|j}), percentile_cont({0.0|0.25|1.0}) WITHIN GROUP (ORDER BY t.{i|seq}{| DESC})"
                        + " FROM FACTS GROUP BY 1",
                "SELECT t.seq, {sum|avg|max|count}(t.{i|m|big|d}) OVER (PARTITION BY " + key
                        + "), count(*) OVER () FROM FACTS",
                "SELECT t.tag, string_agg(t.s, ',' ORDER BY t.shard, t.id{| DESC}) FROM FACTS GROUP BY 1",
                "SELECT {i|s|d}, count(*) FROM FACTS {|LEFT |FULL }JOIN (SELECT k AS i, name AS s, x AS d FROM dims) r"
                        + " USING (i, s, d) GROUP BY 1",
                "SELECT r.name, x.* FROM dims r, LATERAL (SELECT t.shard, t.id FROM FACTS WHERE " + match()
                        + " ORDER BY " + key + ", t.shard, t.id LIMIT 2) x",
                "SELECT t.i, sum(t.m), sum(sum(t.m)) OVER (ORDER BY t.i), rank() OVER (ORDER BY count(*)) FROM FACTS"
                        + " GROUP BY t.i",
                "SELECT t.shard, t.id, {sum|min|count}(t.i) OVER (w ROWS {1|3} PRECEDING), lag(t.s) OVER w FROM FACTS"
                        + " WINDOW w AS (PARTITION BY t.b ORDER BY " + key + ", t.shard, t.id)",
                "SELECT count(*) FROM FACTS WHERE (t.i, t.s) IN (SELECT k, name FROM dims)"));
        return new Query(
                fact.fill(sql, 0).replace("FACTS", "(SELECT * FROM facts t WHERE " + few(fact, "t") + ") t"),
                false,
                true);
    }

    private String list(int most, Supplier<String> item) {
        return Stream.generate(item).limit(1 + random.nextInt(most)).collect(Collectors.joining(", "));
    }

    private String values(RandomExpressions scope, int depth) {
        return list(4, () -> scope.of(scope.anySort(), depth));
    }

    private String where() {
        return switch (random.nextInt(5)) {
            case 0 -> "";
            case 1 -> " WHERE " + keys("t") + fact.fill(" {AND|AND|OR} {BOOLEAN}", 1);
            case 2 -> fact.fill(" WHERE {BOOLEAN} {AND|OR} {|NOT }{BOOLEAN}", 0);
            default -> fact.fill(" WHERE {BOOLEAN}", 2);
        };
    }

    private String id() {
        return random.nextInt(-15, ids) + (random.nextInt(10) == 0 ? ".5" : "");
    }

    private String keys(String table) {
        String test = fact.pick(List.of(
                "T.shard = {-1|0|2|3} AND T.id = #",
                "T.shard {=|<>|<|>=} {-1|0|1|2}",
                "T.shard = {-1|1} AND T.id {<|<=|>|>=} #",
                "T.shard IN (0, {2|5}) AND T.id IN (#, #, #)",
                "T.shard = {0|1} AND T.id {BETWEEN|NOT BETWEEN} # AND #",
                "T.shard BETWEEN {-5|0} AND 1 AND T.id > #",
                "(T.shard = 0 AND T.id = #) OR (T.shard = {0|1} AND T.id >= #)",
                "(T.shard, T.id) {<|>|>=} ({0|1}, #)",
                "T.id < #"));
        return "("
                + Pattern.compile("#")
                        .matcher(fact.fill(test, 0).replace("T.", table + "."))
                        .replaceAll(_ -> id()) + ")";
    }

    /** A condition that passes a few hundred rows at most. */
    private String few(RandomExpressions scope, String table) {
        int first = random.nextInt(-10, ids);
        String narrow = random.nextBoolean()
                ? table + ".id BETWEEN " + first + " AND " + (first + 80)
                : table + ".id % " + (ids / 60) + " = " + random.nextInt(ids / 60);
        return narrow + fact.pick(List.of("", " AND " + keys(table), scope.fill(" AND {BOOLEAN}", 2)));
    }

    private String measure(RandomExpressions scope) {
        String any = "{" + scope.anySort() + "}";
        String number = scope.pick(List.of("{INT}", "{INT}", "{DECIMAL}", "{DOUBLE}", "{EXTREME}"));
        String call = scope.pick(List.of(
                "count(*)",
                "count({||DISTINCT }" + any + ")",
                "{min|max}(" + any + ")",
                "{sum|sum|avg}({|||DISTINCT }" + number + ")",
                "sum(" + number + ")",
                "{bool_and|bool_or}({BOOLEAN})"));
        return scope.fill(call + (random.nextInt(8) == 0 ? " FILTER (WHERE {BOOLEAN})" : ""), 1);
    }

    private Query grouping(RandomExpressions scope, String from, int mostKeys) {
        List<String> keys = Stream.generate(() -> scope.of(scope.anySort(), random.nextInt(3)))
                .limit(random.nextInt(mostKeys + 1))
                .filter(key -> key.contains("t.") || key.contains("r."))
                .distinct()
                .toList();
        String measures = list(3, () -> measure(scope));
        if (keys.isEmpty()) {
            return new Query("SELECT " + measures + " FROM " + from, false, true);
        }
        String listed = String.join(", ", keys);
        if (random.nextInt(8) == 0) {
            return new Query("SELECT DISTINCT " + listed + " FROM " + from, false, true);
        } else if (random.nextInt(8) == 0) {
            String columns = scope.pick(List.of("t.s, t.b", "t.i, t.shard", "t.f"));
            return new Query(
                    "SELECT grouping(%s), %1$s, %s FROM %s GROUP BY %s(%1$s)"
                            .formatted(columns, measures, from, scope.fill("{ROLLUP|CUBE}", 0)),
                    false,
                    true);
        }
        String having = random.nextInt(3) > 0
                ? ""
                : scope.fill(" HAVING {count(*)|sum(t.i)|max(t.m)|count(DISTINCT t.s)} {>|<=} {=INT}", 0);
        String sql =
                "SELECT " + listed + ", count(*) AS n, " + measures + " FROM " + from + " GROUP BY " + listed + having;
        if (random.nextBoolean()) {
            return new Query(sql, false, true);
        }
        String byKeys = IntStream.rangeClosed(1, keys.size())
                .mapToObj(place -> place + direction())
                .collect(Collectors.joining(", "));
        return new Query(sql + fact.fill(" ORDER BY {|n DESC, }", 0) + byKeys + limit(), true, true);
    }

    private String direction() {
        return fact.fill("{| DESC}{|| NULLS FIRST| NULLS LAST}", 0);
    }

    private String limit() {
        return fact.fill(" LIMIT {0|1|10|10|10|1500}{||| OFFSET 7| OFFSET 1100}", 0);
    }

    private Query topRows() {
        String order = random.nextInt(4) == 0 ? "" : list(2, () -> fact.of(fact.anySort(), 1) + direction()) + ", ";
        String way = fact.fill("{| DESC}", 0);
        return new Query(
                "SELECT t.id, " + values(fact, 1) + " FROM facts t" + where() + " ORDER BY " + order + "t.shard" + way
                        + ", t.id" + way + limit(),
                true,
                false);
    }

    private String match() {
        return fact.pick(List.of(
                "t.s = r.name",
                "t.s = r.name",
                "t.i = r.k",
                "t.i = r.k AND t.day >= r.since",
                "t.d = r.x",
                "t.f = r.x",
                "t.m = r.p",
                "t.w = r.p",
                "t.i = r.p",
                "t.i IS NOT DISTINCT FROM r.k",
                "t.i + 1 = r.k % 7 AND lower(t.s) = lower(r.name)",
                "t.day = r.since",
                "t.i = r.k AND r.name NOT IN ('ab', 'é', 'zz1')",
                "t.j BETWEEN r.k AND r.k + 3",
                "(t.s = r.name OR t.j = r.k)"));
    }

    private String join() {
        String dims = random.nextInt(4) > 0 ? "dims r" : dim.fill("(SELECT * FROM dims r WHERE {BOOLEAN}) r", 1);
        String kind = fact.fill(" {|LEFT |RIGHT |FULL }JOIN ", 0);
        String on = " ON " + match() + (random.nextInt(3) == 0 ? joined.fill(" AND {BOOLEAN}", 1) : "");
        String tables = switch (random.nextInt(8)) {
            case 0 -> "facts t CROSS JOIN (SELECT * FROM dims WHERE k = " + random.nextInt(10) + ") r";
            case 1, 2 -> dims + kind + "facts t" + on;
            case 3 ->
                "facts t" + kind + dims + on
                        + fact.fill(" {|LEFT }JOIN facts o ON o.shard = {0|t.shard} AND o.id = t.{j|i|id}", 0);
            default -> "facts t" + kind + dims + on;
        };
        return tables + (random.nextBoolean() ? "" : joined.fill(" WHERE {BOOLEAN}", 1));
    }

    private Query subquery() {
        RandomExpressions.Sort sort = fact.anySort();
        String value = fact.of(sort, 1);
        String rows = random.nextBoolean()
                ? "(SELECT " + dim.of(sort, 1) + dim.fill(" FROM dims r WHERE {BOOLEAN}", 1)
                        + (random.nextInt(4) == 0 ? " AND " + match() : "") + ")"
                : "(SELECT " + other.of(sort, 1) + " FROM facts o WHERE " + few(other, "o") + ")";
        String scalar = dim.fill("(SELECT {count(*)|max(r.k)|sum(r.p)|count(r.x)} FROM dims r WHERE {BOOLEAN}", 1)
                + (random.nextInt(3) > 0 ? " AND " + match() : "") + ")";
        String test = fact.pick(List.of(
                value + fact.fill(" {IN|NOT IN} ", 0) + rows,
                value + fact.fill(" {IN|NOT IN|> ALL|<= ANY|<> ALL|<> ANY} ", 0) + rows,
                fact.fill("{|NOT }EXISTS (SELECT 1 FROM dims r WHERE ", 0)
                        + match()
                        + joined.fill(" AND {BOOLEAN})", 1),
                fact.fill("{INT} {<|=|>=} ", 1) + scalar));
        String sql = switch (random.nextInt(5)) {
            case 0 -> "SELECT t.shard, t.id, " + test + ", " + scalar + " FROM facts t WHERE " + few(fact, "t");
            case 1 ->
                "WITH g AS (SELECT " + value + " AS v, count(*) AS n FROM facts t" + where()
                        + " GROUP BY 1) SELECT v, n FROM g WHERE n >= (SELECT max(n) / 2 FROM g)";
            default ->
                "SELECT count(*), sum(t.id) FROM facts t WHERE (" + test + ")"
                        + fact.pick(List.of("", fact.fill(" {AND|OR} {BOOLEAN}", 1)));
        };
        return new Query(sql, false, true);
    }

    private String windowCall() {
        String partition = fact.pick(List.of("", "PARTITION BY " + fact.of(fact.anySort(), 1)));
        String tied = " ORDER BY " + fact.column(fact.anySort()) + direction();
        String total = tied + ", t.shard, t.id";
        String any = "{" + fact.anySort() + "}";
        String aggregate = fact.pick(List.of(
                "count(*)", "{count|min|max}(" + any + ")", "{sum|avg}({INT})", "sum({DECIMAL})", "sum({EXTREME})"));
        String frame =
                " BETWEEN {UNBOUNDED PRECEDING|3 PRECEDING|CURRENT ROW} AND {CURRENT ROW|2 FOLLOWING|UNBOUNDED FOLLOWING}";
        List<String> call = fact.pick(List.of(
                List.of("{rank|dense_rank|percent_rank|cume_dist}()", tied),
                List.of("{row_number()|ntile(4)}", total),
                List.of("{lag|lead}(" + any + "{|, 2})", total),
                List.of("{first_value|last_value}(" + any + ")", total + " ROWS" + frame),
                List.of(aggregate, fact.pick(List.of("", tied))),
                List.of(aggregate, total + " ROWS" + frame),
                List.of(aggregate, " ORDER BY t.{i|m}" + direction() + " RANGE" + frame)));
        return fact.fill(call.get(0), 1) + " OVER (" + partition + fact.fill(call.get(1), 0) + ")";
    }

    private Query window() {
        return new Query(
                "SELECT t.shard, t.id, " + list(2, this::windowCall) + " FROM facts t WHERE " + few(fact, "t"),
                false,
                true);
    }

    private Query setOperation() {
        List<RandomExpressions.Sort> sorts =
                Stream.generate(fact::anySort).limit(1 + random.nextInt(2)).toList();
        Function<RandomExpressions, String> columns =
                scope -> sorts.stream().map(sort -> scope.of(sort, 1)).collect(Collectors.joining(", "));
        Supplier<String> operand = () -> random.nextInt(3) == 0
                ? "SELECT " + columns.apply(dim) + " FROM dims r"
                : "SELECT " + columns.apply(fact) + " FROM facts t WHERE " + few(fact, "t");
        String sql = operand.get();
        for (int more = 1 + random.nextInt(2); more > 0; more--) {
            sql += fact.fill(" {UNION|INTERSECT|EXCEPT}{| ALL} ", 0) + operand.get();
        }
        return new Query(sql, false, true);
    }

    /** An INSERT, UPDATE or DELETE that succeeds, and keeps each column within its usual range. */
    String change() {
        String assignment = fact.pick(List.of(
                "i = {INT} % 25",
                "j = {INT} % 1000, b = {BOOLEAN}",
                "m = {DECIMAL} % 50 * 1.005",
                "w = {EXTREME} % 100000",
                "d = - t.d, f = t.d",
                "s = left({TEXT}, 3), u = t.s",
                "day = CAST({TIMESTAMP} AS DATE)",
                "ts = {TIMESTAMP}",
                "big = t.edge, edge = NULL"));
        String columns = " INTO facts (shard, id, i, m, d, s, day) ";
        String conflict = fact.fill(
                " ON CONFLICT (shard, id) DO {NOTHING|UPDATE SET i = excluded.i, s = left(facts.s, 1)|UPDATE SET m = excluded.m WHERE facts.i > 3}",
                0);
        return switch (random.nextInt(7)) {
            case 0 -> "DELETE FROM facts AS t WHERE " + few(fact, "t");
            case 1 ->
                "DELETE FROM facts AS t WHERE t.shard = 1 AND t.id >= %d AND t.id < %1$d + 30"
                        .formatted(random.nextInt(ids));
            case 2 ->
                "INSERT" + columns + "VALUES "
                        + random.ints(-20, ids + 20)
                                .distinct()
                                .limit(3)
                                .mapToObj(id -> fact.fill(
                                        "({0|3}, " + id + ", {=INT}, {=DECIMAL}, {=DOUBLE}, {=TEXT}, {=DATE})", 0))
                                .collect(Collectors.joining(", "))
                        + conflict;
            case 3 ->
                "INSERT" + columns
                        + fact.fill(
                                "SELECT t.shard, t.id + {1|500}, {INT} % 25, {DECIMAL} % 50, t.f, left({TEXT}, 3), t.day FROM facts t WHERE ",
                                1)
                        + few(fact, "t") + conflict;
            case 4 ->
                "UPDATE facts AS t SET " + fact.fill(assignment, 1) + " WHERE " + keys("t")
                        + fact.fill(" AND t.s IN (SELECT name FROM dims WHERE k > {=INT})", 0);
            default -> "UPDATE facts AS t SET " + fact.fill(assignment, 1) + " WHERE " + few(fact, "t");
        };
    }
}
