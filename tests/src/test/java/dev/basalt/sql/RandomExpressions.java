package dev.basalt.sql;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Expressions that mean the same to Basalt and to DuckDB, and that never fail. */
final class RandomExpressions {
    /** The kinds of value, each with its columns in the two tables. */
    enum Sort {
        INT("i i j shard seq", "k"),
        DECIMAL("m paid", "p"),
        DOUBLE("d f", "x"),
        /** Integers at the ends of their ranges, and decimals too long for a long. */
        EXTREME("big edge w", "k"),
        TEXT("s s u tag", "name"),
        BOOLEAN("b", ""),
        DATE("day", "since"),
        TIMESTAMP("ts", "");

        private final String facts;
        private final String dims;

        Sort(String facts, String dims) {
            this.facts = facts;
            this.dims = dims;
        }
    }

    private static final Pattern HOLE = Pattern.compile("\\{([^{}]*)}");
    /** A hole holds a sort's name for any expression of it, {@code =} and a name for a literal, or choices. */
    private static final Map<Sort, List<String>> FORMS = Map.of(
            Sort.INT,
            List.of(
                    "({INT} {+|-} {INT})",
                    "({INT} % 100 * {-3|0|1|7})",
                    "(({INT} % 50) * ({INT} % 50))",
                    "({INT} {/|%} {1|2|-3|7|10|16})",
                    "({INT} {/|%} nullif({INT}, 0))",
                    "(- {INT})",
                    "({INT} - {INT} % 7 * - 2 + 1)",
                    "{abs|sign}({INT})",
                    "length({TEXT})",
                    "strpos({TEXT}, {=TEXT})",
                    "extract({year|quarter|month|week|day|dow|isodow|doy} FROM {DATE})",
                    "extract({year|month|day|hour|minute} FROM {TIMESTAMP})",
                    "({DATE} - {DATE})",
                    "CAST({DECIMAL} AS INTEGER)",
                    "CAST({BOOLEAN} AS INTEGER)",
                    "CASE WHEN {BOOLEAN} THEN 1 ELSE 0 END",
                    "CASE {INT} % 3 WHEN 0 THEN {INT} WHEN 1 THEN {=INT} END"),
            Sort.DECIMAL,
            List.of(
                    "({DECIMAL} {+|-} {DECIMAL})",
                    "({DECIMAL} {+|-} {INT})",
                    "({DECIMAL} * {0.5|-1.25|3})",
                    "({INT} % 100 * 0.25)",
                    "({DECIMAL} % {3|0.7})",
                    "{abs|floor|ceil|round|trunc}({DECIMAL})",
                    "round({DECIMAL}, 1)",
                    "CAST(CAST({DECIMAL} AS VARCHAR) AS DECIMAL({12,1|16,4|24,2}))",
                    "CAST({DECIMAL} AS DECIMAL({12,1|16,3|24,2}))",
                    "coalesce({DECIMAL}, {INT})"),
            Sort.DOUBLE,
            List.of(
                    "({DOUBLE} {+|-} {DOUBLE})",
                    "(CAST({DOUBLE} AS DOUBLE) * {DOUBLE})",
                    "(CAST({DOUBLE} AS DOUBLE) {+|*} ({INT} % 100))",
                    "({DOUBLE} / {2|-4})",
                    "(- {DOUBLE})",
                    "{abs|floor|ceil}({DOUBLE})",
                    "CAST({INT} % 1000 AS DOUBLE)"),
            Sort.EXTREME,
            List.of(
                    "({EXTREME} % {2|1000|4294967296})",
                    "(CAST({EXTREME} AS DECIMAL(33,4)) {+|-} {INT})", "round({EXTREME})", "coalesce({EXTREME}, {INT})"),
            Sort.TEXT,
            List.of(
                    "({TEXT} || {TEXT})",
                    "({TEXT} || {INT} {+|%} 3 || 'x')",
                    "concat({TEXT}, '-', {INT})",
                    "{upper|lower|reverse|trim}({TEXT})",
                    "substring({TEXT} FROM {1|2|3} FOR {0|1|2})",
                    "{left|right}({TEXT}, {-1|0|1|2})",
                    "replace({TEXT}, {=TEXT}, {=TEXT})",
                    "{lpad|rpad}({TEXT}, {1|4}, 'é.')",
                    "split_part({TEXT}, '/', {1|2})",
                    "CAST({INT} AS VARCHAR)",
                    "CAST({DATE} AS VARCHAR)",
                    "CAST({TIMESTAMP} AS VARCHAR)"),
            Sort.BOOLEAN,
            List.of(
                    "({BOOLEAN} {AND|OR} {BOOLEAN})",
                    "(NOT {BOOLEAN})",
                    "({|NOT }{INT} + 1 {=|<} {INT}{| IS NULL| IS NOT TRUE} {AND|OR} {BOOLEAN} AND {BOOLEAN})",
                    "({TEXT} || 'b' {LIKE 'a%'|= 'ab'|IN ('ab', 'b')|BETWEEN 'a' AND 'b' OR FALSE|IS NULL})",
                    "({BOOLEAN} IS {TRUE|NOT TRUE|FALSE|NOT FALSE})",
                    "({TEXT} {LIKE|NOT LIKE|ILIKE} '{|%|_|a|a%|É|日}{|%|_|/1|😀}{%|%|b|%c}')",
                    "starts_with({TEXT}, {=TEXT})",
                    "({INT} {=|<|>=} {DECIMAL})",
                    "({INT} {<>|<=|>} {DOUBLE})",
                    "({EXTREME} {=|<|>} {INT})",
                    "({DATE} {=|<|>=} {TIMESTAMP})"),
            Sort.DATE,
            List.of("({DATE} {+|-} CAST({INT} % 400 AS INTEGER))", "CAST({TIMESTAMP} AS DATE)", "last_day({DATE})"),
            Sort.TIMESTAMP,
            List.of(
                    "date_trunc('{second|minute|hour|day|week|month|quarter|year}', {TIMESTAMP})",
                    "({TIMESTAMP} {+|-} INTERVAL '{1|11|100}' {SECOND|HOUR|DAY|MONTH|YEAR})",
                    "({DATE} + INTERVAL '{1|30}' {HOUR|MONTH})",
                    "CAST(CAST({TIMESTAMP} AS VARCHAR) AS TIMESTAMP)",
                    "CAST({DATE} AS TIMESTAMP)"));
    /** For every sort, which X stands for. */
    private static final List<String> CHOICES = List.of(
            "CASE WHEN {BOOLEAN} THEN {X} ELSE {X} END",
            "CASE WHEN {BOOLEAN} THEN {=X} WHEN {BOOLEAN} THEN {X} END",
            "coalesce({X}, {X})",
            "nullif({X}, {=X})");

    private static final List<String> TESTS = List.of(
            "({X} {=|<>|<|<=|>|>=} {=X})",
            "({X} {=|<>|<|<=|>|>=} {=X})",
            "({=X} {=|<|>=} {X})",
            "({X} {=|<>|<|<=|>|>=} {X})",
            "({X} {BETWEEN|NOT BETWEEN} {=X} AND {=X})",
            "({X} {IN|NOT IN} ({=X}, {=X}, {=X}{|||, NULL}))",
            "({X} IS {NULL|NOT NULL})",
            "({X} IS {DISTINCT|NOT DISTINCT} FROM {X})");

    private final Random random;
    private final List<String> facts;
    private final List<String> dims;

    /** Over the columns of the tables with these aliases. */
    RandomExpressions(Random random, List<String> facts, List<String> dims) {
        this.random = random;
        this.facts = facts;
        this.dims = dims;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Sort anySort() {
        return pick(List.of(Sort.values()));
    }

    /** Fills the holes of a template with expressions of up to a depth. */
    String fill(String template, int depth) {
        return HOLE.matcher(template).replaceAll(hole -> Matcher.quoteReplacement(content(hole.group(1), depth)));
    }

    private String content(String hole, int depth) {
        if (hole.contains("|")) {
            return pick(List.of(hole.split("\\|", -1)));
        }
        return hole.startsWith("=") ? literal(Sort.valueOf(hole.substring(1))) : of(Sort.valueOf(hole), depth);
    }

    String of(Sort sort, int depth) {
        if (sort == Sort.BOOLEAN && random.nextInt(8) > (depth > 0 ? 3 : 0)) {
            return fill(pick(TESTS).replace("X}", anySort() + "}"), depth - 1);
        } else if (depth <= 0 || random.nextInt(3) == 0) {
            return column(sort);
        } else if (random.nextInt(4) > 0) {
            return fill(pick(FORMS.get(sort)), depth - 1);
        }
        boolean extreme = sort != Sort.DOUBLE && random.nextInt(5) == 0;
        return fill((extreme ? "{greatest|least}({X}, {X})" : pick(CHOICES)).replace("X}", sort + "}"), depth - 1);
    }

    String column(Sort sort) {
        List<String> columns = Stream.concat(qualified(facts, sort.facts), qualified(dims, sort.dims))
                .toList();
        return columns.isEmpty() ? literal(sort) : pick(columns);
    }

    private static Stream<String> qualified(List<String> aliases, String columns) {
        return aliases.stream()
                .flatMap(alias -> Pattern.compile(" ")
                        .splitAsStream(columns)
                        .filter(name -> !name.isEmpty())
                        .map(name -> alias + "." + name));
    }

    String literal(Sort sort) {
        LocalDate day = Twins.FIRST_DAY.plusDays(random.nextInt(100));
        return switch (sort) {
            case INT -> "(" + random.nextInt(-5, 20) + ")";
            case DECIMAL -> "(" + BigDecimal.valueOf(random.nextInt(-300, 300), random.nextInt(1, 4)) + ")";
            case DOUBLE ->
                "CAST('" + (random.nextInt(3) == 0 ? pick(Twins.ODD_DOUBLES) : random.nextInt(-40, 40) / 4.0)
                        + "' AS DOUBLE)";
            case EXTREME -> "(" + pick(Twins.BIG) + ")";
            case TEXT -> "'" + pick(Twins.WORDS).replace("'", "''") + "'";
            case BOOLEAN -> String.valueOf(random.nextBoolean());
            case DATE -> "DATE '" + day + "'";
            case TIMESTAMP -> "TIMESTAMP '" + day + pick(List.of(" 00:00:00'", " 13:30:00.250001'"));
        };
    }
}
