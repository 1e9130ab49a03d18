package dev.basalt.sql;

import dev.basalt.core.testing.RandomDocuments;
import dev.basalt.model.JsonPath;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random queries on the fields of {@link RandomDocuments}, each in Basalt's words and in DuckDB's. */
final class FieldQueries {
    /** DuckDB's table has the document twice: in {@code spelled}, its numbers are strings. */
    record Pair(Query query, String duckSql) {}

    /** In each form, @ stands for the document and # for the path. */
    private record Field(String sort, List<String> forms, String duck) {}

    private static final String SCALAR =
            "CASE WHEN json_type(spelled, #) NOT IN ('OBJECT', 'ARRAY') THEN json_extract_string(spelled, #) END";
    private static final String WHOLE =
            "CASE WHEN regexp_full_match(" + SCALAR + ", '\\s*[+-]?[0-9]+\\s*') THEN " + SCALAR + " END";
    private static final String REAL = "nullif(TRY_CAST(" + SCALAR + " AS DOUBLE), CAST('inf' AS DOUBLE))";
    private static final String ABSENT = "(plain IS NOT NULL AND json_type(plain, #) IS NULL)";
    private static final List<Field> FIELDS = List.of(
            new Field("TEXT", List.of("json_value(@, #)", "json_value(json_query(@, #), '$')"), SCALAR),
            new Field(
                    "TEXT",
                    List.of("json_typeof(json_query(@, #))"),
                    "lower(regexp_replace(replace(json_type(plain, #), 'VARCHAR', 'string'), 'U?BIGINT|DOUBLE', 'number'))"),
            new Field(
                    "LONG",
                    List.of("json_value(@, # RETURNING BIGINT)", "TRY_CAST(ARROWS AS BIGINT)"),
                    "TRY_CAST(" + WHOLE + " AS BIGINT)"),
            new Field("LONG", List.of("json_value(@, # RETURNING INTEGER)"), "TRY_CAST(" + WHOLE + " AS INTEGER)"),
            new Field(
                    "LONG",
                    List.of("json_value(@, # RETURNING BIGINT DEFAULT -1 ON EMPTY DEFAULT -2 ON ERROR)"),
                    "CASE WHEN " + ABSENT + " THEN -1 WHEN present IS NULL OR json_type(plain, #) = 'NULL' THEN NULL"
                            + " ELSE coalesce(TRY_CAST(" + WHOLE + " AS BIGINT), -2) END"),
            new Field("DOUBLE", List.of("json_value(@, # RETURNING DOUBLE)", "TRY_CAST(ARROWS AS DOUBLE)"), REAL),
            new Field(
                    "BOOLEAN",
                    List.of("json_exists(@, #)"),
                    "CASE WHEN present IS NOT NULL THEN json_type(plain, #) IS NOT NULL END"),
            new Field("BOOLEAN", List.of("(ARROWS = 'Oslo')"), "(json_extract_string(spelled, #) = 'Oslo')"),
            new Field("BOOLEAN", List.of("(ARROWS IS NULL)"), "(json_extract_string(spelled, #) IS NULL)"),
            new Field("BOOLEAN", List.of("(@ IS JSON)"), "CASE WHEN present IS NOT NULL THEN plain IS NOT NULL END"));

    private static final List<String> CONDITIONS = List.of(
            "<TEXT> {=|<>|<|>=} '{Oslo|Zürich|12|true|number|order 5|}'",
            "<TEXT> {IN|NOT IN} ('Bergen', '1.50', '東京😀', 'string')",
            "<TEXT> LIKE '{order 1%|%o%|_}'",
            "<LONG> {=|<>|<|>=} {-1|0|1|12|50000|9007199254740993}",
            "<DOUBLE> {=|<>|<|>=} {0|0.1|1.5|12.25|-30}",
            "<DOUBLE> BETWEEN 1 AND 20",
            "<ANY> IS {NULL|NOT NULL}",
            "<DOUBLE> < <DOUBLE>",
            "{|NOT }<BOOLEAN>");
    private static final List<String> SHAPES = List.of(
            "SELECT key::text, <ANY>, <ANY> FROM docs WHERE COND {AND|OR} COND",
            "SELECT key::text, <ANY> FROM docs WHERE key LIKE 'k{00|01|023}%'",
            "SELECT count(*), count(<ANY>), min(<ANY>), max(<ANY>) FROM docs{| WHERE COND}",
            "SELECT <ANY>, count(*), sum(<LONG>), count(DISTINCT <ANY>) FROM docs{| WHERE COND} GROUP BY 1",
            "SELECT a, max(b) FROM (SELECT <TEXT> AS a, <DOUBLE> AS b FROM docs WHERE COND) d GROUP BY a",
            "SELECT * FROM (SELECT key::text AS k, <ANY> AS a FROM docs ORDER BY a {ASC|DESC}, k LIMIT 20) d",
            "SELECT n, count(*) FROM docs JOIN (VALUES (0), (1), (12)) v (n) ON <LONG> = n GROUP BY n");
    private static final Pattern HOLE = Pattern.compile("<([A-Z]+)>");

    private final Random random;
    private final RandomExpressions choices;

    FieldQueries(Random random) {
        this.random = random;
        this.choices = new RandomExpressions(random, List.of(), List.of());
    }

    Pair next() {
        String shape = Pattern.compile("COND")
                .matcher(choices.fill(choices.pick(SHAPES), 0))
                .replaceAll(_ -> choices.fill(choices.pick(CONDITIONS), 0));
        Deque<String> forDuck = new ArrayDeque<>();
        String sql = HOLE.matcher(shape).replaceAll(hole -> {
            Field field = choices.pick(FIELDS.stream()
                    .filter(each -> hole.group(1).equals("ANY") || each.sort().equals(hole.group(1)))
                    .toList());
            String path = choices.pick(RandomDocuments.PATHS);
            forDuck.add(field.duck().replace("#", "'" + path + "'"));
            return Matcher.quoteReplacement(choices.pick(field.forms())
                    .replace("ARROWS", arrows(JsonPath.parse(path)))
                    .replace("@", "value")
                    .replace("#", "'" + path + "'"));
        });
        return new Pair(
                new Query(sql, false, true),
                HOLE.matcher(shape).replaceAll(_ -> Matcher.quoteReplacement(forDuck.remove())));
    }

    private String arrows(JsonPath path) {
        if (path.steps().isEmpty() || random.nextInt(4) == 0) {
            return "@ ->> #";
        }
        List<String> steps = path.steps().stream()
                .map(step -> switch (step) {
                    case JsonPath.Key key -> "'" + key.name() + "'";
                    case JsonPath.Index index -> String.valueOf(index.index());
                })
                .toList();
        return Stream.concat(Stream.of("@"), steps.stream().limit(steps.size() - 1L))
                        .collect(Collectors.joining(" -> "))
                + " ->> " + steps.getLast();
    }
}
