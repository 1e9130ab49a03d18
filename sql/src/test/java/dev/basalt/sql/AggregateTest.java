package dev.basalt.sql;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.basalt.sql.model.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AggregateTest extends SqlFixture {
    @Test
    void vectorisedAndRowWiseAggregatesAgree() {
        String measures =
                "count(*), count(x), sum(x), avg(x), max(s), sum(DISTINCT x), bool_and(x > 5), count(*) FILTER (WHERE x > 10)";
        gives("5,4,55,13.75,é,35,false,2", "SELECT " + measures + " FROM t");
        gives("5,4,55,13.75,é,35,false,2,20", "SELECT " + measures + ", mode(x) FROM t");
        gives("0,-,-", "SELECT count(*), sum(x), median(x) FROM t WHERE id > 9");
    }

    @Test
    void selectedQuantilesAreThoseOfASort() {
        run(
                "CREATE TABLE q AS SELECT i % 7 AS g, nullif(i * i % 1009 - 300, 0) AS few, i * 7919 % 70001 / 4e0 AS many FROM generate_series(1, 70000) z(i)");
        store.cool();
        for (double fraction : List.of(0.0, 0.01, 0.7, 1.0)) {
            String query =
                    "SELECT median(few), percentile_cont(?) WITHIN GROUP (ORDER BY many), percentile_disc(?) WITHIN GROUP (ORDER BY few) FILTER (WHERE g < 6)@ FROM q GROUP BY ROLLUP (g) ORDER BY g"
                            .replace("?", "" + fraction);
            assertFalse(rows("EXPLAIN " + query.replace("@", "")).contains("row by row"));
            gives(rows(query.replace("@", ", bit_and(0)")), query.replace("@", ", 0"));
        }
        gives(
                "15.0,5,20",
                "SELECT median(x), percentile_disc(0.25) WITHIN GROUP (ORDER BY x), percentile_disc(0.51) WITHIN GROUP (ORDER BY x) FROM t");
        fails(SqlState.INVALID, "SELECT percentile_cont(1.5) WITHIN GROUP (ORDER BY x) FROM t");
    }

    @Test
    void orderedAggregates() {
        gives(
                "a-é-b-a,a;b;é",
                "SELECT string_agg(s, '-' ORDER BY id DESC), string_agg(DISTINCT s, ';' ORDER BY s) FROM t");
        gives(
                "8.75,20,20,5",
                "SELECT percentile_cont(0.25) WITHIN GROUP (ORDER BY x), percentile_disc(0.5) WITHIN GROUP (ORDER BY x DESC),"
                        + " mode() WITHIN GROUP (ORDER BY x), arg_min(id, x) FROM t");
    }

    @Test
    void statisticsKeepTheirPrecisionFarFromZero() {
        String statistics =
                "var_samp(id + 1e12), var_pop(id), corr(id, 1e9 - id), regr_slope(3 * id, id), stddev(g * 0 + 0.1e0)";
        gives("2.5,2.0,-1.0,3.0,0.0", "SELECT " + statistics + " FROM t");
        gives("2.5,2.0,-1.0,3.0,0.0,3.0", "SELECT " + statistics + ", median(id) FROM t");
        gives(
                "1,50.0,25.0 2,-,0.0 -,-,0.0",
                "SELECT g, var_samp(x), covar_pop(x, id * 10) FROM t GROUP BY g ORDER BY g");
        String spreads =
                "SELECT stddev_pop(id), var_samp(id + 1e12), stddev(id) FILTER (WHERE id % 2 = 1), count_if(x > 5) FROM t";
        gives("1.4142135623730951,2.5,2.0,3", spreads);
        assertFalse(rows("EXPLAIN " + spreads).contains("row by row"));
        gives("NaN,-", "SELECT var_pop(x * 'Infinity'::double), var_pop(x) FILTER (WHERE id > 9) FROM t");
    }

    @Test
    void groupingSets() {
        gives("1,0,2 2,0,2 -,0,1 -,1,5", "SELECT g, grouping(g), count(*) FROM t GROUP BY ROLLUP (g) ORDER BY 2, 1");
        gives("0", "SELECT count(*) FROM t WHERE id > 9 GROUP BY CUBE (g, s)");
    }

    @Test
    void rankingAndNavigation() {
        gives(
                "2,2,1,0.4 3,3,1,0.8 5,4,2,1.0 3,3,2,0.8 1,1,3,0.2",
                "SELECT rank() OVER w, dense_rank() OVER w, ntile(3) OVER (ORDER BY id), cume_dist() OVER w FROM t"
                        + " WINDOW w AS (ORDER BY x) ORDER BY id");
        gives(
                "-,-,- 10,20,20 20,5,20 20,0,20 20,0,20",
                "SELECT lag(x IGNORE NULLS) OVER w, lead(x, 2, 0) OVER w, nth_value(x, 2) OVER w"
                        + " FROM t WINDOW w AS (ORDER BY id) ORDER BY id");
        gives("2 3 5", "SELECT id FROM t QUALIFY row_number() OVER (PARTITION BY g ORDER BY x DESC) = 1 ORDER BY id");
        gives(
                "2 4 5",
                "SELECT id FROM t QUALIFY rank() OVER (PARTITION BY g ORDER BY x DESC NULLS LAST) <= 1 ORDER BY id");
        gives("30 50 55", "SELECT sum(sum(x)) OVER (ORDER BY g) FROM t GROUP BY g ORDER BY g");
    }

    @Test
    void windowsThatNeedNoFullSortAgreeWithThoseThatHaveOne() {
        run(
                "CREATE TABLE w AS SELECT i, nullif(i % 4, 0) AS g, nullif(i * i % 23, 4) AS x FROM generate_series(1, 90) z(i)");
        for (String query : List.of(
                "SELECT i, avg(x) OVER p, count(*) OVER p, stddev(g) OVER p, median(x + 1) OVER p FROM @ WINDOW p AS (PARTITION BY g)",
                "SELECT i, sum(DISTINCT x) OVER () FROM @",
                "SELECT i FROM @ QUALIFY row_number() OVER (PARTITION BY g ORDER BY x, i) <= 3",
                "SELECT i FROM @ QUALIFY rank() OVER (PARTITION BY g ORDER BY x DESC) < 7",
                "SELECT i FROM @ QUALIFY rank() OVER (PARTITION BY g, i % 9 ORDER BY x DESC NULLS LAST) = 3")) {
            plans("Group by partition", query.replace("@", "w"));
            gives(
                    rows(query.replace("@", "(SELECT * FROM w LIMIT 99) z") + " ORDER BY i"),
                    query.replace("@", "w") + " ORDER BY i");
        }
    }

    @Test
    void windowsKeepEveryDigitAndCodePoint() {
        gives("18446744073709551614,😀,2020-01-01T00:00:00.000001,2", """
                SELECT sum(n) OVER (), max(s) OVER (), max(at) OVER (), count(*) OVER (PARTITION BY d) FROM (VALUES
                  (9223372036854775807, '～', TIMESTAMP '2020-01-01 00:00:00.000001', 0e0),
                  (9223372036854775807, '😀', TIMESTAMP '2020-01-01 00:00:00', '-0'::double)) v(n, s, at, d) LIMIT 1""");
        gives(
                "1 2 2",
                "SELECT count(*) OVER (ORDER BY d RANGE INTERVAL 1 MONTH PRECEDING) FROM"
                        + " (VALUES (DATE '2020-01-31'), (DATE '2020-02-29'), (DATE '2020-03-01')) v(d) ORDER BY d");
    }

    @Test
    void partitionsAndPeersReachAcrossBatches() {
        gives("0", """
        SELECT count(*) FROM (
            SELECT i, rank() OVER w AS r, lag(i) OVER v AS l, sum(i) OVER (v ROWS 99 PRECEDING) AS s
            FROM generate_series(0, 4999) z(i)
            WINDOW w AS (PARTITION BY 'p' || i / 1023 ORDER BY i / 3 * 0.5), v AS (ORDER BY i))
        WHERE r <> i % 1023 / 3 * 3 + 1 OR l <> i - 1 OR (i >= 99 AND s <> 100 * i - 4950)""");
        gives(
                "- 1 - 3 -",
                "SELECT sum(id) OVER (v ORDER BY id GROUPS 1 PRECEDING EXCLUDE CURRENT ROW) FROM t WINDOW v AS (PARTITION BY g) ORDER BY id");
        fails(SqlState.NOT_SUPPORTED, "SELECT string_agg(s, ',' ORDER BY id) OVER () FROM t");
        gives("", "SELECT rank() OVER (ORDER BY x) FROM t WHERE id > 9");
    }

    /** Each row's id is its own bit, so a frame's sum says exactly which rows it holds. */
    @Test
    void framesAgreeWithTheirDefinition() {
        int[] keys = {0, 0, 1, 3, 3, 3, 4, 8, 9, 9};
        int[] groups = {0, 0, 1, 2, 2, 2, 3, 4, 5, 5};
        run("CREATE TABLE w (bit INT PRIMARY KEY, k INT)");
        for (int row = 0; row < keys.length; row++) {
            run("INSERT INTO w VALUES (?, ?)", 1 << row, keys[row]);
        }
        Random random = new Random(2);
        for (int i = 0; i < 60; i++) {
            String unit = List.of("ROWS", "RANGE", "GROUPS").get(i % 3);
            String exclusion =
                    List.of("NO OTHERS", "CURRENT ROW", "GROUP", "TIES").get(i % 4);
            int sign = random.nextBoolean() ? 1 : -1;
            int from = random.nextInt(-4, 3);
            int to = from + random.nextInt(5);
            List<String> expected = new ArrayList<>();
            for (int row = 0; row < keys.length; row++) {
                int bits = 0;
                for (int other = 0; other < keys.length; other++) {
                    int distance = sign
                            * (i % 3 == 0
                                    ? other - row
                                    : i % 3 == 1 ? keys[other] - keys[row] : groups[other] - groups[row]);
                    boolean peer = i % 3 == 0 ? other == row : keys[other] == keys[row];
                    boolean excluded = List.of(false, other == row, peer, peer && other != row)
                            .get(i % 4);
                    bits |= distance >= from && distance <= to && !excluded ? 1 << other : 0;
                }
                expected.add(
                        bits == 0
                                ? "-,-"
                                : bits + ","
                                        + keys[
                                                sign > 0
                                                        ? Integer.numberOfTrailingZeros(bits)
                                                        : 31 - Integer.numberOfLeadingZeros(bits)]);
            }
            String query =
                    "SELECT sum(bit) OVER f, first_value(k) OVER f FROM w WINDOW f AS (ORDER BY %s %s %s BETWEEN %s AND %s EXCLUDE %s) ORDER BY bit"
                            .formatted(
                                    i % 3 == 0 ? "bit" : "k",
                                    sign > 0 ? "ASC" : "DESC",
                                    unit,
                                    bound(from),
                                    bound(to),
                                    exclusion);
            assertEquals(expected, lines(session, query), query);
        }
    }

    private static String bound(int offset) {
        return offset == 0 ? "CURRENT ROW" : offset < 0 ? -offset + " PRECEDING" : offset + " FOLLOWING";
    }

    @Test
    void rowWiseOperatorsKeepToTheMemoryLimit() {
        session.setMemoryLimit(1 << 20);
        String many = " FROM generate_series(1, 1000000) z(i)";
        fails(SqlState.OUT_OF_MEMORY, "SELECT median(i)" + many);
        fails(SqlState.OUT_OF_MEMORY, "SELECT sum(i) OVER ()" + many);
        fails(SqlState.OUT_OF_MEMORY, "SELECT x IN (SELECT i" + many + ") FROM t");
        fails(
                SqlState.OUT_OF_MEMORY,
                "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r, t) SELECT count(*) FROM r");
        fails(SqlState.OUT_OF_MEMORY, "INSERT INTO t (id) SELECT i + 9" + many);
        gives("5", "SELECT count(*) FROM t");
    }
}
