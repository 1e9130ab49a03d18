package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Harness;
import dev.basalt.report.TableReport;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random statements give the same answers here as in DuckDB. {@code -Dbasalt.queries=N} asks more of them. */
class DuckDbAgreementTest {
    private static final int ROWS = 6000;
    /** Enough for full stripes, for several splits of a file, and for groups to be put aside as their key rises. */
    private static final int MANY_ROWS = 140_000;

    private static final int QUERIES = Integer.getInteger("basalt.queries", Harness.scaled(60, 2000));
    private static final Query EVERYTHING = new Query("SELECT * FROM facts ORDER BY shard, id", true, false);

    private static long seed(Twins.Form form) {
        return 31 * Harness.seed() + form.name().hashCode();
    }

    @ParameterizedTest
    @EnumSource
    void queriesAgree(Twins.Form form) throws SQLException {
        try (Twins twins = new Twins(form, ROWS, seed(form))) {
            TableReport layout = twins.store.inspect("facts");
            assertEquals(form == Twins.Form.MEMTABLE || form == Twins.Form.MIXED, layout.memtableKeys() > 0);
            assertEquals(form == Twins.Form.ROWS || form == Twins.Form.MIXED, entries(layout, false) > 0);
            assertEquals(form == Twins.Form.STRIPES || form == Twins.Form.MIXED, entries(layout, true) > 0);

            Agreement agreement = new Agreement(twins.session, twins.duck);
            agreement.check(EVERYTHING);
            RandomQueries random = new RandomQueries(seed(form), twins.idsPerShard);
            Stream.generate(random::query).limit(QUERIES).forEach(agreement::check);
            agreement.assertHeld();
        }
    }

    private static long entries(TableReport layout, boolean cold) {
        return layout.ranges().stream()
                .filter(range -> range.cold() == cold)
                .mapToLong(TableReport.Range::entries)
                .sum();
    }

    static Stream<Twins.Form> largeForms() {
        return Stream.of(Twins.Form.MIXED, Twins.Form.ROWS, Twins.Form.MEMTABLE).limit(Harness.scaled(1, 3));
    }

    @ParameterizedTest
    @MethodSource("largeForms")
    void queriesOfALargeTableAgree(Twins.Form form) throws SQLException {
        try (Twins twins = new Twins(form, MANY_ROWS, seed(form))) {
            Agreement agreement = new Agreement(twins.session, twins.duck);
            RandomQueries random = new RandomQueries(seed(form), twins.idsPerShard);
            Stream.generate(random::heavy).limit(QUERIES / 3).forEach(agreement::check);
            twins.settle(Twins.Form.STRIPES);
            assertTrue(entries(twins.store.inspect("facts"), true) > 1 << 16);
            Stream.generate(random::heavy).limit(QUERIES / 4).forEach(agreement::check);
            agreement.assertHeld();
        }
    }

    @Test
    void queriesThroughIndexesAgree() throws SQLException {
        try (Twins twins = new Twins(Twins.Form.MIXED, ROWS, Harness.seed(), IndexQueries.INDEXES)) {
            Agreement agreement = new Agreement(twins.session, twins.duck);
            IndexQueries random = new IndexQueries(Harness.seed(), twins::anyRowEverWritten);
            List<String> plans = new ArrayList<>();
            for (int i = 0; i < 2 * QUERIES; i++) {
                if (i == QUERIES) {
                    twins.settle(Twins.Form.STRIPES);
                }
                Query query = random.query();
                agreement.check(query);
                plans.add(Answers.of(twins.session, "EXPLAIN " + query.sql()).toString());
            }
            agreement.assertHeld();
            assertTrue(
                    plans.stream().filter(plan -> plan.contains("Index facts_")).count() > plans.size() / 4);
            for (String step : List.of("Walk index", "Walk back index", "Look up")) {
                assertTrue(plans.stream().anyMatch(plan -> plan.contains(step)), step);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void changesAgree(boolean indexed) throws SQLException {
        List<List<String>> indexes = indexed ? IndexQueries.INDEXES : List.of();
        try (Twins twins = new Twins(Twins.Form.MIXED, ROWS / 4, Harness.seed(), indexes)) {
            IndexQueries lookups = new IndexQueries(Harness.seed(), twins::anyRowEverWritten);
            Twins.run(twins.duck, "ALTER TABLE facts ADD PRIMARY KEY (shard, id)");
            Agreement agreement = new Agreement(twins.session, twins.duck);
            RandomQueries random = new RandomQueries(Harness.seed(), twins.idsPerShard);
            // Each step deletes more than it adds, so a long history would end with no rows.
            for (int step = 1; step <= Math.min(QUERIES * 2 / 3, 120); step++) {
                String change = indexed && step % 2 == 0 ? lookups.change() : random.change();
                try (Result result = assertDoesNotThrow(() -> twins.session.execute(change), change)) {
                    assertEquals(Twins.run(twins.duck, change), result.updateCount(), change);
                }
                // An UPDATE in DuckDB does not replace one zero with the other.
                agreement.check((indexed ? lookups.query() : random.query()).mergingZeros());
                if (step % 10 == 0) {
                    agreement.check(EVERYTHING.mergingZeros());
                    twins.settle(step % 30 == 0 ? Twins.Form.STRIPES : Twins.Form.ROWS);
                }
            }
            String copy = "CREATE TABLE copied AS SELECT * FROM facts WHERE b";
            twins.session.execute(copy).close();
            Twins.run(twins.duck, copy);
            agreement.check(new Query("SELECT * FROM copied", false, true));
            agreement.assertHeld();
        }
    }
}
