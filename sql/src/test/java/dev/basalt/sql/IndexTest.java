package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.sql.model.SqlState;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class IndexTest extends SqlFixture {
    private void addOrders() {
        run("CREATE TABLE orders (id BIGINT PRIMARY KEY, customer INT, note TEXT, total DOUBLE)");
        run(
                "INSERT INTO orders SELECT i, nullif(i % 2000, 7), 'n' || i % 5000, i % 3 FROM generate_series(1, 10000) z(i)");
        run("CREATE INDEX by_customer ON orders (customer, total)");
        run("CREATE INDEX ON orders (note)");
    }

    @Test
    void anIndexIsUsedOnlyWhereItBeatsTheScan() {
        addOrders();
        for (int pass = 0; pass < 2; pass++, store.cool()) {
            plans("Index by_customer on orders (id) keys customer = 5", "SELECT id FROM orders WHERE customer = ?", 5);
            plans(
                    "keys (customer = 5 OR customer = 9) AND total > 1",
                    "SELECT id FROM orders WHERE customer IN (?, 9) AND total > 1",
                    5);
            plans(
                    "Index orders_note_idx on orders (id) keys note LIKE 'n4999%'",
                    "SELECT id FROM orders WHERE note LIKE 'n4999%'");
            plans("Index orders_note_idx", "SELECT id FROM orders WHERE customer < 5 AND note = 'n1'");
            plans("Index by_customer", "UPDATE orders SET total = 0 WHERE customer = 5");
            plans("Index by_customer", "DELETE FROM orders WHERE customer = 5");
            plans("Scan orders (id) filter customer > 5", "SELECT id FROM orders WHERE customer > 5");
            plans("Get orders", "SELECT note FROM orders WHERE customer = 5 AND id = 5");
            plans(
                    "Walk back index by_customer",
                    "SELECT id FROM orders WHERE customer = 5 ORDER BY total DESC LIMIT 1");
            gives("- - - - - 1999", "SELECT customer FROM orders ORDER BY customer DESC LIMIT 6");
        }
        run("DROP INDEX BY_CUSTOMER");
        plans("Scan orders", "SELECT id FROM orders WHERE customer = ?", 5);
    }

    @Test
    void searchesAgreeWithPlainEvaluation() {
        run("CREATE TABLE k (id INT PRIMARY KEY, a INT, b TEXT, c DOUBLE)");
        run("""
                INSERT INTO k SELECT i, nullif(i % 4 - 1, -1), nullif(substring('abbb', 1, (i / 4 % 5)::int), 'abbb'),
                    CASE i / 20 WHEN 0 THEN '-0'::double WHEN 1 THEN 0e0 WHEN 2 THEN 'NaN'::double WHEN 3 THEN 1e0 END
                FROM generate_series(0, 99) z(i)""");
        run("INSERT INTO k SELECT i, -i, 'A' || i, -i FROM generate_series(100, 9999) z(i)");
        run("CREATE INDEX ON k (a, b, c)");
        run("CREATE INDEX ON k (c)");
        List<String> numbers = List.of(
                "@ = 0", "@ IN (2, 0, 2)", "@ > 0", "@ BETWEEN -1 AND 1.5", "@ < -9990", "NOT @ < 1", "@ <> 1", "true");
        List<String> texts = List.of(
                "@ = 'a'", "@ IN ('', 'ab')", "@ >= 'ab'", "@ < 'ab'", "@ LIKE 'ab%'", "@ LIKE 'a_'", "true", "true");
        List<String> orders = List.of(
                "$a, $b, $c, id",
                "$b DESC, $c DESC, id DESC",
                "$c, id",
                "$c DESC, id DESC",
                "$c NULLS FIRST, id",
                "$b, $c NULLS FIRST, id",
                "id");
        Random random = new Random(3);
        int indexed = 0;
        for (int i = 0; i < 120; i++) {
            String query = "SELECT id FROM k WHERE %s AND %s AND %s ORDER BY %s LIMIT 7"
                    .formatted(
                            any(numbers, random).replace("@", "$a"),
                            any(texts, random).replace("@", "$b"),
                            any(numbers, random).replace("@", "$c"),
                            any(orders, random));
            String direct = query.replace("$", "");
            indexed += rows("EXPLAIN " + direct).contains("_idx") ? 1 : 0;
            assertEquals(
                    rows(query.replace("$a", "(a + 0)")
                            .replace("$b", "(b || '')")
                            .replace("$c", "(c + 0)")),
                    rows(direct),
                    direct);
        }
        assertTrue(indexed > 60, indexed + " queries used an index");
    }

    @Test
    void aTransactionFindsItsOwnRowsAndConflictsOnlyOverThem() {
        addOrders();
        Session other = new Session(store);
        run("BEGIN");
        assertEquals(5, run("UPDATE orders SET customer = customer + 1 WHERE customer = 5"));
        assertEquals(10, run("DELETE FROM orders WHERE customer = 6"));
        lines(other, "UPDATE orders SET total = 9 WHERE customer = 100");
        run("COMMIT");
        run("BEGIN");
        gives("0", "SELECT count(*) FROM orders WHERE customer IN (5, 6)");
        run("INSERT INTO orders (id, customer) VALUES (-1, 5)");
        lines(other, "INSERT INTO orders (id, customer) VALUES (-2, 5)");
        fails(SqlState.CONFLICT, "COMMIT");
    }

    @Test
    void aUniqueViolationNamesItsIndexAndChangesNothing() {
        fails(SqlState.DUPLICATE_KEY, "CREATE UNIQUE INDEX one_x ON t (x)");
        run("CREATE UNIQUE INDEX one_x ON t (g, x)");
        for (boolean autoCommit : List.of(true, false)) {
            session.setAutoCommit(autoCommit);
            String message = fails(SqlState.DUPLICATE_KEY, "INSERT INTO t (id, g, x) VALUES (8, 8, 8), (9, 1, 20)")
                    .getMessage();
            assertTrue(message.contains("one_x") && message.contains("20"), message);
            fails(SqlState.DUPLICATE_KEY, "UPDATE t SET x = 1");
            assertEquals(2, run("UPDATE t SET x = 30 - x WHERE g = 1"));
        }
        run("INSERT INTO t (id, g) VALUES (6, 2)");
        gives("10 20 - 20 5 -", "SELECT x FROM t ORDER BY id");
    }

    @Test
    void onConflictTakesAUniqueIndex() {
        run("CREATE TABLE hits (page TEXT, n INT)");
        run("CREATE UNIQUE INDEX ON hits (page)");
        String insert = "INSERT INTO hits VALUES ('a', 1), ('b', 1), ('a', 1), (NULL, 1) ON CONFLICT ";
        assertEquals(3, run(insert + "DO NOTHING"));
        assertEquals(4, run(insert + "(page) DO UPDATE SET n = n + excluded.n"));
        gives("a,3 b,2 -,1 -,1", "SELECT * FROM hits ORDER BY page");
        run(
                "INSERT INTO hits VALUES ('a', 7), ('a', 8), ('a2', 0) ON CONFLICT (page) DO UPDATE SET page = page || '2'");
        gives("a,8 a22,3", "SELECT * FROM hits WHERE page LIKE 'a%' ORDER BY page");
        run("CREATE UNIQUE INDEX ON u (name)");
        fails(SqlState.DUPLICATE_KEY, "INSERT INTO u VALUES (1, 1, 'new') ON CONFLICT (name) DO NOTHING");
        fails(SqlState.DUPLICATE_KEY, "INSERT INTO u VALUES (9, 9, 'one') ON CONFLICT (g, n) DO NOTHING");
    }

    @Test
    void definitionsAreChecked() {
        run("CREATE INDEX i ON t USING btree (x DESC, s)");
        run("CREATE INDEX IF NOT EXISTS I ON t (g)");
        fails(SqlState.DUPLICATE_TABLE, "CREATE INDEX I ON t (g)");

        fails(SqlState.UNKNOWN_COLUMN, "CREATE INDEX j ON t (nope)");
        fails(SqlState.NOT_SUPPORTED, "CREATE INDEX j ON t (lower(s))");
        fails(SqlState.NOT_SUPPORTED, "CREATE INDEX j ON t (s) WHERE x > 1");
        fails(SqlState.INVALID, "ALTER TABLE t DROP x");
        store.table("kv");
        fails(SqlState.INVALID, "CREATE INDEX j ON kv (value)");
        run("DROP INDEX i");
        run("DROP INDEX IF EXISTS i");
        fails(SqlState.UNKNOWN_INDEX, "DROP INDEX i");
    }
}
