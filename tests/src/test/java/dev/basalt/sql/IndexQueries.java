package dev.basalt.sql;

import dev.basalt.model.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Statements that seek the values of real rows, so narrowly that an index is worth using. */
final class IndexQueries {
    static final List<List<String>> INDEXES = Stream.of("u", "m", "d i", "day b s", "seq", "big", "s j", "w f", "ts")
            .map(columns -> List.of(columns.split(" ", -1)))
            .toList();

    private final Random random;
    private final Supplier<Row> rows;
    private final RandomExpressions fact;

    IndexQueries(long seed, Supplier<Row> rows) {
        this.random = new Random(seed);
        this.rows = rows;
        this.fact = new RandomExpressions(random, List.of("t"), List.of());
    }

    Query query() {
        List<String> index = fact.pick(INDEXES);
        String where = " FROM facts t WHERE " + condition(index);
        return switch (random.nextInt(7)) {
            case 0, 1 -> firstRows(index);
            case 2 ->
                new Query(fact.fill("SELECT t.tag, count(*), sum({INT})", 1) + where + " GROUP BY 1", false, true);
            case 3 ->
                new Query(
                        "SELECT r.name, t.seq FROM dims r JOIN (SELECT *" + where + ") t ON t.i = r.k OR t.s = r.name",
                        false,
                        false);
            case 4 -> {
                String column = fact.fill("{u|m|seq|ts|w}", 0);
                String few = "facts o WHERE o.shard = 0 AND o.id IN (%d, %d)"
                        .formatted(random.nextInt(300), random.nextInt(300));
                String sql = random.nextBoolean()
                        ? "SELECT o.id, t.seq FROM (SELECT * FROM " + few + ") o {|LEFT }JOIN facts t ON t.# = o.#"
                        : "SELECT t.seq FROM facts t WHERE t.# IN (SELECT o.# FROM " + few + ")";
                yield new Query(fact.fill(sql, 0).replace("#", column), false, false);
            }
            default -> new Query("SELECT *" + where, false, false);
        };
    }

    /** It selects only what it orders by, so ties do not matter. */
    private Query firstRows(List<String> index) {
        int fixed = random.nextInt(index.size());
        List<String> order = index.subList(fixed, random.nextInt(fixed, index.size()) + 1);
        Row row = rows.get();
        List<String> tests = equalities(index.subList(0, fixed), row);
        tests.add(fact.pick(List.of(
                "TRUE", "TRUE", fact.fill("{BOOLEAN}", 1), bound(order.getFirst(), fact.fill("{<|<=|>|>=}", 0), row))));
        String direction = fact.fill("{| DESC}{|| NULLS FIRST| NULLS LAST}", 0);
        return new Query(
                "SELECT " + order.stream().map(column -> "t." + column).collect(Collectors.joining(", "))
                        + " FROM facts t WHERE " + String.join(" AND ", tests) + " ORDER BY "
                        + order.stream()
                                .map(column -> "t." + column + direction)
                                .collect(Collectors.joining(", "))
                        + fact.fill(" LIMIT {1|5|10}{|| OFFSET 3}", 0),
                true,
                true);
    }

    /** It changes indexed columns, perhaps those by which it finds its rows. */
    String change() {
        // Without the last term, a common value would soon empty the table.
        String where = " WHERE " + condition(fact.pick(INDEXES)) + " AND t.id % 3 <> " + random.nextInt(3);
        String assignment =
                "{m = t.m + 0.01|seq = t.seq + 1, s = t.tag|u = t.s, d = NULL|i = 3, b = NOT t.b|big = t.edge}";
        return random.nextInt(4) == 0
                ? "DELETE FROM facts AS t" + where + " AND t.b"
                : "UPDATE facts AS t SET " + fact.fill(assignment, 0) + where;
    }

    private String condition(List<String> index) {
        Row row = rows.get();
        int last = random.nextInt(4) == 0 ? 0 : index.size() - 1;
        List<String> tests = equalities(index.subList(0, last), row);
        tests.add(narrow(index.get(last), row, last > 0));
        if (random.nextInt(4) == 0) {
            tests.add(fact.fill("{BOOLEAN}", 1));
        }
        Collections.shuffle(tests, random);
        return String.join(" AND ", tests);
    }

    private List<String> equalities(List<String> columns, Row row) {
        return columns.stream().map(column -> bound(column, "=", row)).collect(Collectors.toCollection(ArrayList::new));
    }

    private String narrow(String column, Row row, boolean mayBeOpen) {
        Object value = row.get(column);
        int form = value == null ? 0 : random.nextInt(mayBeOpen ? 4 : 3);
        if (form == 0) {
            return bound(column, "=", row);
        } else if (form == 1) {
            return "t.%s IN (%s, %s, %2$s)"
                    .formatted(column, literal(value), literal(rows.get().get(column)));
        } else if (form == 3) {
            return bound(column, fact.fill("{<|<=|>|>=|<>}", 0), row);
        } else if (value instanceof String text) {
            int kept = Math.min(text.codePointCount(0, text.length()), 4 + random.nextInt(3));
            return "t." + column + " LIKE " + literal(text.substring(0, text.offsetByCodePoints(0, kept)) + "%");
        }
        // The upper bound is often a value that the column's type cannot hold.
        Object upper = switch (value) {
            case Double _, Float _ -> ((Number) value).doubleValue() + 0.3;
            case Number number -> new BigDecimal(number.toString()).add(new BigDecimal(fact.fill("{0|0.105|3.5}", 0)));
            case LocalDate day -> day.atTime(0, random.nextInt(2));
            case LocalDateTime time -> time.plusHours(1);
            default -> value;
        };
        return bound(column, fact.fill("{>|>=|>=}", 0), row) + " AND t." + column + fact.fill(" {<|<=} ", 0)
                + literal(upper);
    }

    private static String bound(String column, String operator, Row row) {
        Object value = row.get(column);
        return "t." + column + (value == null ? " IS NULL" : " " + operator + " " + literal(value));
    }

    private static String literal(Object value) {
        return switch (value) {
            case null -> "NULL";
            case String text -> "'" + text.replace("'", "''") + "'";
            case Double _, Float _ -> "CAST('" + value + "' AS DOUBLE)";
            case BigDecimal number -> "(" + number.toPlainString() + ")";
            case LocalDate day -> "DATE '" + day + "'";
            case LocalDateTime time ->
                "TIMESTAMP '" + DateTimeFormatter.ISO_DATE_TIME.format(time).replace('T', ' ') + "'";
            default -> "(" + value + ")";
        };
    }
}
