package dev.basalt.bench.suite;

import com.google.common.collect.Iterables;
import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Side;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Import and export of {@code flights_3m}, each as a whole process: the {@code basalt} command of the distribution, and
 * a {@link DuckDbJob}. Basalt has a heap of 1 GiB. Every table and file that is made is checked by its sums.
 */
final class TransferSuite {
    private static final Target NEAR_DUCKDB = Target.of(1 / 1.5);
    private static final String SUMS =
            "SELECT count(*), sum(delay), sum(distance), count(DISTINCT origin), max(\"date\") IS NULL FROM ";
    private static final List<String> ALSO_IN_DUCKDB = List.of("tsv", "csv.gz", "csv.zst", "jsonl", "json");
    private static final List<String> ONLY_IN_BASALT = List.of("avro", "arrow", "bson");

    private final Trial trial;
    private final Path real = Path.of(System.getenv(RealTable.FOLDER_VARIABLE), "flights_3m.parquet");
    private final boolean isDuckDb;
    private final String rows;
    private final String sums;

    private TransferSuite(Trial trial) throws SQLException {
        this.trial = trial;
        isDuckDb = trial.side() == Side.DUCKDB;
        String copy = "SELECT * FROM " + RealTable.literal(real);
        int copies = Math.ceilDiv(trial.entries(), SqlTables.REAL_TRIPS);
        rows = "(" + String.join(" UNION ALL ", Collections.nCopies(copies, copy)) + " LIMIT " + trial.entries() + ")";
        sums = ask("jdbc:duckdb:", SUMS + rows);
    }

    /** Parquet and CSV both ways, and an import that must sort. */
    static void run(Trial trial) throws Exception {
        TransferSuite suite = new TransferSuite(trial);
        Path parquet = trial.entries() == SqlTables.REAL_TRIPS ? suite.real : suite.input("in.parquet", suite.rows);
        Path table = suite.timeImport("import Parquet", NEAR_DUCKDB, parquet, false);
        suite.timeImport("import CSV", NEAR_DUCKDB, suite.input("in.csv", suite.rows), false);
        // Distinct, and in no order: the factor is prime to the modulus.
        String keyed = "(SELECT row_number() OVER () * 2654435761 % 4294967296 AS id, * FROM " + suite.rows + ")";
        suite.timeImport(
                "import Parquet, with a key in random order", NEAR_DUCKDB, suite.input("keyed.parquet", keyed), true);
        suite.checkFile(suite.timeExport("export Parquet", NEAR_DUCKDB, table, "parquet"));
        suite.checkFile(suite.timeExport("export CSV", NEAR_DUCKDB, table, "csv"));
        suite.time(
                "start, and read one row",
                Target.NONE,
                suite.isDuckDb ? DuckDbJob.command(table, "SELECT * FROM t LIMIT 1") : basalt("get", table, "t", 1));
    }

    /** Every other format: each side exports the table, and imports what it wrote. */
    static void formats(Trial trial) throws Exception {
        TransferSuite suite = new TransferSuite(trial);
        Path table = suite.timeImport("import Parquet", Target.NONE, suite.input("in.parquet", suite.rows), false);
        for (String format : suite.isDuckDb ? ALSO_IN_DUCKDB : Iterables.concat(ALSO_IN_DUCKDB, ONLY_IN_BASALT)) {
            Path file = suite.timeExport("export " + format, Target.NONE, table, format);
            suite.timeImport("import " + format, Target.NONE, file, false);
            Files.delete(file);
        }
    }

    private Path input(String name, String query) throws SQLException {
        Path file = trial.directory().resolve(name);
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute(copy(query, file));
        }
        return file;
    }

    /** Parquet has zstd on both sides. */
    private static String copy(String query, Path file) {
        String name = file.toString();
        return "COPY " + query + " TO " + RealTable.literal(file)
                + (name.endsWith(".parquet")
                        ? " (COMPRESSION zstd)"
                        : name.endsWith(".tsv") ? " (DELIMITER '\t')" : name.endsWith(".json") ? " (ARRAY true)" : "");
    }

    private Path timeImport(String title, Target target, Path file, boolean keyed) throws Exception {
        Path store = trial.directory().resolve(title.replaceAll("\\W+", "-"));
        String select = "SELECT * FROM " + RealTable.literal(file);
        if (!isDuckDb) {
            time(
                    title,
                    target,
                    keyed ? basalt("import", store, "t", file, "--key", "id") : basalt("import", store, "t", file));
        } else if (keyed) {
            // Quicker for DuckDB than inserting into a table that has the key already.
            time(
                    title,
                    target,
                    DuckDbJob.command(store, "CREATE TABLE t AS " + select, "ALTER TABLE t ADD PRIMARY KEY (id)"));
        } else {
            time(title, target, DuckDbJob.command(store, "CREATE TABLE t AS " + select));
        }
        check(title, ask((isDuckDb ? "jdbc:duckdb:" : "jdbc:basalt:") + store, SUMS + "t"));
        return store;
    }

    private Path timeExport(String title, Target target, Path store, String extension) throws Exception {
        Path file = trial.directory().resolve("out." + extension);
        time(title, target, isDuckDb ? DuckDbJob.command(store, copy("t", file)) : basalt("export", store, "t", file));
        trial.record(title + ", size", Unit.MEBIBYTES, Target.NONE, Files.size(file) / Suite.MEBIBYTE);
        return file;
    }

    private void checkFile(Path file) throws SQLException {
        check(file.toString(), ask("jdbc:duckdb:", SUMS + RealTable.literal(file)));
    }

    private void check(String what, String found) {
        if (!found.equals(sums)) {
            throw new WrongAnswer(what + " has the sums " + found + ", not " + sums);
        }
    }

    private static String ask(String url, String query) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            StringJoiner values = new StringJoiner(", ");
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(row.getString(i));
            }
            return values.toString();
        }
    }

    private static List<String> basalt(Object... arguments) {
        String command = Objects.requireNonNullElse(System.getenv("BASALT_COMMAND"), "cli/target/basalt/bin/basalt");
        return Stream.concat(Stream.of(command), Stream.of(arguments))
                .map(String::valueOf)
                .toList();
    }

    private void time(String title, Target target, List<String> command) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("BASALT_JAVA_OPTS", "-Xmx1g");
        long start = System.nanoTime();
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IOException(title + " failed: " + output);
        }
        trial.record(title, Unit.MILLISECONDS, target, (System.nanoTime() - start) / 1e6);
    }
}
