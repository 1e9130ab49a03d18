package dev.basalt.bench.suite;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What a service does over JDBC between its reports: small statements, batches and long results. Commits are synced. */
final class JdbcSuite {
    private static final int MOST_ROWS = 200_000;
    private static final int BATCH_ROWS = 1000;
    private static final int RANGE_ROWS = 20;
    private static final List<String> CITIES = List.of("Oslo", "Lima", "Accra", "Hanoi", "Perth");

    private final Trial trial;
    private final Connection connection;
    private int rows;

    private interface Step {
        void run(long step) throws SQLException;
    }

    private JdbcSuite(Trial trial, Connection connection) {
        this.trial = trial;
        this.connection = connection;
    }

    static void run(Trial trial) throws SQLException {
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:" + trial.side() + ":" + trial.directory().resolve("db"));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE orders (id BIGINT PRIMARY KEY, city TEXT, items INT, total DOUBLE)");
            JdbcSuite suite = new JdbcSuite(trial, connection);
            suite.insert();
            suite.read(statement);
            suite.update();
        }
    }

    private void insert() throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?, ?, ?, ?)")) {
            time("inserts, each committed", _ -> check(1, bindNextRow(insert).executeUpdate()));
            connection.setAutoCommit(false);
            int before = rows;
            long start = System.nanoTime();
            while (rows < MOST_ROWS && System.nanoTime() - start < 2 * trial.phaseNanos()) {
                for (int i = 0; i < BATCH_ROWS; i++) {
                    bindNextRow(insert).addBatch();
                }
                check(BATCH_ROWS, insert.executeBatch().length);
                connection.commit();
            }
            trial.record(
                    "inserts, 1,000 a batch",
                    Unit.PER_SECOND,
                    Target.NONE,
                    (rows - before) * 1e9 / (System.nanoTime() - start));
            connection.setAutoCommit(true);
        }
        // The sides go on with the same rows, however many each had time for.
        try (Statement rest = connection.createStatement()) {
            rest.execute("DELETE FROM orders WHERE id >= " + BATCH_ROWS);
            for (rows = BATCH_ROWS; rows < MOST_ROWS; rows *= 2) {
                rest.execute("INSERT INTO orders SELECT id + " + rows + ", city, items, total FROM orders");
            }
        }
    }

    private PreparedStatement bindNextRow(PreparedStatement insert) throws SQLException {
        insert.setLong(1, rows);
        insert.setString(2, CITIES.get(rows % CITIES.size()));
        insert.setInt(3, items(rows));
        insert.setDouble(4, items(rows++) * 2.5);
        return insert;
    }

    private void read(Statement statement) throws SQLException {
        String select = "SELECT id, city, items, total FROM orders";
        try (PreparedStatement point = connection.prepareStatement(select + " WHERE id = ?");
                PreparedStatement range = connection.prepareStatement(select + " WHERE id >= ? AND id < ?")) {
            time("row by key, prepared", step -> {
                point.setLong(1, key(step));
                check(1, drain(point.executeQuery()));
            });
            time("20 rows by key, prepared", step -> {
                range.setLong(1, key(step));
                range.setLong(2, key(step) + RANGE_ROWS);
                check(RANGE_ROWS, drain(range.executeQuery()));
            });
        }
        time(
                "row by key, as text",
                step -> check(1, drain(statement.executeQuery(select + " WHERE id = " + key(step)))));
        trial.timePasses(
                "rows of a long result",
                Target.NONE,
                rows,
                () -> unchecked(_ -> check(rows, drain(statement.executeQuery(select))), 0));
    }

    private void update() throws SQLException {
        try (PreparedStatement update =
                connection.prepareStatement("UPDATE orders SET total = total + 1 WHERE id = ?")) {
            time("updates by key, each committed", step -> {
                update.setLong(1, key(step));
                check(1, update.executeUpdate());
            });
        }
    }

    private static long drain(ResultSet result) throws SQLException {
        try (result) {
            long count = 0;
            for (; result.next(); count++) {
                long id = result.getLong(1);
                check(
                        CITIES.get((int) (id % CITIES.size())).length(),
                        result.getString(2).length());
                check(items(id), result.getInt(3));
                check(5L * items(id), (long) (2 * result.getDouble(4)));
            }
            return count;
        }
    }

    private static int items(long id) {
        return (int) (id % 8);
    }

    private long key(long step) {
        return Math.floorMod((step * 0x9E3779B97F4A7C15L) >>> 8, rows - RANGE_ROWS);
    }

    private static void check(long expected, long found) {
        if (expected != found) {
            throw new WrongAnswer("expected " + expected + ", and found " + found);
        }
    }

    private void time(String title, Step work) {
        trial.time(title, Target.NONE, step -> unchecked(work, step));
    }

    private static void unchecked(Step work, long step) {
        try {
            work.run(step);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
