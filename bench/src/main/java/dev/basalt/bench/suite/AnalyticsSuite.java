package dev.basalt.bench.suite;

import com.google.common.math.DoubleMath;
import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Durability;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.side.Side;
import dev.basalt.model.Row;
import dev.basalt.query.Query;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Aggregations of real flights: Basalt's stripes beside a table of DuckDB's own. */
final class AnalyticsSuite {
    /** Means may differ in their last digits. */
    private static final double TOLERANCE = 1e-9;
    /** Code that runs once a query needs more calls to be compiled than a short warm-up gives it. */
    private static final int WARM_UP_QUERIES = 50;

    private AnalyticsSuite() {}

    static void run(Trial trial) throws SQLException {
        Dataset data = Dataset.trips(trial.entries());
        if (trial.side() == Side.DUCKDB) {
            duckDb(trial, data);
        } else {
            basalt(trial, data);
        }
    }

    private static void basalt(Trial trial, Dataset data) {
        try (Basalt db = Basalt.open(trial.directory(), Options.defaults().withDurability(Durability.BUFFERED))) {
            RecordTable<Row> trips = db.table("trips", data.schema);
            data.forEachBatch(rows -> {
                Batch batch = new Batch();
                rows.forEach(row -> batch.put(trips, row));
                db.write(batch);
            });
            db.cool();
            db.awaitIdle();
            for (Question question : Question.values()) {
                time(trial, data, question, () -> question.ask(Query.from(trips)));
            }
        }
    }

    private static void duckDb(Trial trial, Dataset data) throws SQLException {
        try (Connection duck = DriverManager.getConnection(
                        "jdbc:duckdb:" + trial.directory().resolve("flights.duckdb"));
                Statement setUp = duck.createStatement()) {
            setUp.execute("SET threads = " + Runtime.getRuntime().availableProcessors());
            setUp.execute("CREATE TABLE trips AS " + Dataset.tripsQuery(data.rows));
            setUp.execute("CHECKPOINT");
            for (Question question : Question.values()) {
                try (PreparedStatement query = duck.prepareStatement(question.sql)) {
                    time(trial, data, question, () -> cells(query));
                }
            }
        }
    }

    private static List<@Nullable Object> cells(PreparedStatement query) {
        List<@Nullable Object> cells = new ArrayList<>();
        try (ResultSet rows = query.executeQuery()) {
            int columns = rows.getMetaData().getColumnCount();
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    cells.add(rows.getObject(column));
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return cells;
    }

    private static void time(Trial trial, Dataset data, Question question, Supplier<List<@Nullable Object>> ask) {
        List<@Nullable Object> expected =
                question.expected(IntStream.range(0, data.rows).mapToObj(row -> trip(data, row)));
        for (int i = 0; i < WARM_UP_QUERIES; i++) {
            var _ = ask.get();
        }
        trial.time(question.toString(), Target.of(2), _ -> {
            List<@Nullable Object> answer = ask.get();
            if (answer.size() != expected.size()
                    || !IntStream.range(0, answer.size()).allMatch(i -> same(answer.get(i), expected.get(i)))) {
                throw new WrongAnswer(question + " gave " + answer + ", not " + expected);
            }
        });
    }

    private static Question.Trip trip(Dataset data, int row) {
        return new Question.Trip(
                data.cell("delay", row, Integer.class),
                data.cell("distance", row, Integer.class),
                data.cell("origin", row, String.class),
                data.cell("destination", row, String.class));
    }

    private static boolean same(@Nullable Object actual, @Nullable Object expected) {
        return (actual instanceof Number left && expected instanceof Number right)
                ? DoubleMath.fuzzyEquals(left.doubleValue(), right.doubleValue(), TOLERANCE)
                : Objects.equals(actual, expected);
    }
}
