package dev.basalt.sql;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ColumnType;
import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.model.SqlState;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DialectTest extends SqlFixture {
    @Test
    void keywordsNameColumnsEverywhere() {
        String words =
                "key value year month day hour minute second date time timestamp user count end offset limit left"
                        + " desc range rows row interval position window filter partition first language system result set default";
        for (String word : words.split(" ", -1)) {
            run("CREATE TABLE k (@ INT PRIMARY KEY, other INT)".replace("@", word));
            run("INSERT INTO k (@, other) VALUES (1, 2), (3, 4)".replace("@", word));
            run("UPDATE k SET @ = @ + 1 WHERE @ > 1".replace("@", word));
            gives(
                    "4,4,5 1,1,1",
                    "SELECT @, max(k.@), sum(@) OVER (ORDER BY @) FROM k WHERE @ > 0 GROUP BY @ ORDER BY @ DESC LIMIT 2"
                            .replace("@", word));
            run("DROP TABLE k");
        }
    }

    @Test
    void theSameWordsStillWorkAsSyntax() {
        gives("3,2020,2020-01-05T05:04", """
                SELECT EXTRACT(hour FROM date), year(date) AS year, date + INTERVAL '3 days' + INTERVAL (hour) HOUR
                FROM (VALUES (TIMESTAMP '2020-01-02 03:04', 2)) AS v(date, hour) WHERE date > DATE '2020-01-01'""");
    }

    @Test
    void namesMatchInAnyCaseUnlessQuoted() {
        run("CREATE TABLE Mixed (Id INT PRIMARY KEY, \"tag\" INT, \"Tag\" INT)");
        run("INSERT INTO MIXED VALUES (1, 2, 3)");
        gives("1,2,3", "SELECT iD, \"tag\", \"Tag\" FROM mixed");
        gives("1,2,3", "SELECT * FROM \"Mixed\"");
        fails(SqlState.UNKNOWN_COLUMN, "SELECT \"id\" FROM mixed");
        fails(SqlState.UNKNOWN_COLUMN, "SELECT TAG FROM mixed");
        fails(SqlState.UNKNOWN_TABLE, "SELECT 1 FROM \"mixed\"");
        run("CREATE TABLE \"T\" AS SELECT 7 AS id");
        gives("7,1", "SELECT a.id, b.id FROM \"T\" a, \"t\" b WHERE b.id = 1");
    }

    @Test
    void takesWhatPeopleWriteInPostgres() {
        gives("3,ü;,1", "/* a /* nested */ comment */ SELECT 1 + 2, 'ü;', 7 % 2; -- the end");
        gives("1 5", "SELECT id FROM t WHERE s ILIKE 'A%' AND x != 7 ORDER BY id");
        gives(
                "11,1.0,y",
                "SELECT (x + 1)::text, t.id::double precision, CASE WHEN x > 1 THEN 'y' END::text FROM t WHERE id = 1");
        gives("5", "SELECT count(*)::int FROM t");
        gives("c,2020-01-02T00:00,16,1", "SELECT 'c'::blob, CAST('2020-01-02' AS DATETIME), 1 << 4, MAP['a', 1]['a']");
        gives("3,true", "SELECT id, g NOTNULL FROM t WHERE x ISNULL");
        gives("2020-03-01,2", "SELECT date_trunc('month', DATE '2020-03-04')::text, ARRAY[1, 2][2]::text");
        gives("1", "SELECT 1 WHERE NOT EXISTS (SELECT 1 IS DISTINCT FROM 2 WHERE false)");
        gives(
                "2020-01-01T00:00:00.000000001Z,2020-01-01T00:00:00.123Z",
                "SELECT TIMESTAMPTZ '2020-01-01 00:00:00.000000001', '2020-01-01 00:00:00.1234'::timestamptz(3)");
        gives("0,2 1,3", "SELECT id % 2 AS odd, count(*) FROM t GROUP BY odd ORDER BY 1");
        gives("2 3", "SELECT id FROM t ORDER BY id OFFSET 1 ROWS FETCH FIRST 2 ROWS ONLY");
        gives("1,2 2,1", "SELECT g, n FROM u WHERE (g, n) > (1, 1) ORDER BY g, n LIMIT ?", 2);
    }

    @Test
    void concatenationIsLooserThanArithmetic() {
        gives(
                "16,15,36,-17,n2!",
                "SELECT '1' || 2 * 3, 1 || 2 + 3, (1 || 2)::int * 3, -1 || 3 - -4, 'n' || t.id % 7 + 1 || '!' AS n FROM t WHERE id = 1");
        gives(
                "a7,9b",
                "SELECT 'a' || CASE WHEN true THEN 2 END + count(*) OVER w, sum(id) OVER w - 6 || 'b' FROM t WINDOW w AS () LIMIT 1");
        gives(
                "d2020-01-02 00:00:00,true",
                "SELECT 'd' || DATE '2020-01-01' + INTERVAL 1 DAY, 'a3' BETWEEN 'a' || 1 + 1 AND 'a' || 2 * 2");
    }

    @Test
    void nullsSortAboveEverything() {
        gives("5 10 20 20 -", "SELECT x FROM t ORDER BY x");
        gives("- 20 20 10 5", "SELECT x FROM t ORDER BY x DESC");
        gives("- 5", "SELECT x FROM t ORDER BY x NULLS FIRST LIMIT 2");
    }

    @Test
    void anAliasHidesAColumnOnlyAsAWholeSortKey() {
        gives("-5", "SELECT -id AS id FROM t ORDER BY id LIMIT 1");
        gives("-1", "SELECT -id AS id FROM t ORDER BY id + 0 LIMIT 1");
        gives("5 20 30", "SELECT sum(x) AS x FROM t GROUP BY g ORDER BY sum(x)");
    }

    @Test
    void describesColumnsAndParameters() {
        Prepared query =
                session.prepare("SELECT id, (x + 1) * 2, count(*) FROM t WHERE s = ? AND id > ? GROUP BY 1, 2");
        assertEquals(
                List.of(
                        new ResultColumn("id", ColumnType.LONG, false),
                        new ResultColumn("(x + 1) * 2", ColumnType.INT, true),
                        new ResultColumn("count(*)", ColumnType.LONG, false)),
                query.columns());
        assertEquals(List.of(ColumnType.TEXT, ColumnType.LONG), query.parameterTypes());
        assertEquals(
                List.of(ColumnType.INT, ColumnType.LONG),
                session.prepare("UPDATE t SET x = ? WHERE id = ?").parameterTypes());
        gives("7,x", "SELECT ?, ?", 7, "x");
        fails(SqlState.WRONG_PARAMETERS, "SELECT ?");
    }

    @Test
    void mistakesHaveTheirPlaceAndAPlainMessage() {
        says(
                "line 3, column 17: there is no column nope; the columns of t are id, g, x, s",
                SqlState.UNKNOWN_COLUMN,
                "SELECT 'a\nb'::text, id\r\nFROM t ORDER BY\tnope");
        says(
                "line 1, column 15: there is no table nope; the tables are t, u",
                SqlState.UNKNOWN_TABLE,
                "SELECT * FROM nope");
        says("line 1, column 10: syntax error at ,", SqlState.SYNTAX, "SELECT x,, id FROM t");
        says("line 1, column 8: this quote is never closed", SqlState.SYNTAX, "SELECT 'abc");
        says(
                "line 1, column 8: x must be in GROUP BY or inside an aggregate",
                SqlState.INVALID,
                "SELECT x, count(*) FROM t");
        says(
                "line 1, column 18: there is no column y; the columns of t are id, g, x, s",
                SqlState.UNKNOWN_COLUMN,
                "UPDATE t SET x = y");
        says("line 1, column 11: only one statement can run at a time", SqlState.SYNTAX, "SELECT 1; SELECT 2");
        says(
                "line 1, column 8: DISTINCT ON is not supported",
                SqlState.NOT_SUPPORTED,
                "SELECT DISTINCT ON (g) g FROM t");
        says(
                "line 1, column 14: there is no column y; the columns of u are g, n, name",
                SqlState.UNKNOWN_COLUMN,
                "UPDATE u SET y = 1");
        fails(SqlState.SYNTAX, "SELECT 0x1F");
        fails(SqlState.SYNTAX, "DELETE FROM t WHERE id > 0 LIMIT 1");
        fails(SqlState.SYNTAX, "");
    }

    private void says(String message, SqlState state, String sql) {
        assertEquals(message, fails(state, sql).getMessage());
    }

    @Test
    void longListsAndChainsWork() {
        gives("2", "SELECT count(*) FROM t WHERE x IN (" + repeated(3000, ",", i -> "" + (i + 20)) + ")");
        gives("5", "SELECT count(*) FROM t WHERE " + repeated(1000, " OR ", i -> "id = " + i));
        gives("300", "SELECT count(*) FROM (" + repeated(300, " UNION ALL ", i -> "SELECT " + i) + ") z");
        assertEquals(5000, run("INSERT INTO t (id) VALUES " + repeated(5000, ",", i -> "(" + (i + 10) + ")")));
    }

    @Test
    void whatIsTooDeepOrTooLargeIsRefused() {
        fails(SqlState.LIMIT, "SELECT " + "(".repeat(10_000) + "1" + ")".repeat(10_000));
        fails(SqlState.LIMIT, "SELECT 1" + " + 1".repeat(2000));
        fails(SqlState.LIMIT, "SELECT " + "NOT ".repeat(2000) + "true");
        fails(SqlState.LIMIT, "SELECT " + "CASE WHEN true THEN ".repeat(5000) + "1" + " END".repeat(5000));
        fails(
                SqlState.LIMIT,
                "WITH c0 AS (SELECT 1 AS v), "
                        + repeated(40, ", ", i -> "c%d AS (SELECT a.v FROM c%d a, c%d b)".formatted(i + 1, i, i))
                        + " SELECT * FROM c40");
    }

    private static String repeated(int count, String separator, IntFunction<String> item) {
        return IntStream.range(0, count).mapToObj(item).collect(joining(separator));
    }

    @Test
    void noNameLeadsOutOfTheStore() {
        fails(SqlState.UNKNOWN_COLUMN, "SELECT system_user");
        fails(SqlState.INVALID, "SELECT \"java.lang.System\".getProperty('user.name')");
        fails(SqlState.UNKNOWN_TABLE, "SELECT * FROM metadata.tables");
        fails(SqlState.NOT_SUPPORTED, "CREATE FUNCTION f AS 'java.lang.Math'");
    }

    @Test
    void scriptsSplitAtSemicolonsOutsideQuotesAndComments() {
        assertEquals(List.of("SELECT ';'", "SELECT \"a;\""), Script.split("SELECT ';';; -- ;\n SELECT \"a;\" /* ; */"));
        assertTrue(Script.isComplete("SELECT 1; -- done"));
        assertFalse(Script.isComplete("SELECT ';"));
        assertFalse(Script.isComplete("SELECT 1; /* "));
    }
}
