package dev.basalt.bench.suite;

import static java.util.Objects.requireNonNull;

import com.google.common.math.Quantiles;
import dev.basalt.Basalt;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Side;
import dev.basalt.sql.jdbc.BasaltDataSource;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SQL text in and rows out, over JDBC: Basalt's stripes beside DuckDB's own tables. DuckDB referees the answers. */
final class SqlSuite {
    /** Code that runs once a query needs many calls to be compiled. */
    private static final int WARM_UP_PHASES = 4;

    private static final int LEAST_TIMINGS = 5;

    /** Each query is timed for this share of a phase. */
    private static final int PHASE_DIVISOR = 6;

    /** A query's turn in the warm-up, so that quick queries are not crowded out by slow ones. */
    private static final int TURN_DIVISOR = 30;

    private static final Target WHEN_OVERWRITTEN = Target.of(1.2);

    private final Trial trial;
    private final List<NamedQuery> queries;
    private final SqlTables tables;
    private final Map<String, List<@Nullable Object>> expected = new HashMap<>();
    private long spellings;

    /** What differs between the sides once the tables are loaded. */
    private interface Overwriter {
        void overwrite(double fromShare, double toShare);
    }

    private interface Figures {
        void measure(SqlSuite suite, Connection connection, Overwriter overwriter) throws SQLException;
    }

    private SqlSuite(Trial trial, String resource, List<RealTable> tables) throws IOException {
        this.trial = trial;
        this.queries = NamedQuery.read(resource);
        this.tables = new SqlTables(tables, trial.entries());
    }

    private static SqlSuite ofScans(Trial trial) throws IOException {
        return new SqlSuite(trial, "scans.sql", List.of(RealTable.TRIPS, RealTable.FLIGHTS));
    }

    /** The scan queries on clean stripes, and then under more and more overwritten rows. DuckDB stays clean. */
    static void scans(Trial trial) throws IOException, SQLException {
        ofScans(trial).run((suite, connection, overwriter) -> {
            double[] clean = suite.eachAndMean(connection, Target.NO_WORSE, Target.of(2));
            suite.record("mean, each text planned anew", Target.NONE, suite.timings(connection, true));
            double done = 0;
            for (String percent : List.of("0.1", "1", "10")) {
                double share = Double.parseDouble(percent) / 100;
                overwriter.overwrite(done, share);
                done = share;
                String title = percent + "% overwritten, ";
                suite.record(title + "first query", Target.NONE, suite.time(connection, suite.queries.getFirst()));
                suite.record(
                        title + "mean",
                        percent.equals("1") ? WHEN_OVERWRITTEN : Target.NONE,
                        trial.side() == Side.DUCKDB ? clean : suite.timings(connection, false));
            }
        });
    }

    /** The scan queries, in a JVM that lacks the Vector API. */
    static void plainScans(Trial trial) throws IOException, SQLException {
        ofScans(trial)
                .run((suite, connection, _) -> suite.record("mean", Target.NO_WORSE, suite.timings(connection, false)));
    }

    static void shapes(Trial trial) throws IOException, SQLException {
        new SqlSuite(trial, "shapes.sql", List.of(RealTable.values()))
                .run((suite, connection, _) -> suite.eachAndMean(connection, Target.NONE, Target.NONE));
    }

    private void run(Figures figures) throws SQLException {
        if (trial.side() == Side.DUCKDB) {
            try (Connection duck =
                    tables.inDuckDb(trial.directory().resolve("real.duckdb").toString())) {
                learnAnswers(duck);
                warmUp(duck);
                figures.measure(this, duck, (_, _) -> {});
            }
            return;
        }
        try (Connection referee = tables.inDuckDb("")) {
            learnAnswers(referee);
        }
        // Nothing cools by itself, so overwritten rows stay rows for as long as they are measured.
        Options options = Options.defaults().withDurability(Durability.BUFFERED).withColdAfter(Duration.ofHours(1));
        try (Basalt db = Basalt.open(trial.directory(), options)) {
            tables.inBasalt(db);
            try (Connection connection = new BasaltDataSource(db).getConnection()) {
                warmUp(connection);
                figures.measure(this, connection, (from, to) -> tables.overwrite(db, from, to));
            }
        }
    }

    private void learnAnswers(Connection duck) throws SQLException {
        for (NamedQuery query : queries) {
            expected.put(query.name(), query.ask(duck));
        }
    }

    private void warmUp(Connection connection) throws SQLException {
        long end = System.nanoTime() + WARM_UP_PHASES * trial.phaseNanos();
        while (System.nanoTime() - end < 0) {
            for (NamedQuery query : queries) {
                long turnEnd = System.nanoTime() + trial.phaseNanos() / TURN_DIVISOR;
                time(connection, query.respelt(spellings++));
                while (System.nanoTime() - turnEnd < 0) {
                    time(connection, query);
                }
            }
        }
    }

    private double[] eachAndMean(Connection connection, Target each, Target mean) throws SQLException {
        double[] millis = timings(connection, false);
        for (int i = 0; i < millis.length; i++) {
            record(queries.get(i).name(), each, millis[i]);
        }
        record("mean", mean, millis);
        return millis;
    }

    /** Records the geometric mean. */
    private void record(String title, Target target, double... millis) {
        double mean = Math.exp(Arrays.stream(millis).map(Math::log).average().orElseThrow());
        trial.record(title, Unit.MILLISECONDS, target, mean);
    }

    /** Each query's median, in milliseconds. */
    private double[] timings(Connection connection, boolean respelt) throws SQLException {
        double[] medians = new double[queries.size()];
        for (int i = 0; i < medians.length; i++) {
            List<Double> millis = new ArrayList<>();
            long end = System.nanoTime() + trial.phaseNanos() / PHASE_DIVISOR;
            while (millis.size() < LEAST_TIMINGS || System.nanoTime() - end < 0) {
                millis.add(time(connection, respelt ? queries.get(i).respelt(spellings++) : queries.get(i)));
            }
            medians[i] = Quantiles.median().compute(millis);
        }
        return medians;
    }

    private double time(Connection connection, NamedQuery query) throws SQLException {
        long start = System.nanoTime();
        List<@Nullable Object> answer = query.ask(connection);
        double millis = (System.nanoTime() - start) / 1e6;
        query.check(answer, requireNonNull(expected.get(query.name())));
        return millis;
    }
}
