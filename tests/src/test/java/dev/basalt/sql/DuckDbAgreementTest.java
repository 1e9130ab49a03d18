package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Harness;
import dev.basalt.sql.model.StatementException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded random statements give the same answers here as in DuckDB. */
class DuckDbAgreementTest {
    private static final int ROWS = Harness.scaled(6000, 140_000);
    private static final int QUERIES = Integer.getInteger("basalt.queries", Harness.scaled(60, 1000));
    private static final RandomQueries.Query EVERYTHING =
            new RandomQueries.Query("SELECT * FROM facts ORDER BY shard, id", true, false);

    private final List<String> failures = new ArrayList<>();
    private int answered;

    private void compare(Twins twins, RandomQueries.Query query) {
        try {
            List<List<Object>> expected = Answers.of(twins.duck, query.sql());
            answered += expected.isEmpty() ? 0 : 1;
            Answers.difference(query, expected, Answers.of(twins.session, query.sql()))
                    .ifPresent(difference -> failures.add(query.sql() + "\n    " + difference));
        } catch (SQLException | StatementException e) {
            failures.add(query.sql() + "\n    " + e);
        }
    }

    private void assertAllAgreed() {
        failures.sort(Comparator.comparingInt(String::length));
        assertEquals("", String.join("\n", failures), failures.size() + " differ with seed " + Harness.seed());
    }

    @ParameterizedTest
    @EnumSource
    void queriesAgree(Twins.Form form) throws SQLException {
        long seed = 31 * Harness.seed() + form.name().hashCode();
        try (Twins twins = new Twins(form, ROWS, seed)) {
            RandomQueries random = new RandomQueries(seed, twins.idsPerShard);
            compare(twins, EVERYTHING);
            Stream.generate(random::query).limit(QUERIES).forEach(query -> compare(twins, query));
        }
        assertAllAgreed();
        assertTrue(answered > QUERIES / 2, "most queries should give rows");
    }

    @Test
    void changesAgree() throws SQLException {
        try (Twins twins = new Twins(Twins.Form.MIXED, ROWS / 4, Harness.seed())) {
            RandomQueries random = new RandomQueries(Harness.seed(), twins.idsPerShard);
            for (int step = 1; step <= QUERIES && failures.isEmpty(); step++) {
                String change = random.change();
                try (Result result = assertDoesNotThrow(() -> twins.session.execute(change), change)) {
                    assertEquals(twins.inDuck(change), result.updateCount(), change);
                }
                compare(twins, random.query());
                if (step % 10 == 0) {
                    compare(twins, EVERYTHING);
                    twins.settle(step % 30 == 0 ? Twins.Form.STRIPES : Twins.Form.ROWS);
                }
            }
        }
        assertAllAgreed();
    }
}
