package dev.basalt.sql;

import static dev.basalt.scan.ColumnBatch.CAPACITY;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.RecordTable;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.sql.model.StatementException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrong answers that other columnar stores have given, asked of this one in SQL. */
class KnownFaultsTest extends EmptyStore {

    private void run(String sql, Object... parameters) {
        session.execute(sql, parameters).close();
    }

    private List<Object> column(String sql, Object... parameters) {
        return Answers.of(session, sql, parameters).stream().map(List::getFirst).toList();
    }

    private long count(String condition, Object... parameters) {
        return (Long)
                column("SELECT count(*) FROM t WHERE " + condition, parameters).getFirst();
    }

    /** In the memtable, in a file of rows, and in stripes. */
    private void inEachForm(Runnable check) {
        check.run();
        store.flush();
        check.run();
        store.cool();
        check.run();
    }

    /** Fills column {@code x} so that each list, repeated, has whole vectors and their statistics to itself. */
    private void fillVectors(String type, List<List<Object>> vectors) {
        run("CREATE TABLE t (id INTEGER PRIMARY KEY, x " + type + ")");
        RecordTable<Row> table = store.rows("t");
        int id = 0;
        for (List<Object> values : vectors) {
            for (int row = 0; row < values.size() * CAPACITY; row++) {
                table.put(table.schema().row(id++, values.get(row % values.size())));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"overwrite", "delete", "range delete", "expiry"})
    void aFilterNeverRevivesAnOlderRow(String change) {
        run("CREATE TABLE t (id INTEGER PRIMARY KEY, status TEXT)");
        run("INSERT INTO t VALUES (7, 'open')");
        store.cool();
        RecordTable<Row> table = store.rows("t");
        switch (change) {
            case "overwrite" -> run("UPDATE t SET status = 'done' WHERE id = 7");
            case "delete" -> run("DELETE FROM t WHERE id = 7");
            case "range delete" -> table.delete(KeyRange.between(table.key(5), table.key(9)));
            default -> table.put(table.schema().row(7, "done"), Duration.ofSeconds(1));
        }
        clock.advance(Duration.ofSeconds(2));
        inEachForm(() -> {
            assertEquals(List.of(), column("SELECT id FROM t WHERE status = 'open'"));
            assertEquals(List.of(change.equals("overwrite") ? 1L : 0L), column("SELECT count(*) FROM t"));
        });
    }

    @Test
    void statisticsDoNotHideNaN() {
        List<List<Object>> vectors =
                List.of(List.of(8.0, Double.NaN, 8.0), List.of(Double.NaN, 1.0), List.of(Double.NaN));
        fillVectors("DOUBLE", vectors);
        Map<String, Integer> passing = Map.of("=", 2, "<>", 4, "<", 1, "<=", 3, ">", 3, ">=", 5);
        inEachForm(() -> passing.forEach((operator, rows) -> {
            // A scan cannot prune by the second operand, which has to be worked out.
            for (String operand : List.of("x", "abs(x)")) {
                assertEquals((long) rows * CAPACITY, count(operand + operator + "8"), operand + operator);
                assertEquals((6L - rows) * CAPACITY, count("NOT (" + operand + operator + "8)"), operand + operator);
            }
        }));
    }

    @Test
    void cutOffBoundsAreNeverTakenForValues() {
        run("CREATE TABLE t (id INTEGER PRIMARY KEY, s TEXT, b BYTEA)");
        // Wherever a bound is cut, one of these has a character across the cut.
        List<String> texts = List.of(
                "é".repeat(100) + "a",
                "é".repeat(100) + "😀",
                "a" + "é".repeat(100) + "b",
                "a" + "é".repeat(100) + "c");
        byte[] ones = new byte[300];
        Arrays.fill(ones, (byte) 0xFF);
        for (int id = 0; id < texts.size(); id++) {
            run("INSERT INTO t VALUES (?, ?, ?)", id, texts.get(id), Arrays.copyOf(ones, 300 - id));
        }
        inEachForm(() -> {
            texts.forEach(text -> assertEquals(1, count("s = ?", text)));
            assertEquals(1, count("b = ?", (Object) ones));
            List<Object> bounds =
                    Answers.of(session, "SELECT min(s), max(s), max(b) FROM t").getFirst();
            assertEquals(List.of(texts.get(2), texts.get(1)), bounds.subList(0, 2));
            assertArrayEquals(ones, (byte[]) bounds.get(2));
        });
    }

    @Test
    void nullsNeverPassWithTheirVector() {
        fillVectors("INTEGER", List.of(Arrays.asList(5, null, 6), Collections.singletonList(null)));
        inEachForm(() -> {
            assertEquals(2 * CAPACITY, count("x > 0"));
            assertEquals(0, count("NOT (x > 0)"));
            assertEquals(2 * CAPACITY, count("x IS NULL"));
            assertEquals(0, count("x NOT IN (1, NULL)"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"TEXT", "INTEGER"})
    void aColumnThatIsAddedAgainStartsEmpty(String type) {
        run("CREATE TABLE t (id INTEGER PRIMARY KEY, note TEXT, kept TEXT)");
        run("INSERT INTO t VALUES (1, 'old', 'a'), (2, 'older', 'b')");
        store.cool();
        run("ALTER TABLE t DROP COLUMN note");
        run("ALTER TABLE t ADD COLUMN note " + type);
        run("ALTER TABLE t RENAME COLUMN kept TO renamed");
        run("INSERT INTO t (id, renamed) VALUES (0, 'c')");
        inEachForm(() -> {
            assertEquals(Arrays.asList(null, null, null), column("SELECT note FROM t"));
            assertEquals(0, count("note IS NOT NULL"));
            assertEquals(List.of("c", "a", "b"), column("SELECT renamed FROM t ORDER BY id"));
        });
    }

    @Test
    void timestampsAreFilteredInTheirOwnUnits() {
        run("CREATE TABLE t (id INTEGER PRIMARY KEY, millis TIMESTAMP(3), micros TIMESTAMP, nanos TIMESTAMP(9))");
        String instant = "TIMESTAMP '2024-05-06 07:08:09.123'";
        run("INSERT INTO t VALUES (1, %s, %1$s, %1$s)".formatted(instant));
        inEachForm(() -> {
            for (String column : List.of("millis", "micros", "nanos")) {
                assertEquals(1, count(column + " = " + instant));
                assertEquals(1, count(column + " < " + instant + " + INTERVAL '1 microsecond'"));
                assertEquals(0, count(column + " < " + instant));
                assertEquals(0, count(column + " >= TIMESTAMP '2024-05-06 07:08:09.123000001'"));
            }
            assertEquals(1, count("micros = nanos"));
        });
        assertThrows(
                StatementException.class,
                () -> run("INSERT INTO t (id, micros) VALUES (2, TIMESTAMP '2024-05-06 07:08:09.123000001')"));
        assertThrows(
                StatementException.class,
                () -> run("UPDATE t SET micros = ?", LocalDateTime.parse("2024-05-06T07:08:09.123000001")));
    }

    @Test
    void timesDoNotDependOnTheZoneOfTheJvm() {
        run("CREATE TABLE t (id INTEGER PRIMARY KEY, plain TIMESTAMP, zoned TIMESTAMPTZ)");
        // The second time does not exist in New York.
        List<String> times = List.of("1969-12-31 20:00:00.25", "2024-03-10 02:30:00");
        List<LocalDateTime> parsed = times.stream()
                .map(time -> LocalDateTime.parse(time.replace(' ', 'T')))
                .toList();
        TimeZone usual = TimeZone.getDefault();
        try {
            TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of("America/New_York")));
            times.forEach(time -> run("INSERT INTO t VALUES (%d, TIMESTAMP '%s', TIMESTAMPTZ '%2$s+00')"
                    .formatted(times.indexOf(time), time)));
            TimeZone.setDefault(TimeZone.getTimeZone(ZoneId.of("Asia/Kathmandu")));
            inEachForm(() -> {
                assertEquals(parsed, column("SELECT plain FROM t ORDER BY id"));
                assertEquals(
                        parsed.stream()
                                .map(time -> time.toInstant(ZoneOffset.UTC))
                                .toList(),
                        column("SELECT zoned FROM t ORDER BY id"));
                assertEquals(times, column("SELECT CAST(plain AS TEXT) FROM t ORDER BY id"));
                assertEquals(2, count("plain = zoned"));
            });
        } finally {
            TimeZone.setDefault(usual);
        }
    }

    @Test
    void negativeWideDecimalsSortBelowPositiveOnes() {
        List<Object> values = Stream.of("-700.25", "-0.01", "0.00", "700.25")
                .<Object>map(BigDecimal::new)
                .toList();
        fillVectors("DECIMAL(30,2)", List.of(values.subList(0, 1), values.subList(1, 3), values.subList(3, 4)));
        inEachForm(() -> {
            assertEquals(2 * CAPACITY, count("x < 0"));
            assertEquals(
                    List.of(List.of(values.getFirst(), values.getLast())),
                    Answers.of(session, "SELECT min(x), max(x) FROM t"));
        });
    }
}
