package dev.basalt.bench.suite;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;

/** DuckDB as a whole process: a fresh JVM that opens a database through the JDBC driver and runs some statements. */
final class DuckDbJob {
    private DuckDbJob() {}

    /** Takes the database's file, then the statements. */
    static void main(String[] args) throws SQLException {
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:" + args[0]);
                Statement statement = duck.createStatement()) {
            for (int i = 1; i < args.length; i++) {
                statement.execute(args[i]);
            }
        }
    }

    /** With nothing on the class path but this class and the driver. */
    static List<String> command(Path database, String... statements) {
        String classPath = Stream.of(DuckDbJob.class, DuckDBDriver.class)
                .map(type -> Path.of(URI.create(type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString()))
                        .toString())
                .collect(Collectors.joining(File.pathSeparator));
        return Stream.concat(
                        Stream.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "--enable-native-access=ALL-UNNAMED",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-cp",
                                classPath,
                                DuckDbJob.class.getName(),
                                database.toString()),
                        Stream.of(statements))
                .toList();
    }
}
