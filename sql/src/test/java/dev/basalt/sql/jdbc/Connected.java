package dev.basalt.sql.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** A connection to a new store with an empty table of accounts. */
abstract class Connected {
    @TempDir
    Path temp;

    Connection connection;

    String url() {
        return "jdbc:basalt:" + temp.resolve("db") + "?durability=buffered";
    }

    @BeforeEach
    void connect() throws SQLException {
        connection = DriverManager.getConnection(url());
        run(connection, "CREATE TABLE accounts (id BIGINT PRIMARY KEY, owner TEXT, balance BIGINT)");
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    static void run(Connection on, String sql) throws SQLException {
        try (Statement statement = on.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Accounts 0 to {@code count - 1}, each with a balance of 100. */
    static void fill(Connection on, int count) throws SQLException {
        try (PreparedStatement insert = on.prepareStatement("INSERT INTO accounts VALUES (?, ?, 100)")) {
            for (int id = 0; id < count; id++) {
                insert.setInt(1, id);
                insert.setString(2, "owner " + id);
                insert.addBatch();
            }
            assertEquals(count, IntStream.of(insert.executeBatch()).sum());
        }
    }

    static long number(Connection on, String sql) throws SQLException {
        try (ResultSet rows = firstRow(on, sql)) {
            return rows.getLong(1);
        }
    }

    static ResultSet firstRow(Connection on, String sql) throws SQLException {
        ResultSet rows = on.createStatement().executeQuery(sql);
        assertTrue(rows.next());
        return rows;
    }

    /** The rest of the rows, each as these columns with spaces between them. */
    static List<String> lines(ResultSet rows, String... labels) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            List<String> cells = new ArrayList<>();
            for (String label : labels) {
                cells.add(rows.getString(label));
            }
            lines.add(String.join(" ", cells));
        }
        return lines;
    }

    static SQLException fails(String state, Executable work) {
        SQLException failure = assertThrows(SQLException.class, work);
        assertEquals(state, failure.getSQLState(), failure.getMessage());
        return failure;
    }
}
