package dev.basalt.sql.jdbc;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.BatchUpdateException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class StatementTest extends Connected {
    private static final String ENDLESS =
            "SELECT max(a.id + b.id * c.id) FROM accounts a, accounts b, accounts c WHERE a.id + b.id <> c.id";

    @Test
    void aMistakeHasItsStateAndPosition() {
        SQLException failure = fails("42703", () -> run(connection, "SELECT id,\n  ownr FROM accounts"));
        assertInstanceOf(SQLSyntaxErrorException.class, failure);
        assertTrue(failure.getMessage().startsWith("line 2, column 3: "), failure.getMessage());
    }

    @Test
    void theWrongKindOfStatementIsRefusedBeforeItRuns() throws SQLException {
        fill(connection, 1);
        Statement statement = connection.createStatement();
        fails("24000", () -> statement.executeQuery("DELETE FROM accounts"));
        fails("24000", () -> statement.executeUpdate("SELECT 1"));
        assertEquals(1, number(connection, "SELECT count(*) FROM accounts"));
    }

    @Test
    void severalStatementsGiveTheirOutcomesInTurn() throws SQLException {
        Statement statement = connection.createStatement();
        assertFalse(statement.execute("INSERT INTO accounts VALUES (1, 'a;b', 2); SELECT owner FROM accounts;"));
        assertEquals(1, statement.getUpdateCount());
        assertTrue(statement.getMoreResults());
        assertEquals(List.of("a;b"), lines(statement.getResultSet(), "OWNER"));
        assertFalse(statement.getMoreResults());
        assertEquals(-1, statement.getUpdateCount());
    }

    @Test
    void parametersStayValuesAndMustAllBeSet() throws SQLException {
        PreparedStatement insert = connection.prepareStatement("INSERT INTO accounts VALUES (?, ?, ?)");
        insert.setLong(1, 7);
        insert.setString(2, "'); DROP TABLE accounts; --");
        fails("07001", insert::executeUpdate);
        fails("07009", () -> insert.setInt(4, 0));
        insert.setNull(3, Types.BIGINT);
        assertEquals(1, insert.executeUpdate());
        ResultSet row = firstRow(connection, "SELECT * FROM accounts");
        assertEquals("'); DROP TABLE accounts; --", row.getString(2));
        assertEquals(0, row.getLong(3));
        assertTrue(row.wasNull());
    }

    @Test
    void aPreparedBatchIsAllOrNothing() throws SQLException {
        PreparedStatement insert = connection.prepareStatement("INSERT INTO accounts (id) VALUES (?)");
        for (int id : new int[] {1, 2, 1}) {
            insert.setInt(1, id);
            insert.addBatch();
        }
        assertInstanceOf(BatchUpdateException.class, fails("23505", insert::executeBatch));
        assertEquals(0, insert.executeBatch().length);
        assertEquals(0, number(connection, "SELECT count(*) FROM accounts"));
    }

    @Test
    void aBatchOfTextsSaysHowFarItGot() throws SQLException {
        Statement statement = connection.createStatement();
        statement.addBatch("INSERT INTO accounts (id) VALUES (1), (2)");
        statement.addBatch("INSERT INTO accounts (id) VALUES (2)");
        statement.addBatch("DELETE FROM accounts");
        assertArrayEquals(
                new int[] {2},
                assertThrows(BatchUpdateException.class, statement::executeBatch)
                        .getUpdateCounts());
        assertEquals(2, number(connection, "SELECT count(*) FROM accounts"));
    }

    @Test
    void aResultShowsOneMomentAndStopsAtMaxRows() throws SQLException {
        fill(connection, 3000);
        Statement statement = connection.createStatement();
        statement.setMaxRows(2500);
        statement.closeOnCompletion();
        ResultSet rows = statement.executeQuery("SELECT id FROM accounts ORDER BY id");
        fails("24000", () -> rows.getLong(1));
        run(connection, "DELETE FROM accounts");
        for (int id = 0; id < 2500; id++) {
            assertTrue(rows.next());
            assertEquals(id, rows.getInt(1));
            assertEquals(id + 1, rows.getRow());
        }
        assertFalse(rows.next());
        assertTrue(rows.isAfterLast());
        fails("24000", () -> rows.getLong(1));
        rows.close();
        assertTrue(statement.isClosed());
    }

    @Test
    void aResultThatBrokeOffNeverLooksWhole() throws SQLException {
        fill(connection, 5000);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery("SELECT id FROM accounts");
        statement.cancel();
        fails("57014", () -> lines(rows, "id"));
        fails("57014", rows::next);
        assertTrue(statement.executeQuery("SELECT id FROM accounts").next());
    }

    @Test
    void aTimeOutStopsAQuery() throws SQLException {
        fill(connection, 5000);
        Statement statement = connection.createStatement();
        statement.setQueryTimeout(1);
        assertThrows(SQLTimeoutException.class, () -> statement.executeQuery(ENDLESS));
        assertEquals(5000, number(connection, "SELECT count(*) FROM accounts"));
    }

    @Test
    void anotherThreadStopsAQueryByCancelOrClose() throws Exception {
        fill(connection, 5000);
        Statement statement = connection.createStatement();
        try (ExecutorService thread = Executors.newSingleThreadExecutor()) {
            Future<?> cancelled = thread.submit(() -> fails("57014", () -> statement.executeQuery(ENDLESS)));
            while (!cancelled.isDone()) {
                Thread.sleep(50);
                statement.cancel();
            }
            cancelled.get();
            Future<?> closed =
                    thread.submit(() -> assertThrows(SQLException.class, () -> statement.executeQuery(ENDLESS)));
            Thread.sleep(100);
            connection.close();
            closed.get();
        }
    }

    @Test
    void aQueryPastItsMemoryLimitFailsAndTheStoreCarriesOn() throws SQLException {
        fill(connection, 2000);
        try (Connection small = DriverManager.getConnection(url() + "&memoryLimit=1m")) {
            fails(
                    "53200",
                    () -> number(small, "SELECT count(DISTINCT a.id * 2000 + b.id) FROM accounts a, accounts b"));
            run(small, "DELETE FROM accounts WHERE id > 0");
            assertEquals(1, number(small, "SELECT count(*) FROM accounts"));
        }
    }
}
