package dev.basalt.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Basalt;
import dev.basalt.model.Column;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.TypeNames;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ChangeTest extends SqlFixture {
    @Test
    void everyTypeCanBeDeclaredAndFilled() {
        run("""
                CREATE TABLE a (k INT8 PRIMARY KEY, b BOOL, i INTEGER NOT NULL, r REAL, d DOUBLE PRECISION, m NUMERIC(6,2),
                  n DECIMAL, s VARCHAR(9), y BYTEA, j JSON, e DATE, t TIMESTAMP(9), z TIMESTAMP WITH TIME ZONE)""");
        assertEquals(
                "[BIGINT, BOOLEAN, INTEGER, REAL, DOUBLE, DECIMAL(6,2), DECIMAL, VARCHAR, VARBINARY, JSON, DATE, TIMESTAMP(9), TIMESTAMPTZ]",
                session.schema("a").columns().stream()
                        .map(Column::type)
                        .map(TypeNames::declared)
                        .toList()
                        .toString());
        run("""
                INSERT INTO a VALUES (-9223372036854775808, TRUE, 1 + 1, 0.5, 1e3, 1.005, 0.123456789012345678901, 'it''s', 'y',
                  '{"a": 1}', DATE '2020-01-02', '2020-01-02 03:04:05.123456789', '2020-01-02 03:00+01')""");
        gives(
                "-9223372036854775808,true,2,0.5,1000.0,1.01,0.123456789012345678901,it's,y,{\"a\": 1},2020-01-02,"
                        + "2020-01-02T03:04:05.123456789,2020-01-02T02:00:00Z",
                "SELECT * FROM a");
    }

    @Test
    void aFailedStatementWritesNothing() {
        String before = rows("SELECT * FROM t ORDER BY id");
        for (boolean autoCommit : List.of(true, false)) {
            session.setAutoCommit(autoCommit);
            fails(SqlState.DUPLICATE_KEY, "INSERT INTO t (id) VALUES (9), (1)");
            fails(SqlState.DUPLICATE_KEY, "INSERT INTO t (id) VALUES (9), (9)");
            fails(SqlState.NULL_VIOLATION, "INSERT INTO t (id) VALUES (9), (NULL)");
            fails(SqlState.OUT_OF_RANGE, "INSERT INTO t (id, x) VALUES (9, 1), (10, ?)", 1L << 40);
            fails(SqlState.DIVISION_BY_ZERO, "UPDATE t SET x = 1 / (id - 4)");
            fails(SqlState.DUPLICATE_KEY, "UPDATE t SET id = 1 WHERE id = 2");
            fails(SqlState.DUPLICATE_KEY, "UPDATE t SET id = 9");
            gives(before, "SELECT * FROM t ORDER BY id");
        }
    }

    @Test
    void aStatementDoesNotSeeItsOwnWrites() {
        assertEquals(5, run("INSERT INTO t (id, x) SELECT id + 5, NULL FROM t"));
        assertEquals(10, run("UPDATE t SET id = id + 1, x = g, g = x"));
        gives("2,10,1 3,20,1", "SELECT id, g, x FROM t ORDER BY id LIMIT 2");
    }

    @Test
    void upserts() {
        run("UPSERT INTO t VALUES (1, 7, 7, 'p'), (6, 6, 6, 'q')");
        run("UPSERT INTO t (id, s) VALUES (2, 'kept')");
        assertEquals(1, run("INSERT INTO t (id, x) VALUES (3, 0), (7, 0) ON CONFLICT DO NOTHING"));
        assertEquals(
                2,
                run(
                        "INSERT INTO t (id, x) VALUES (4, 1), (5, 1), (4, 2) ON CONFLICT (id) DO UPDATE SET x = x + excluded.x WHERE g = ?",
                        2));
        gives("1,7,p 2,20,kept 3,-,- 4,23,é 5,5,a 6,6,q 7,0,-", "SELECT id, x, s FROM t ORDER BY id");
        fails(SqlState.INVALID, "INSERT INTO t (id) VALUES (1) ON CONFLICT (x) DO NOTHING");
    }

    @Test
    void updatesAndDeletesMayJoin() {
        assertEquals(4, run("UPDATE t a SET x = u.g * 100 FROM u WHERE u.g = a.g"));
        assertEquals(2, run("DELETE FROM t USING u WHERE t.g = u.g AND u.g = 1"));
        gives("3,200 4,200 5,5", "SELECT id, x FROM t ORDER BY id");
        assertEquals(3, run("TRUNCATE t"));
        gives("0", "SELECT count(*) FROM t");
    }

    @Test
    void anUpdateKeepsTheExpiryEvenUnderANewKey() {
        Instant later = Instant.parse("2200-01-01T00:00:00Z");
        store.rows("t").put(session.schema("t").row(8L, 1, 1, "x"), later);
        run("UPDATE t SET x = 2 WHERE id = 8");
        run("UPDATE t SET id = 9 WHERE id = 8");
        assertEquals(Optional.of(later), store.rows("t").expiresAt(9L));
        store.table("kv").put("a".getBytes(UTF_8), "1".getBytes(UTF_8), later);
        run("UPDATE kv SET key = 'b', value = value || '!'");
        gives("b,1!," + later, "SELECT * FROM kv");
        run("UPDATE kv SET expires_at = NULL");
        assertEquals(Optional.empty(), store.table("kv").expiresAt("b".getBytes(UTF_8)));
    }

    @Test
    void aTableWithNoKeyNumbersItsRows() {
        assertEquals(5, run("CREATE TABLE c AS SELECT g FROM t"));
        run("INSERT INTO c VALUES (1), (1)");
        assertEquals(4, run("UPDATE c SET g = 0 WHERE g = 1"));
        assertEquals(1, run("DELETE FROM c WHERE g IS NULL"));
        close();
        store = Basalt.open(directory);
        session = new Session(store);
        run("INSERT INTO c VALUES (3)");
        gives("0 0 0 0 2 2 3", "SELECT * FROM c ORDER BY g");
    }

    @Test
    void aTableFromAQueryNeedNotFitInMemory() {
        session.setMemoryLimit(1 << 20);
        assertEquals(
                50_000,
                run(
                        "CREATE TABLE c (k TEXT PRIMARY KEY, v INT) AS SELECT 'k' || -i, i FROM generate_series(1, 50000) z(i)"));
        gives("77", "SELECT v FROM c WHERE k = 'k-77'");
        assertEquals(0, run("CREATE TABLE e AS SELECT * FROM c WHERE v < 0"));
        gives("0", "SELECT count(v) FROM e");
    }

    @Test
    void tablesAreCreatedAlteredAndDropped() {
        fails(SqlState.DUPLICATE_TABLE, "CREATE TABLE T (a INT)");
        run("CREATE TABLE IF NOT EXISTS t (a INT)");
        fails(SqlState.DIVISION_BY_ZERO, "CREATE TABLE c AS SELECT 1 / (id - 3) AS v FROM t");
        fails(SqlState.DUPLICATE_KEY, "CREATE TABLE c (x PRIMARY KEY) AS SELECT x FROM t WHERE x > 0");
        fails(SqlState.NULL_VIOLATION, "CREATE TABLE c (x PRIMARY KEY) AS SELECT DISTINCT x FROM t");
        fails(
                SqlState.DUPLICATE_KEY,
                "CREATE TABLE c (k DECIMAL PRIMARY KEY) AS VALUES (1.0::decimal), (1.00::decimal)");
        fails(SqlState.DUPLICATE_KEY, "CREATE TABLE c (k DOUBLE PRIMARY KEY) AS VALUES ('-0'::double), (0e0)");
        fails(SqlState.OUT_OF_RANGE, "CREATE TABLE c AS SELECT " + "9".repeat(38) + " * 99 AS a");
        fails(SqlState.NOT_SUPPORTED, "CREATE TABLE c (a INT UNIQUE)");
        gives("1,1,10,a", "SELECT * FROM t WHERE id = 1");
        run("ALTER TABLE t DROP COLUMN s");
        run("ALTER TABLE t ADD s DATE");
        run("ALTER TABLE t RENAME g TO h");
        run("ALTER TABLE t ALTER COLUMN x TYPE DOUBLE");
        fails(SqlState.INVALID, "ALTER TABLE t ALTER x TYPE INT");
        gives("1,1,10.0,-", "SELECT * FROM t WHERE id = 1");
        run("DROP TABLE t");
        run("DROP TABLE IF EXISTS t");
        fails(SqlState.UNKNOWN_TABLE, "SELECT * FROM t WHERE id = 1");
        assertEquals(List.of("u"), session.tables());
    }
}
