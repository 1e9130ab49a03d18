package dev.basalt.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The built jar under spark-submit, with two executors in JVMs of their own, beside the built {@code basalt} command. */
class ClusterIT {
    private static final String BASALT =
            Path.of("../cli/target/basalt/bin/basalt").toAbsolutePath().toString();
    private static final String QUICK_JVM = "-XX:TieredStopAtLevel=1";
    private static final String CHANGES =
            "UPDATE flights SET dep_delay = dep_delay + 1000, tailnum = NULL WHERE flight % 50 = 0;"
                    + " DELETE FROM flights WHERE flight % 170 = 1";
    private static final List<String> QUERIES = List.of(
            "SELECT count(*), count(tailnum), min(dep_delay), max(dep_delay), max(tailnum) FROM flights",
            "SELECT carrier, count(*), sum(dep_delay) FROM flights WHERE dep_delay > 15 GROUP BY carrier ORDER BY carrier",
            "SELECT tailnum, count(DISTINCT flight) AS n FROM flights WHERE tailnum LIKE 'N1%' GROUP BY tailnum ORDER BY n DESC, tailnum LIMIT 20");

    @TempDir
    Path directory;

    @Test
    @Timeout(300)
    void fourShardsWithOverwrittenRowsAnswerAsOneStoreDoes() throws Exception {
        String whole = directory + "/whole";
        Path shards = directory.resolve("out/shards");
        basalt("import", whole, "flights", flights().toString(), "--key", "time_hour,carrier,flight", "--null", "NA");
        String output = Command.output(Submit.command(
                directory.resolve("spark"),
                ClusterProgram.class,
                List.of(
                        QUICK_JVM,
                        "--master",
                        "local-cluster[2,1,1024]",
                        "--conf",
                        "spark.executor.extraJavaOptions=" + QUICK_JVM),
                Stream.concat(Stream.of(BASALT, whole, shards.toString(), CHANGES), QUERIES.stream())
                        .toArray(String[]::new)));
        assertTrue(output.contains("a planted failure"), output);
        assertTrue(output.contains("read by org.apache.spark.executor.CoarseGrainedExecutorBackend"), output);

        basalt("sql", whole, CHANGES);
        List<String> expected = new ArrayList<>();
        for (String query : QUERIES) {
            basalt("sql", whole, query, "--format", "csv").lines().skip(1).forEach(line -> expected.add("row " + line));
        }
        assertEquals(
                expected, output.lines().filter(line -> line.startsWith("row ")).toList());
        try (Stream<Path> all = Files.walk(directory)) {
            assertEquals(
                    List.of(),
                    all.filter(path -> path.getFileName().toString().startsWith(".spark-"))
                            .toList());
        }
    }

    private static String basalt(String... arguments) throws IOException, InterruptedException {
        return Command.output(new ProcessBuilder(
                Stream.concat(Stream.of(BASALT), Stream.of(arguments)).toList()));
    }

    /** The real ones if they are at hand. */
    private Path flights() throws IOException {
        String data = System.getenv("BASALT_DATA");
        if (data != null) {
            return Path.of(data, "nyc_flights.csv.gz");
        }
        Random random = new Random(1);
        Stream<String> rows = IntStream.range(0, 20_000)
                .mapToObj(i -> Instant.ofEpochSecond(i / 500 * 3600L) + ",C" + random.nextInt(5) + "," + i % 500 + ",N"
                        + random.nextInt(300) + "," + random.nextInt(-10, 60));
        return Files.write(
                directory.resolve("flights.csv"),
                Stream.concat(Stream.of("time_hour,carrier,flight,tailnum,dep_delay"), rows)
                        .toList());
    }
}
