package dev.basalt.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ScanTest extends SqlFixture {
    @Test
    void keysBecomeGetsAndRanges() {
        plans("Get t (s) keys id = 2", "SELECT s FROM t WHERE id = ?", 2);
        plans("Get u (name) keys g = 1 AND (n = 1 OR n = 2)", "SELECT name FROM u WHERE g = 1 AND n IN (1, 2)");
        plans("Scan u (name) keys g = 1 AND n > 1", "SELECT name FROM u WHERE g = 1 AND n > 1");
        plans("Walk back u (n) keys g = 1", "SELECT n FROM u WHERE g = 1 ORDER BY n DESC LIMIT 1");
        plans("Get t (s) keys id = 5", "SELECT s FROM t WHERE id = 2 + 3");
    }

    @Test
    void conditionsGoIntoTheScan() {
        plans(
                "Scan t (id) filter x >= 1 AND x <= 9.5 AND s LIKE 'a%' AND g IS NULL",
                "SELECT id FROM t WHERE x BETWEEN ? AND 9.5 AND s LIKE 'a%' AND g IS NULL", 1);
        plans("Scan t (id) filter x > 1", "SELECT id FROM (SELECT id, x AS y FROM t) z WHERE y > 1");
        plans("Scan u (g) filter name = 'one'", "SELECT id FROM t, u WHERE t.g = u.g AND name = 'one'");
    }

    @Test
    void aConstantThatAKeyCannotHoldStillCompares() {
        gives("3 4", "SELECT id FROM t WHERE id > 2.5 AND id <= ? ORDER BY id", 4.5);
        gives("", "SELECT id FROM t WHERE id = 2.5");
        gives("2", "SELECT id FROM t WHERE id IN (2, 2.0, 2.5, NULL)");
        gives("4", "SELECT count(*) FROM u WHERE g < 10000000000");
        gives("", "SELECT id FROM t WHERE id = ?", (Object) null);
    }

    @Test
    void keySearchesAgreeWithPlainEvaluation() {
        run("CREATE TABLE k (a INT, b TEXT, c INT, PRIMARY KEY (a, b, c))");
        run(
                "INSERT INTO k SELECT i % 4 - 1, substring('abb', 1, (i / 4 % 4)::int), i / 16 FROM generate_series(0, 63) z(i)");
        List<String> forA =
                List.of("@ = 1", "@ IN (2, 0, 2)", "@ > 0", "@ <= 1.5", "@ <> 1", "NOT @ < 1", "@ = 1 AND @ = 2");
        List<String> forB = List.of(
                "@ = 'a'", "@ IN ('', 'ab')", "@ >= 'ab'", "@ LIKE 'ab%'", "@ LIKE 'a_'", "@ NOT LIKE 'ab%'", "true");
        List<String> orders = List.of("$a, $b, $c", "$a DESC, $b DESC, $c DESC", "$b, $c, $a", "$a, $b DESC, $c");
        Random random = new Random(1);
        for (int i = 0; i < 80; i++) {
            String query = "SELECT * FROM k WHERE " + any(forA, random).replace("@", "$a") + " AND "
                    + any(forB, random).replace("@", "$b") + " AND "
                    + any(forA, random).replace("@", "$c")
                    + " ORDER BY " + any(orders, random) + " LIMIT 5";
            assertEquals(
                    rows(query.replace("$a", "(a + 0)")
                            .replace("$b", "(b || '')")
                            .replace("$c", "(c + 0)")),
                    rows(query.replace("$", "")),
                    query);
        }
    }

    @Test
    void largeTablesAreReadNoFurtherThanNeeded() {
        run("CREATE TABLE big (id PRIMARY KEY, v) AS SELECT i, i FROM generate_series(1, 140000) z(i)");
        store.cool();
        String last = rows("EXPLAIN ANALYZE SELECT v FROM big ORDER BY id DESC LIMIT 3");
        assertTrue(last.contains("Walk back big (id, v) [rows 3]"), last);
        String filtered = rows("EXPLAIN ANALYZE SELECT sum(v) FROM big WHERE v <= 10");
        assertTrue(filtered.matches(".*rows 10, stripes read 1, stripes skipped [1-9], bytes read [1-9].*"), filtered);
        gives("2 4", "SELECT id FROM big WHERE v % 2 = 0 ORDER BY id LIMIT 2");
        gives("50000 100000", "SELECT id FROM big WHERE v % 50000 = 0 ORDER BY id LIMIT 3");
    }

    @Test
    void byteTablesReadAsKeyValueAndExpiry() {
        Instant later = Instant.parse("2200-01-01T00:00:00Z");
        store.table("kv").put("event:1".getBytes(UTF_8), "a".getBytes(UTF_8), later);
        run("INSERT INTO kv VALUES ('event:2', x'42'), ('event;', 'c')");
        gives("event:1,a," + later + " event:2,B,-", "SELECT * FROM kv WHERE key LIKE 'event:%' ORDER BY key");
        gives("event:1", "SELECT key FROM kv WHERE expires_at IS NOT NULL AND value = 'a'");
        gives("c", "SELECT value FROM kv WHERE key = ?", "event;");
        plans("Scan kv (value) keys key LIKE 'event:%'", "SELECT value FROM kv WHERE key LIKE 'event:%'");
    }
}
