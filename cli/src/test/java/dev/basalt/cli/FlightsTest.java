package dev.basalt.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.TableOptions;
import dev.basalt.query.Aggregate;
import dev.basalt.query.Query;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Real flights go in by the command line, and give the same answers as columns, as rows, and to DuckDB in exported files. */
class FlightsTest {
    @TempDir
    Path temp;

    private record Totals(long rows, long distance, long delay, long nullDelays) {}

    @Test
    void theSampleReadsTheSameInEveryLayout() throws IOException, SQLException {
        Path file = temp.resolve("sample.csv.gz");
        try (var sample = Demo.sample()) {
            Files.copy(sample, file);
        }
        check(file, new Totals(27_004, 27_188_805, 265_801, 521));
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "BASALT_DATA", matches = ".+")
    void theWholeYearReadsTheSameInEveryLayout() throws SQLException {
        check(
                Path.of(System.getenv("BASALT_DATA"), "nyc_flights.csv.gz"),
                new Totals(336_776, 350_217_607, 4_152_200, 8_255));
    }

    private void check(Path file, Totals expected) throws SQLException {
        Path store = temp.resolve("db");
        Run.ok("import", store, "flights", file, "--key", "time_hour,carrier,flight", "--null", "NA");
        try (Basalt db = Basalt.open(store)) {
            assertEquals(1, db.stats().coldShare());
            assertEquals(expected, totals(db, "flights"));
            db.table("rows", db.rows("flights").schema());
            db.configure("rows", new TableOptions(TableOptions.LayoutPolicy.ROWS, false));
        }
        for (String name : List.of("out.parquet", "out.csv")) {
            Run.ok("export", store, "flights", temp.resolve(name));
            assertEquals(expected, totalsByDuckDb(temp.resolve(name)));
        }
        Run.ok("import", store, "rows", temp.resolve("out.parquet"));
        assertEquals(
                "2013,1,1,517,515,2,830,819,11,UA,1545,N14228,EWR,IAH,227,1400,5,15,2013-01-01T10:00:00Z",
                Run.ok("get", store, "flights", "2013-01-01T10:00:00Z", "UA", 1545, "--format", "csv")
                        .lines()
                        .toList()
                        .getLast());
        try (Basalt db = Basalt.open(store)) {
            assertEquals(expected, totals(db, "flights"));
            assertEquals(expected, totals(db, "rows"));
            assertTrue(db.stats().rowFileBytes() > 0);
            assertOneColumnScanReadsOnlyThatColumn(db, expected.rows());
        }
    }

    private static Totals totalsByDuckDb(Path file) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT count(*), sum(distance), sum(dep_delay), count(*) - count(dep_delay) FROM '" + file
                                + "'")) {
            row.next();
            return new Totals(row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4));
        }
    }

    private static Totals totals(Basalt db, String table) {
        long[] sums = Query.from(db.rows(table))
                .select(
                        Aggregate.count(),
                        Aggregate.sum("distance"),
                        Aggregate.sum("dep_delay"),
                        Aggregate.count("dep_delay"))
                .rows()
                .getFirst()
                .stream()
                .mapToLong(sum -> ((Number) sum).longValue())
                .toArray();
        return new Totals(sums[0], sums[1], sums[2], sums[0] - sums[3]);
    }

    /** Of a column that stands alone: distance is stored as a function of others, and reads them too. */
    private static void assertOneColumnScanReadsOnlyThatColumn(Basalt db, long expectedRows) {
        long stored = db.inspect("flights").columns().stream()
                .filter(column -> column.name().equals("tailnum"))
                .findFirst()
                .orElseThrow()
                .storedBytes();
        try (ColumnScan scan = db.rows("flights").scanColumns(List.of("tailnum"), Filter.all(), KeyRange.all())) {
            long rows = 0;
            BatchCursor batches = scan.batches();
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                rows += batch.size();
            }
            assertEquals(expectedRows, rows);
            assertEquals(Map.of("tailnum", stored), scan.stats().bytesByColumn());
            assertEquals(0, scan.stats().rowBytes());
        }
    }

    @Test
    void theDemoShowsAChangedRowInItsAggregate() {
        List<String> newark = Run.ok("demo")
                .lines()
                .map(line -> line.strip().replaceAll(" +", " "))
                .filter(line -> line.startsWith("EWR"))
                .toList();
        assertEquals(List.of("EWR 4375 38.00 1126", "EWR 4375 38.34 1500"), newark);
    }
}
