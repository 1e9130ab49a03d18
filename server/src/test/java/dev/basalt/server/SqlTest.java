package dev.basalt.server;

import static dev.basalt.server.Wire.assertError;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SqlTest {
    /** Ten billion pairs of rows, in little memory. */
    private static final String ENDLESS = "SELECT count(*) FROM kv a JOIN kv b ON a.value = b.value AND a.key <> b.key";

    @AutoClose
    private final Rig rig = Rig.limited(Rig.ANY_PORT, 64 << 20, Duration.ofMinutes(1), 5);

    private final Wire wire = rig.connect();

    SqlTest() throws IOException {}

    private String rows(String... statement) {
        String[] words = new String[statement.length + 1];
        words[0] = "SQL";
        System.arraycopy(statement, 0, words, 1, statement.length);
        Resp reply = wire.call(words);
        return (reply.items().isEmpty() ? reply : reply.item(5)).toString();
    }

    @Test
    void theKeyspaceIsReadAndWritten() {
        wire.write(Wire.encode("MSET", "a", "1", "\u00ff", "\u00fe")
                + Wire.encode("SQL", "SELECT key, value FROM kv WHERE key >= ?", "b"));
        assertEquals(
                "+OK | [columns, [key, value], types, [VARBINARY, VARBINARY], rows, [[\u00ff, \u00fe]]]", wire.read(2));
        wire.expect("+OK", "WATCH a");
        assertEquals(":1", rows("UPDATE kv SET value = ? WHERE key = ?", "41", "a"));
        wire.expect("+OK | *-1 | :42", "MULTI", "EXEC", "INCR a");
    }

    @Test
    void eachTypeHasItsFormInBothProtocols() {
        Schema.Builder builder = Schema.builder();
        ColumnType[] types = {
            ColumnType.LONG,
            ColumnType.BOOLEAN,
            ColumnType.INT,
            ColumnType.DOUBLE,
            ColumnType.FLOAT,
            ColumnType.decimal(20, 10),
            ColumnType.TEXT,
            ColumnType.JSON,
            ColumnType.DATE,
            ColumnType.TIMESTAMP,
            ColumnType.INSTANT,
            ColumnType.TEXT
        };
        for (int i = 0; i < types.length; i++) {
            builder.column("c" + i, types[i]);
        }
        Schema schema = builder.key("c0").build();
        rig.db
                .table("t", schema)
                .put(schema.row(
                        Long.MIN_VALUE,
                        true,
                        7,
                        Double.NEGATIVE_INFINITY,
                        0.1f,
                        new BigDecimal("1E-10"),
                        "é",
                        "[1]",
                        LocalDate.of(2030, 1, 31),
                        LocalDateTime.parse("2030-01-31T10:00"),
                        Instant.parse("2030-01-31T10:00:00.25Z"),
                        null));
        String alike = "0.0000000001, \u00c3\u00a9, [1], 2030-01-31, 2030-01-31T10:00:00, 2030-01-31T10:00:00.25Z, ";
        assertEquals("[[:-9223372036854775808, :1, :7, -inf, 0.1, " + alike + "$-1]]", rows("SELECT * FROM t"));
        wire.ask("HELLO 3");
        assertEquals('%', wire.call("SQL", "SELECT * FROM t").type());
        assertEquals("[[:-9223372036854775808, #t, :7, ,-inf, ,0.1, " + alike + "_]]", rows("SELECT * FROM t"));

        // What a reply gives, an argument takes.
        assertEquals(
                "[[:7]]",
                rows(
                        "SELECT c2 FROM t WHERE c0 = ? AND c1 = ? AND c3 = ? AND c4 = ? AND c5 = ? AND c6 = ? AND c8 = ? AND c9 = ? AND c10 = ?",
                        "-9223372036854775808",
                        "1",
                        "-inf",
                        "0.1",
                        "0.0000000001",
                        "\u00c3\u00a9",
                        "2030-01-31",
                        "2030-01-31T10:00:00",
                        "2030-01-31T10:00:00.25Z"));
    }

    @Test
    void argumentsStayText() {
        assertEquals(":0", rows("CREATE TABLE t (id BIGINT PRIMARY KEY, note VARCHAR)"));
        assertEquals(":2", rows("INSERT INTO t VALUES (?, ?), (2, NULLIF(?, ''))", "1", "'); DROP TABLE t; --", ""));
        assertEquals("[['); DROP TABLE t; --], [$-1]]", rows("SELECT note FROM t ORDER BY id"));
        assertError("argument 2 is not valid UTF-8", wire.call("SQL", "INSERT INTO t VALUES (?, ?)", "3", "\u00ff"));
        assertError("SQLSTATE 22", wire.call("SQL", "INSERT INTO t VALUES (?, ?)", "x", "y"));
        assertError("SQLSTATE 07001", wire.call("SQL", "INSERT INTO t VALUES (?, ?)", "3"));
    }

    @Test
    void aRefusalIsOneErrorAndTheConnectionGoesOn() {
        wire.ask("MSET a 1 b 2 c 3 d 4 e 5 f 6");
        assertError("more than 5 rows", wire.call("SQL", "SELECT key FROM kv"));
        assertEquals("[[b], [c], [d], [e], [f]]", rows("SELECT key FROM kv WHERE key > ? ORDER BY key LIMIT 5", "a"));
        assertError("SQLSTATE 42601", wire.call("SQL", "SELECT\n FROM"));
        assertError("commits by itself", wire.call("SQL", "BEGIN"));
        Resp nested = wire.call("SQL", "SELECT " + "(".repeat(20_000) + "1" + ")".repeat(20_000));
        assertError("SQLSTATE 54000", nested);
        assertEquals(0, rig.db.stats().snapshots().open());
    }

    private static void startEndless(Wire wire) {
        wire.ask("MSET"
                + IntStream.range(0, 100_000).mapToObj(i -> " " + i + " v").collect(Collectors.joining()));
        wire.write(Wire.encode("SQL", ENDLESS));
    }

    @Test
    void aStatementTimesOut() throws IOException {
        try (Rig brief = new Rig(Rig.ANY_PORT.withSqlTimeout(Duration.ofMillis(200)))) {
            Wire asker = brief.connect();
            startEndless(asker);
            assertError("time-out of 200 ms", asker.read());
            asker.expect("+PONG", "PING");
        }
    }

    @Test
    void aLongStatementHoldsUpNobodyAndEndsWithItsConnection() throws Exception {
        Wire asker = rig.connect();
        startEndless(asker);
        Rig.await("the statement", () -> rig.db.stats().snapshots().open() > 0);
        wire.expect(":1 | v | :100001", "INCR n", "GET 7", "DBSIZE");
        assertEquals("[[1]]", rows("SELECT value FROM kv WHERE key = ?", "n"));
        assertFalse(asker.hasInput());
        asker.socket.setSoLinger(true, 0);
        asker.close();
        Rig.await("its end", () -> Rig.info(wire, "cmdstat_sql") == 2);
        assertEquals(0, rig.db.stats().snapshots().open());
    }

    /** Each column's name, type and values. */
    private static String arrow(Resp reply) throws IOException {
        assertEquals('$', reply.type(), reply::toString);
        try (var memory = new RootAllocator();
                var reader = new ArrowStreamReader(new ByteArrayInputStream(Rig.bytes(reply.text())), memory)) {
            StringBuilder text =
                    new StringBuilder(reader.getVectorSchemaRoot().getSchema().toString());
            while (reader.loadNextBatch()) {
                text.append(reader.getVectorSchemaRoot().getFieldVectors());
            }
            return text.toString();
        }
    }

    @Test
    void aQueryComesAsArrowWithNoLimitOnItsRows() throws IOException {
        rows("CREATE TABLE t (id BIGINT PRIMARY KEY, note VARCHAR)");
        rows("INSERT INTO t VALUES (0, 'z'), (1, 'a'), (2, NULL), (3, ''), (4, 'd'), (5, 'e'), (6, 'f')");
        wire.expect("+OK", "TAG CREATE before");
        String query = "SELECT * FROM t WHERE id > ? ORDER BY id";
        String schema = "Schema<id: Int(64, true), note: Utf8>";
        String all = schema + "[[1, 2, 3, 4, 5, 6], [a, null, , d, e, f]]";
        assertEquals(all, arrow(wire.call("SQL", "ARROW", query, "0")));
        assertError("only a query", wire.call("SQL", "ARROW", "DELETE FROM t"));
        assertEquals(":7", rows("DELETE FROM t"));
        wire.ask("HELLO 3");
        assertEquals(schema, arrow(wire.call("SQL", "arrow", query, "0")));
        assertEquals(all, arrow(wire.call("ASOF", "before", "SQL", "ARROW", query, "0")));
    }

    @Test
    void anArrowReplyThatFailsIsOneError() {
        wire.call("SET", "k", "v".repeat(1 << 20));
        wire.ask(IntStream.range(0, 9).mapToObj(i -> "COPY k k" + i).toArray(String[]::new));
        assertError("OOM", wire.call("SQL", "ARROW", "SELECT a.value FROM kv a, kv b"));
        assertError("SQLSTATE 22012", wire.call("SQL", "ARROW", "SELECT 1 / (count(*) - 10) FROM kv"));
        wire.expect("-ERR syntax error | +PONG", "SQL ARROW", "PING");
    }
}
