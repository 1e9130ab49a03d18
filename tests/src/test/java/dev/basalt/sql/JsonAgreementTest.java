package dev.basalt.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Harness;
import dev.basalt.RecordTable;
import dev.basalt.core.testing.RandomDocuments;
import dev.basalt.model.Row;
import dev.basalt.sql.model.StatementException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Queries on the fields of documents give DuckDB's answers, and the same answers before and after cooling. */
class JsonAgreementTest extends EmptyStore {
    private static final int ROWS = Harness.scaled(3000, 80_000);
    private static final int QUERIES = Integer.getInteger("basalt.queries", Harness.scaled(60, 1000)) / 3;

    private final Random random = new Random(Harness.seed());
    /** A null is a null cell. */
    private final Map<String, byte[]> live = new TreeMap<>();

    private static String key(int number) {
        return "k%04d".formatted(number);
    }

    /** A byte table, or a typed one with a JSON column. */
    private void write(boolean typed, IntStream numbers, RandomDocuments documents) {
        numbers.mapToObj(JsonAgreementTest::key).forEach(key -> {
            int fate = random.nextInt(30);
            Duration lifetime = Duration.ofSeconds(fate == 0 ? 1 : 1000);
            if (typed) {
                String document = fate == 1 ? null : documents.document();
                RecordTable<Row> table = store.rows("docs");
                table.put(table.schema().row(key, document), lifetime);
                live.put(key, document == null ? null : document.getBytes(UTF_8));
            } else if (fate == 1) {
                store.table("docs").delete(key.getBytes(UTF_8));
                live.remove(key);
            } else {
                live.put(key, documents.value());
                store.table("docs").put(key.getBytes(UTF_8), live.get(key), lifetime);
            }
            if (fate == 0) {
                live.remove(key);
            }
        });
        clock.advance(Duration.ofSeconds(1));
    }

    private RandomDocuments fill(boolean typed, double oddShare) {
        if (typed) {
            session.execute("CREATE TABLE docs (key TEXT PRIMARY KEY, value JSON)")
                    .close();
        }
        RandomDocuments documents = new RandomDocuments(random, oddShare);
        write(typed, IntStream.range(0, ROWS), documents);
        return documents;
    }

    @ParameterizedTest
    @CsvSource({"false, 0.05", "true, 0.01"})
    void fieldQueriesAgreeWithDuckDb(boolean typed, double oddShare) throws SQLException {
        RandomDocuments documents = fill(typed, oddShare);
        try (Connection duck = Twins.openDuck()) {
            Agreement agreement = new Agreement(session, duck);
            FieldQueries queries = new FieldQueries(random);
            Runnable ask = () -> Stream.generate(queries::next)
                    .limit(QUERIES)
                    .forEach(pair -> agreement.check(pair.query(), pair.duckSql()));
            copyTo(duck);
            ask.run();
            store.cool();
            ask.run();
            write(typed, random.ints(ROWS / 20, 0, ROWS), documents);
            store.flush();
            write(typed, random.ints(ROWS / 20, 0, ROWS), documents);
            copyTo(duck);
            ask.run();
            agreement.assertHeld();
        }
    }

    private void copyTo(Connection duck) throws SQLException {
        Twins.run(duck, "CREATE OR REPLACE TABLE docs (key TEXT, present TEXT, plain TEXT, spelled TEXT)");
        Twins.append(
                duck,
                "docs",
                live.entrySet().stream()
                        .map(row -> row.getValue() == null
                                ? new Object[] {row.getKey(), null, null, null}
                                : new Object[] {
                                    row.getKey(),
                                    true,
                                    PlainJson.of(row.getValue(), false),
                                    PlainJson.of(row.getValue(), true)
                                })
                        .toList());
    }

    /** Also for what DuckDB cannot judge: the spelling of objects and arrays, and which casts fail. */
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.03})
    void coolingChangesNoField(double oddShare) {
        fill(false, oddShare);
        List<String> queries = RandomDocuments.PATHS.stream()
                .flatMap(path -> Stream.of(
                                "json_query(DOC, #), DOC ->> #, json_value(DOC, #), json_exists(DOC, #),"
                                        + " json_value(DOC, # RETURNING BIGINT), json_value(DOC, # RETURNING DOUBLE)",
                                "(DOC ->> #)::double")
                        .map(fields -> "SELECT " + fields.replace("#", "'" + path + "'") + " FROM docs ORDER BY key"))
                .toList();
        // A scan cannot give the fields of a document that has to be worked out.
        List<Object> parsed = queries.stream()
                .map(query -> outcome(query.replace("DOC", "substr(value, 1)")))
                .toList();
        store.cool();
        String plan =
                Answers.of(session, "EXPLAIN SELECT value ->> 'city' FROM docs").toString();
        assertTrue(plan.contains("Scan docs ($.city as text in value)"), plan);
        for (int i = 0; i < queries.size(); i++) {
            assertEquals(parsed.get(i), outcome(queries.get(i).replace("DOC", "value")), queries.get(i));
        }
    }

    private Object outcome(String sql) {
        try {
            return Answers.of(session, sql);
        } catch (StatementException e) {
            return e.reason();
        }
    }
}
