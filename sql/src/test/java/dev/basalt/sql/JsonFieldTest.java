package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.sql.model.SqlState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Fields of documents as columns of a scan. */
class JsonFieldTest extends SqlFixture {
    @BeforeEach
    void addDocuments() {
        store.table("kv");
        run("""
                INSERT INTO kv VALUES ('e:1', '{"g": 1, "city": "Oslo", "p": {"mag": 2.5, "tags": ["a", "b"]}}'),
                    ('e:2', '{"g": 2, "city": "Lima", "p": {"mag": 5}}'), ('e:3', '{"g": "x", "city": null}'), ('n', '7'), ('z', x'ff')""");
    }

    @Test
    void arrowsBindTightlyAndChain() {
        String first = " FROM kv WHERE key = 'e:1'";
        gives(
                "Oslo!,b,b,3.5",
                "SELECT value ->> 'city' || '!', value->'p'->'tags'->>1, value -> 'p' -> 'tags' ->> -1, (value -> 'p' ->> 'mag')::double + 1"
                        + first);
        gives(
                "Oslo,Oslo,Oslo",
                "SELECT kv.value ->> ?, value ->> lower('CITY'), value::text::json ->> ('ci' || 'ty')" + first,
                "city");
        assertEquals(
                "value ->> 'city'",
                session.prepare("SELECT value ->> 'city' FROM kv")
                        .columns()
                        .getFirst()
                        .name());
        fails(SqlState.SYNTAX, "SELECT value ->> FROM kv");
        fails(SqlState.SYNTAX, "SELECT ->> 'a'");
    }

    @Test
    void filtersAndAggregatesScanOnlyTheirFields() {
        String query = "SELECT value ->> 'city', max(JSON_VALUE(value, '$.p.mag' RETURNING DOUBLE)) FROM kv"
                + " WHERE key LIKE 'e:%' AND JSON_VALUE(value, '$.g' RETURNING BIGINT) > 1 GROUP BY 1";
        plans(
                "Scan kv ($.city as text in value, $.p.mag as double in value) keys key LIKE 'e:%' filter $.g as long in value > 1",
                query);
        givesHotAndCold("Lima,5.0", query);
    }

    @Test
    void aCooledFieldIsReadAloneAndSkipsByItsStatistics() {
        run(
                "INSERT INTO kv SELECT 'd:' || 100000 + i, '{\"n\": ' || i || ', \"text\": \"' || i * i * 7919 || '\"}' FROM generate_series(1, 20000) z(i)");
        store.cool();
        long whole = bytesRead("SELECT max(length(value)) FROM kv");
        assertTrue(bytesRead("SELECT sum((value ->> 'n')::int) FROM kv") < whole / 2);
        assertEquals(0, bytesRead("SELECT count(*) FROM kv WHERE JSON_VALUE(value, '$.n' RETURNING BIGINT) < 0"));
    }

    private long bytesRead(String query) {
        return Long.parseLong(rows("EXPLAIN ANALYZE " + query).replaceAll(".*bytes read (\\d+).*", "$1"));
    }

    @Test
    void fieldsPassThroughJoinsAndSubqueries() {
        String query = """
                WITH e AS (SELECT value AS doc FROM kv)
                SELECT id, doc ->> 'city' FROM t LEFT JOIN e ON JSON_VALUE(doc, '$.g' RETURNING BIGINT) = g WHERE id > 1 ORDER BY id""";
        plans("Scan kv ($.g as long in value, $.city as text in value)", query);
        givesHotAndCold("2,Oslo 3,Lima 4,Lima 5,-", query);
    }

    @Test
    void getsWalksAndChangesReadFieldsToo() {
        givesHotAndCold(
                "e:2,Lima",
                "SELECT key, value ->> 'city' FROM kv WHERE value ->> 'city' IS NOT NULL ORDER BY key DESC LIMIT 1");
        gives("2.5", "SELECT value -> 'p' ->> 'mag' FROM kv WHERE key IN ('e:1', 'e:2') AND value ->> 'city' = 'Oslo'");
        run(
                "INSERT INTO kv VALUES ('e:1', '{\"city\": \"Pune\"}') ON CONFLICT DO UPDATE SET value = (value ->> 'city') || (excluded.value ->> 'city')");
        assertEquals(1, run("UPDATE kv SET value = value ->> 'g' WHERE value ->> 'city' = 'Lima'"));
        assertEquals(1, run("DELETE FROM kv WHERE value ->> 'g' = 'x'"));
        gives("OsloPune 2", "SELECT value FROM kv WHERE key LIKE 'e:%' ORDER BY key");
    }

    private void givesHotAndCold(String expected, String query) {
        gives(expected, query);
        store.cool();
        gives(expected, query);
    }
}
