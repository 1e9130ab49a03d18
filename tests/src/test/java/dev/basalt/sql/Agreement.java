package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Harness;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Asks both engines, and keeps every query on which they differ. */
final class Agreement {
    private final Session session;
    private final Connection duck;
    private final List<String> failures = new ArrayList<>();
    private int asked;
    private int answered;

    Agreement(Session session, Connection duck) {
        this.session = session;
        this.duck = duck;
    }

    void check(Query query) {
        check(query, query.sql());
    }

    /** For a query that DuckDB must be asked in other words. */
    void check(Query query, String duckSql) {
        boolean parameterized = asked++ % 2 == 1;
        String sql = parameterized ? query.parameterized() : query.sql();
        Object[] parameters = parameterized ? query.parameters() : new Object[0];
        String named = sql + (parameters.length == 0 ? "" : " with " + Arrays.toString(parameters)) + "\n    ";
        try {
            List<List<Object>> expected = Answers.of(duck, duckSql);
            answered += expected.isEmpty() ? 0 : 1;
            List<List<Object>> actual = Answers.of(session, sql, parameters);
            if (Answers.difference(query, expected, actual).isPresent()) {
                Answers.difference(query, unoptimized(duckSql), actual)
                        .ifPresent(difference -> failures.add(named + difference));
            }
        } catch (SQLException | RuntimeException e) {
            failures.add(named + e);
        }
    }

    /** DuckDB's optimizer now and then changes an answer, so its plain plan has the last word. */
    private List<List<Object>> unoptimized(String sql) throws SQLException {
        Twins.run(duck, "PRAGMA disable_optimizer");
        try {
            return Answers.of(duck, sql);
        } finally {
            Twins.run(duck, "PRAGMA enable_optimizer");
        }
    }

    /** The shortest queries are listed first. */
    void assertHeld() {
        failures.sort(Comparator.comparingInt(String::length));
        assertEquals("", String.join("\n", failures), failures.size() + " differ with seed " + Harness.seed());
        assertTrue(answered > asked / 2, "most queries should give rows");
    }
}
