package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.sql.model.SqlState;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinTest extends SqlFixture {
    private void addLargeTable() {
        run("CREATE TABLE big (id INT PRIMARY KEY, g INT, x INT)");
        run("INSERT INTO big SELECT i, nullif(i % 6, 5), nullif(i % 11, 3) FROM generate_series(1, 200) z(i)");
    }

    @Test
    void everyKindOfJoin() {
        String on = " u ON t.g = u.g AND n = 1 AND id < 4 ORDER BY 1, 2";
        gives("1,one 2,one 3,two", "SELECT id, name FROM t JOIN" + on);
        gives("1,one 2,one 3,two 4,- 5,-", "SELECT id, name FROM t LEFT JOIN" + on);
        gives("1,one 2,one 3,two -,uno -,-", "SELECT id, name FROM t RIGHT JOIN" + on);
        gives("1,one 2,one 3,two 4,- 5,- -,uno -,-", "SELECT id, name FROM t FULL JOIN" + on);
        gives("2,4,20,é,1,two", "SELECT * FROM (SELECT * FROM t JOIN u USING (g)) z WHERE id = 4");
        gives("5", "SELECT id FROM t LEFT JOIN u ON t.g = u.g WHERE n IS NULL");
        gives("1 2 - - 1", "SELECT r.id FROM t LEFT JOIN t r ON t.s = r.s AND r.id IN (1, 2, 3) ORDER BY t.id");
        gives("30", "SELECT count(*) FROM t, u RIGHT JOIN t z ON z.id = u.n");
        gives("150", "SELECT count(*) FROM t, t y, u CROSS JOIN (VALUES (0)) v(k) JOIN t z USING (g)");
        gives("9", "SELECT count(*) FROM t a JOIN t b ON a.g IS NOT DISTINCT FROM b.g");
        gives("1", "SELECT id FROM t JOIN (VALUES (10.0), (5.5)) v(d) ON x = d");
    }

    @Test
    void aSharedColumnIsKnownInEveryClause() {
        String full = " FROM t FULL JOIN u USING (g) ";
        gives("1,4 2,2", "SELECT g, count(*) FROM t NATURAL JOIN u GROUP BY g HAVING g > 0 ORDER BY 1");
        gives("4,1 2,2", "SELECT g, count(*)" + full + "WHERE g > 1 GROUP BY 1 ORDER BY g DESC");
        gives("5,1 3,2 2,4 -,1", "SELECT g + 1, count(*)" + full + "GROUP BY g ORDER BY -g");
        gives(
                "4,7",
                "SELECT g, rank() OVER (ORDER BY g)" + full
                        + "QUALIFY g = 4 AND row_number() OVER (PARTITION BY g) = 1");
        gives("4,7,-,-,-,-,-", "SELECT *" + full + "JOIN u w USING (g, n) WHERE (SELECT g + n) = 11");
        gives("4", "SELECT G FROM t RIGHT JOIN u USING (g) JOIN (VALUES (4)) v(k) ON k = g");
        gives("4,7,-,1", "SELECT *, count(*) FROM u WHERE g = 4 GROUP BY 3, 2, 1");
        fails(SqlState.UNKNOWN_COLUMN, "SELECT 1 FROM t JOIN u USING (n)");
        fails(SqlState.INVALID, "SELECT g" + full + ", u w");
    }

    @Test
    void theSmallerSideIsHeldAndNothingIsCrossedNeedlessly() {
        addLargeTable();
        assertEquals(
                List.of("Hash join, right, on g = g", "  Scan big (id, g)", "  Scan u (g)"),
                lines(session, "EXPLAIN SELECT id FROM u LEFT JOIN big ON u.g = big.g"));
        assertFalse(rows("EXPLAIN SELECT 1 FROM t, u, big WHERE t.id = big.id AND u.n = big.x")
                .contains("Loop"));
        plans("Hash join", "SELECT 1 FROM t, u WHERE (t.g = u.g AND x = 1) OR (t.g = u.g AND n = 2)");
    }

    @Test
    void aFewRowsFetchTheirMatchesByKeyOrIndex() {
        run("CREATE TABLE item (o INT, line INT, product BIGINT, PRIMARY KEY (o, line))");
        run("INSERT INTO item SELECT i / 3, i % 3, nullif(i * 7 % 5000, 21) FROM generate_series(0, 2999) z(i)");
        run(
                "CREATE TABLE product (id PRIMARY KEY, code) AS SELECT i, 'p' || i % 9000 FROM generate_series(0, 19999) z(i)");
        run("CREATE INDEX ON product (code)");
        String chain =
                "SELECT line, code FROM product p, item, (VALUES (1), (NULL), (-1)) v(k) WHERE p.id = product AND o = k ORDER BY 1";
        plans("Look up item (o, line, product) by o", chain);
        gives("1,p28 2,p35", chain);
        String plan = rows("EXPLAIN ANALYZE SELECT code FROM product p JOIN item ON p.id = product WHERE o = 1");
        assertTrue(plan.contains("Get product (id, code) [rows 2]"), plan);
        String byIndex =
                "SELECT t.id, p.id FROM t LEFT JOIN product p ON p.code = 'p' || x AND p.id > 9000 WHERE t.id IN (1, 3) ORDER BY 1, 2";
        assertTrue(rows("EXPLAIN ANALYZE " + byIndex).contains("Index product_code_idx"));
        gives("1,9010 1,18010 3,-", byIndex);
        gives("p10 p20 p5", "SELECT code FROM product WHERE id IN (SELECT x FROM t) ORDER BY 1");
        gives("-", "SELECT code FROM t LEFT JOIN product p ON p.id = x WHERE t.id = 3");
    }

    @Test
    void subqueriesKeepThreeValuedLogic() {
        gives("", "SELECT n FROM u WHERE g NOT IN (SELECT g FROM t)");
        gives("true true true -", "SELECT g IN (SELECT g FROM t) FROM u ORDER BY g");
        gives("false", "SELECT NULL::int IN (SELECT g FROM t WHERE id > 9)");
        gives("true true - true false", "SELECT x > ALL (SELECT n FROM u) FROM t ORDER BY id");
        gives("true true true false -", "SELECT (g, id % 2) IN (SELECT g, n % 2 FROM u) FROM t ORDER BY id");
    }

    /** A few outer rows run the subquery for each; many make a join of it. */
    @Test
    void correlatedSubqueriesAgreeHoweverTheyRun() {
        addLargeTable();
        for (String condition : List.of(
                "EXISTS (SELECT 1 FROM u WHERE u.g = b.g AND n < b.x)",
                "NOT EXISTS (SELECT 1 FROM u WHERE u.g = b.g)",
                "x IN (SELECT n FROM u WHERE u.g = b.g)",
                "x * 10 NOT IN (SELECT t.x FROM t WHERE t.g = b.g)",
                "x > (SELECT count(*) FROM u WHERE u.g = b.g)",
                "x < (SELECT sum(n) FROM u WHERE u.g = b.g)",
                "(SELECT name FROM u WHERE u.g = b.g AND n = 1) = 'two'",
                "(EXISTS (SELECT 1 FROM u WHERE u.g = b.g) OR x = 1)")) {
            String query = "SELECT id FROM big b WHERE " + condition + " AND @ ORDER BY id";
            String few = "id IN (1, 2, 3, 4, 5, 12, 13, 14)";
            plans("Hash join", query.replace("@", "true"));
            plans("For each row", query.replace("@", few));
            gives(rows(query.replace("@", few)), query.replace("@", few.replace("id", "id + 0")));
        }
    }

    @Test
    void subqueriesReadOuterValuesFromAnyClause() {
        gives("1,2 2,1 -,0", "SELECT g, (SELECT count(*) FROM u WHERE u.g = t.g) FROM t GROUP BY g ORDER BY g");
        gives("5 6 7 8 9", "SELECT (SELECT count(*) + t.id FROM u) FROM t ORDER BY id");
        gives("6", "SELECT sum((SELECT max(n) FROM u WHERE u.g = t.g)) FROM t");
        gives("2", "SELECT g FROM t GROUP BY g HAVING EXISTS (SELECT 1 FROM u WHERE u.g = t.g AND name = 'two')");
        gives(
                "1 2",
                "SELECT id FROM t a WHERE EXISTS (SELECT 1 FROM u WHERE u.g = a.g"
                        + " AND EXISTS (SELECT 1 FROM t WHERE t.id = u.n AND t.x = a.x)) ORDER BY id");
        gives("1.25", "SELECT (SELECT CASE WHEN n > 0 THEN v.d ELSE 0 END FROM u LIMIT 1) FROM (VALUES (1.25)) v(d)");
        gives(
                "1,2 3,1 5,-",
                "SELECT id, l.n FROM t LEFT JOIN LATERAL (SELECT n FROM u WHERE u.g = t.g ORDER BY n DESC LIMIT 1) l ON true"
                        + " WHERE id % 2 = 1 ORDER BY id");
    }

    @Test
    void illFormedSubqueriesAreRefused() {
        addLargeTable();
        fails(SqlState.MORE_THAN_ONE_ROW, "SELECT (SELECT n FROM u)");
        fails(SqlState.MORE_THAN_ONE_ROW, "SELECT (SELECT n FROM u WHERE u.g = big.g) FROM big");
        fails(SqlState.INVALID, "SELECT (SELECT max(n) FROM u WHERE u.g = t.g) FROM t GROUP BY x");
        fails(SqlState.NOT_SUPPORTED, "SELECT (SELECT max(t.x) FROM u) FROM t");
    }

    @Test
    void setOperations() {
        gives("1 2 4 -", "SELECT g FROM t UNION SELECT g FROM u ORDER BY 1");
        gives("1 1 2", "SELECT g FROM t INTERSECT ALL SELECT g FROM u ORDER BY 1");
        gives("2 -", "SELECT g FROM t EXCEPT ALL SELECT g FROM u ORDER BY 1");
        gives("-", "SELECT g FROM t EXCEPT SELECT g FROM u");
        gives("1 2.5 -", "SELECT NULL UNION ALL SELECT 1 UNION ALL SELECT 2.5 ORDER BY 1");
        gives("0 1 2 4", "WITH u AS (SELECT 0 AS g UNION SELECT g FROM u) SELECT * FROM u ORDER BY g");
    }

    @Test
    void recursionAndGeneratedRows() {
        gives("1 2 3", "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r LIMIT 3");
        gives("1 2 4", "WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n * 2 % 7 FROM r) SELECT * FROM r");
        gives(
                "1 1.5 2.25 3.375",
                "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n * 1.5 FROM r WHERE n < 3) SELECT * FROM r");
        gives("1,1 10,2", "SELECT v, i FROM t, UNNEST(ARRAY[g, x]) WITH ORDINALITY z(v, i) WHERE id = 1");
        gives("6", "SELECT count(*) FROM t, generate_series(1, t.g) z(i)");
        gives("10 6 2", "SELECT * FROM generate_series(10, 1, -4)");
    }
}
