package dev.basalt.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
    @TempDir
    Path temp;

    private Path store;

    @BeforeEach
    void createStore() {
        store = temp.resolve("db");
        assertEquals(
                "Inserted 2 rows.\n",
                sql("DROP TABLE IF EXISTS t; CREATE TABLE t (id INT PRIMARY KEY, city TEXT);"
                        + " INSERT INTO t VALUES (1, '東京'), (20, NULL)"));
    }

    private String sql(String text) {
        return Run.ok("sql", store, text);
    }

    private Run script(byte[] bytes) {
        InputStream original = System.in;
        System.setIn(new ByteArrayInputStream(bytes));
        try {
            return Run.of("sql", store, "--format", "csv");
        } finally {
            System.setIn(original);
        }
    }

    @Test
    void rowsComeInEachFormat() {
        String query = "SELECT city, id, id FROM t ORDER BY 2";
        assertEquals("city  id  id\n----  --  --\n東京   1   1\nNULL  20  20\n", sql(query));
        assertEquals("city,id,id\n東京,1,1\n,20,20\n", Run.ok("sql", store, query, "--format", "csv"));
        assertEquals(
                "[\n{\"city\":\"東京\",\"id\":1,\"id_2\":1},\n{\"city\":null,\"id\":20,\"id_2\":20}\n]\n",
                Run.ok("sql", store, query, "--format", "json"));
    }

    @Test
    void aMistakeShowsItsPlaceInTheWholeTextAndStopsTheRest() {
        Run run = Run.of("sql", store, "DELETE FROM t WHERE id = 1;\r\n\tSELECT '東', town FROM t; DELETE FROM t");
        assertEquals(1, run.status());
        List<String> lines = run.err().lines().toList();
        assertTrue(lines.getFirst().startsWith("basalt: line 2, column 14: "), run.err());
        assertEquals(
                List.of("   SELECT '東', town FROM t; DELETE FROM t", " ".repeat(16) + "^"),
                lines.subList(1, lines.size()));
        assertEquals("id\n--\n20\n", sql("SELECT id FROM t"));
    }

    @Test
    void usersTextCannotActOnTheTerminal() {
        Run run = Run.of("sql", store, "SELECT '\033[2J' AS \"\033]0;\"; SELECT \"\033[1m\" FROM t");
        Run.assertContains(run.out(), "\\u001b[2J", "\\u001b]0;");
        Run.assertContains(run.err(), "\\u001b[1m");
        assertFalse((run.out() + run.err()).contains("\033"));
    }

    @Test
    void queriesWorkBesideAWriterAndWritesAreRefused() {
        try (Basalt writer = Basalt.open(store)) {
            writer.rows("t").delete(1);
            assertEquals("id\n--\n20\n", sql("SELECT id FROM t"));
            Run.of("sql", store, "DELETE FROM t").failsSaying("locked", "send the server SQL");
            Run.of("compact", store).failsSaying("locked", "BASALT COMPACT");
        }
    }

    @Test
    void aTagCanBeQueriedButNotChanged() {
        try (Basalt db = Basalt.open(store)) {
            db.createTag("before");
        }
        sql("DELETE FROM t WHERE id = 1; ALTER TABLE t DROP city");
        assertEquals(
                "id,city\n1,東京\n20,\n",
                Run.ok("sql", store, "--as-of", "before", "--format", "csv", "SELECT * FROM t ORDER BY id"));
        Run.of("sql", store, "--as-of", "before", "DELETE FROM t").failsSaying("only queries");
        Run.of("sql", store, "--as-of", "never", "SELECT 1").failsSaying("never", "before");
        assertEquals("id\n--\n20\n", sql("SELECT * FROM t"));
    }

    @Test
    void onlyACreateThatSucceedsMakesAStore() {
        Path absent = temp.resolve("absent");
        Run.of("sql", absent, "SELECT * FROM t").failsSaying("there is no store");
        Run.of("sql", absent, "INSERT INTO t VALUES (1)").failsSaying("there is no store");
        assertEquals(1, Run.of("sql", absent, "CREATE TABLE t (id NOTHING)").status());
        assertFalse(Files.exists(absent));
    }

    @Test
    void aTransactionWithoutItsCommitFails() {
        Run.of("sql", store, "BEGIN; DELETE FROM t").failsSaying("rolled back");
        assertEquals("Deleted 2 rows.\n", sql("BEGIN; DELETE FROM t; COMMIT"));
    }

    @Test
    void aLongScriptKeepsItsStatementsWholeAndCountsItsLines() {
        String text = "x;\n".repeat(50_000);
        Run run = script(("INSERT INTO t VALUES (3, '" + text + "');\n" + "-- ;\n".repeat(20_000)
                        + "\\format table\nSELECT length(city) AS n FROM t WHERE id = 3;\nSELECT oops")
                .getBytes(UTF_8));
        assertEquals("     n\n------\n150000\n", run.out());
        Run.assertContains(run.err(), "line 70004, column 8");
    }

    @Test
    void aScriptThatIsNotUtf8IsRefused() {
        script("INSERT INTO t VALUES (3, 'Tromsø');".getBytes(StandardCharsets.ISO_8859_1))
                .failsSaying("UTF-8");
    }

    @Test
    void tablesAreListedAndDescribed() {
        assertEquals("table,columns,key\nt,2,id\n", Run.ok("sql", store, "\\d", "--format", "csv"));
        assertEquals(
                "column,type,nullable,key\nid,INTEGER,false,1\ncity,VARCHAR,true,\n",
                Run.ok("sql", store, "\\d T", "--format", "csv"));
        String described = sql("CREATE UNIQUE INDEX one_city ON t (city); \\d t");
        assertTrue(
                described.lines().anyMatch(line -> line.matches("Unique index .*one_city.* on .*city.*")), described);
        Run.of("sql", store, "\\d u").failsSaying("no table u");
    }
}
