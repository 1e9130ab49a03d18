package dev.basalt.sql.jdbc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.basalt.Basalt;
import dev.basalt.model.StoreLockedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class ConnectionTest extends Connected {
    private static final String COUNT = "SELECT count(*) FROM accounts";

    @Test
    void everySpellingOfAPathSharesOneStoreUntilTheLastClose() throws Exception {
        Path link = Files.createSymbolicLink(temp.resolve("link"), temp.resolve("db"));
        try (Connection other = DriverManager.getConnection("jdbc:basalt:" + link + "/../db/.?durability=buffered")) {
            fill(connection, 3);
            connection.close();
            connection.close();
            assertEquals(3, number(other, COUNT));
            assertThrows(StoreLockedException.class, () -> Basalt.open(link));
        }
        try (Basalt db = Basalt.open(link)) {
            assertEquals(List.of("accounts"), db.tables());
            fails("08001", () -> DriverManager.getConnection(url()));
        }
    }

    @Test
    void aBadAddressIsRefusedAndCreatesNothing() {
        Path absent = temp.resolve("absent");
        for (String properties :
                List.of("readOnly=true", "readOnly=yes", "durable=sync", "memoryLimit=0", "durability")) {
            fails("08001", () -> DriverManager.getConnection("jdbc:basalt:" + absent + "?" + properties));
        }
        fails("08001", () -> DriverManager.getConnection("jdbc:basalt:"));
        assertFalse(Files.exists(absent));
    }

    @Test
    void aConnectionNeverGetsLessDurabilityThanItAskedFor() {
        fails("08001", () -> DriverManager.getConnection("jdbc:basalt:" + temp.resolve("db")));
    }

    @Test
    void aReadOnlyConnectionFollowsAWriterThatConnectsLater() throws SQLException {
        connection.close();
        try (Connection reader = DriverManager.getConnection(url() + "&readOnly=true");
                PreparedStatement count = reader.prepareStatement("SELECT count(*) AS n FROM accounts")) {
            assertEquals(List.of("0"), lines(count.executeQuery(), "n"));
            connection = DriverManager.getConnection(url());
            fill(connection, 2);
            assertEquals(List.of("2"), lines(count.executeQuery(), "n"));
            reader.setReadOnly(false);
            fails("25006", () -> run(reader, "DELETE FROM accounts"));
        }
    }

    @Test
    void aReadOnlyConnectionFollowsAWriterOutsideTheDriver() throws Exception {
        connection.close();
        try (Basalt db = Basalt.open(temp.resolve("db"));
                Connection writer = new BasaltDataSource(db).getConnection();
                Connection reader = DriverManager.getConnection(url() + "&readOnly=true")) {
            fill(writer, 2);
            Thread.sleep(1050);
            assertEquals(2, number(reader, COUNT));
        }
    }

    @Test
    void aTagIsReadAsItWasBesideAWriter() throws SQLException {
        fill(connection, 3);
        connection.close();
        try (Basalt store = Basalt.open(temp.resolve("db"))) {
            store.createTag("three");
            store.dropTable("accounts");
            try (Connection then = DriverManager.getConnection(url() + "&asOf=three")) {
                assertEquals(300, number(then, "SELECT sum(balance) FROM accounts"));
                fails("25006", () -> run(then, "DELETE FROM accounts"));
            }
            fails("08001", () -> DriverManager.getConnection(url() + "&asOf=four"));
        }
    }

    @Test
    void commitPublishesAndRollbackAndCloseDiscard() throws SQLException {
        try (Connection writer = DriverManager.getConnection(url())) {
            fails("25P01", writer::commit);
            writer.setAutoCommit(false);
            fill(writer, 2);
            assertEquals(2, number(writer, COUNT));
            assertEquals(0, number(connection, COUNT));
            writer.commit();
            run(writer, "DELETE FROM accounts WHERE id = 0");
            writer.rollback();
            run(writer, "DELETE FROM accounts WHERE id = 1");
        }
        assertEquals(2, number(connection, COUNT));
    }

    @Test
    void aConflictAsksForARetry() throws SQLException {
        fill(connection, 1);
        try (Connection slow = DriverManager.getConnection(url())) {
            slow.setAutoCommit(false);
            run(slow, "UPDATE accounts SET balance = balance + 1 WHERE id = 0");
            run(connection, "UPDATE accounts SET balance = balance + 10 WHERE id = 0");
            assertInstanceOf(SQLTransactionRollbackException.class, fails("40001", slow::commit));
            assertEquals(110, number(slow, "SELECT balance FROM accounts"));
        }
    }

    @Test
    void endingATransactionClosesOnlyItsOwnResults() throws SQLException {
        fill(connection, 3000);
        ResultSet before = firstRow(connection, "SELECT id FROM accounts");
        connection.setAutoCommit(false);
        ResultSet within = firstRow(connection, "SELECT id FROM accounts");
        run(connection, "DELETE FROM accounts");
        connection.commit();
        fails("24000", within::next);
        assertEquals(2999, lines(before, "id").size());
    }

    @Test
    void closingReleasesSnapshotsAndLeavesTheCallersStoreOpen() throws SQLException {
        fill(connection, 5000);
        connection.close();
        Connection late;
        try (Basalt db = Basalt.open(temp.resolve("db"))) {
            Connection borrowed = new BasaltDataSource(db).getConnection();
            ResultSet rows = firstRow(borrowed, "SELECT * FROM accounts");
            borrowed.setAutoCommit(false);
            run(borrowed, "DELETE FROM accounts WHERE id = 1");
            assertNotEquals(0, db.stats().snapshots().open());
            borrowed.close();
            assertEquals(0, db.stats().snapshots().open());
            fails("08003", rows::next);
            late = new BasaltDataSource(db).getConnection();
            assertTrue(late.isValid(0));
        }
        assertFalse(late.isValid(0));
        fails("08003", () -> number(late, COUNT));
    }

    @Test
    void transfersThroughAPoolLoseNothing() throws Exception {
        fill(connection, 4);
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl(url());
        config.setMaximumPoolSize(3);
        config.setAutoCommit(false);
        try (HikariDataSource pool = new HikariDataSource(config);
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Callable<Boolean> transfer = () -> {
                while (!tryTransfer(pool)) {
                    Thread.sleep(1);
                }
                return true;
            };
            for (Future<Boolean> done : threads.invokeAll(Collections.nCopies(80, transfer))) {
                assertTrue(done.get());
            }
        }
        assertEquals(
                List.of("20", "180", "100", "100"),
                lines(connection.createStatement().executeQuery("SELECT * FROM accounts ORDER BY id"), "balance"));
    }

    private static boolean tryTransfer(DataSource pool) throws SQLException {
        try (Connection pooled = pool.getConnection()) {
            long left = number(pooled, "SELECT balance FROM accounts WHERE id = 0") - 1;
            run(pooled, "UPDATE accounts SET balance = " + left + " WHERE id = 0");
            run(pooled, "UPDATE accounts SET balance = balance + 1 WHERE id = 1");
            pooled.commit();
            return true;
        } catch (SQLTransactionRollbackException conflict) {
            return false;
        }
    }
}
