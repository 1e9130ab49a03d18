package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Options;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SessionTest extends SqlFixture {
    private static final Cancellation NEVER = Cancellation.withoutTimeout();

    @Test
    void aTransactionSeesItsOwnWritesAndNobodyElseDoes() {
        run("BEGIN");
        run("TRUNCATE t");
        run("INSERT INTO t (id) VALUES (1)");
        gives("1", "SELECT count(*) FROM t");
        assertEquals(List.of("5"), lines(new Session(store), "SELECT count(*) FROM t"));
        fails(SqlState.IN_TRANSACTION, "DROP TABLE u");
        run("ROLLBACK");
        gives("5", "SELECT count(*) FROM t");
        run("START TRANSACTION");
        run("DELETE FROM t WHERE id > 1");
        run("COMMIT");
        assertEquals(List.of("1"), lines(new Session(store), "SELECT count(*) FROM t"));
    }

    @Test
    void aConflictEndsTheTransaction() {
        session.setAutoCommit(false);
        run("UPDATE t SET x = x + 1 WHERE id = 1");
        lines(new Session(store), "UPDATE t SET x = 0 WHERE id = 1");
        fails(SqlState.CONFLICT, "COMMIT");
        assertFalse(session.inTransaction());
        gives("0", "SELECT x FROM t WHERE id = 1");
    }

    @Test
    void concurrentStatementsLoseNoUpdate() {
        IntStream.range(0, 200)
                .parallel()
                .forEach(_ -> lines(new Session(store), "UPDATE t SET x = x + 1 WHERE id = 1"));
        gives("210", "SELECT x FROM t WHERE id = 1");
    }

    @Test
    void aBatchIsAllOrNothingAndRunsInOrder() {
        session.setAutoCommit(false);
        Prepared divide = session.prepare("UPDATE t SET x = x / ? WHERE g = 1");
        assertThrows(StatementException.class, () -> divide.executeBatch(List.of(List.of(2), List.of(0)), NEVER));
        assertArrayEquals(new long[] {2, 2}, divide.executeBatch(List.of(List.of(2), List.of(5)), NEVER));
        Prepared insert = session.prepare("INSERT INTO t (id, g, x) VALUES (?, 1, 0)");
        assertThrows(StatementException.class, () -> insert.executeBatch(List.of(List.of(8), List.of(8)), NEVER));
        assertArrayEquals(new long[] {1, 1}, insert.executeBatch(List.of(List.of(8), List.of(9)), NEVER));
        session.commit();
        gives("1 2 0 0", "SELECT x FROM t WHERE g = 1 ORDER BY id");
    }

    @Test
    void aPreparedStatementFollowsItsTable() {
        Prepared all = session.prepare("SELECT * FROM u");
        store.dropColumn("u", "name");
        try (Result result = all.execute(List.of(), NEVER)) {
            assertEquals(2, result.columns().size());
        }
    }

    @Test
    void aResultKeepsItsSnapshot() {
        try (Result result = session.execute("SELECT id FROM t ORDER BY id")) {
            run("DELETE FROM t");
            assertTrue(result.next());
            assertEquals(1L, result.get(0));
        }
    }

    @Test
    void endlessWorkStopsAtItsTimeOut() {
        for (String sql : List.of(
                "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT count(*) FROM r",
                "SELECT mode(i) FROM generate_series(1, 1000000000000) z(i) WHERE i < 0")) {
            Prepared endless = session.prepare(sql);
            StatementException stop = assertThrows(
                    StatementException.class,
                    () -> endless.execute(List.of(), new Cancellation(Duration.ofMillis(30)))
                            .next());
            assertEquals(SqlState.CANCELLED, stop.state());
        }
    }

    @Test
    void whatIsReadOnlyStillReads() {
        session.setReadOnly(true);
        fails(SqlState.READ_ONLY, "DELETE FROM t");
        fails(SqlState.READ_ONLY, "DROP TABLE t");
        close();
        store = Basalt.open(directory, Options.defaults().withReadOnly(true));
        session = new Session(store);
        session.setAutoCommit(false);
        gives("5", "SELECT count(*) FROM t");
        fails(SqlState.READ_ONLY, "DELETE FROM t");
    }
}
