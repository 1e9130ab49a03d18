package dev.basalt.bench;

import dev.basalt.bench.result.Measurement;
import dev.basalt.bench.result.Report;
import dev.basalt.bench.result.Results;
import dev.basalt.bench.result.Series;
import dev.basalt.bench.side.Side;
import dev.basalt.bench.suite.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code bench/run} command. */
@Command(
        name = "bench/run",
        sortOptions = false,
        description = "Runs Basalt beside RocksDB, LMDB and DuckDB, and prints the ratios.")
final class Bench implements Callable<Integer> {
    private final Path project;
    private final Results results;
    private final Instant started = Instant.now();

    @Parameters(paramLabel = "SUITE", description = "Any of ${COMPLETION-CANDIDATES}. Default: all but the large ones.")
    List<Suite> suites = new ArrayList<>();

    @Option(
            names = "--entries",
            paramLabel = "N",
            description = "The scale. Default: 5 million, 3 million for SQL, and ten times that if large.")
    @Nullable
    Integer entries;

    @Option(names = "--runs", paramLabel = "N", description = "Runs a side. Default: ${DEFAULT-VALUE}.")
    int runs = 3;

    @Option(
            names = "--seconds",
            paramLabel = "S",
            description = "The length of a timed phase. Default: ${DEFAULT-VALUE}.")
    double seconds = 1.5;

    @Option(
            names = "--sides",
            split = ",",
            paramLabel = "SIDE",
            description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Side> sides = List.of(Side.values());

    @Option(names = "--jvm-option", paramLabel = "OPTION", description = "Passed to every measured JVM.")
    List<String> jvmOptions = new ArrayList<>();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    private Bench(Path project) {
        this.project = project;
        this.results = new Results(project.resolve("bench/target/results"));
    }

    static void main(String[] args) {
        CommandLine command = new CommandLine(new Bench(Path.of(System.getProperty("basalt.project", "."))));
        command.setExecutionExceptionHandler((failure, _, _) -> {
            System.err.println("bench/run: " + failure.getMessage());
            return 1;
        });
        System.exit(command.execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (runs < 1 || !(seconds > 0) || (entries != null && entries < TrialMain.MIN_ENTRIES)) {
            throw new IllegalArgumentException(
                    "--runs and --seconds must be positive, and --entries at least " + TrialMain.MIN_ENTRIES);
        }
        Set<Suite> chosen = new TreeSet<>(
                suites.isEmpty()
                        ? Stream.of(Suite.values())
                                .filter(suite -> !suite.isLarge())
                                .toList()
                        : suites);
        Launcher launcher = new Launcher(project.resolve("bench/target/scratch"), jvmOptions, (long) (seconds * 1e9));
        List<String> measured = new ArrayList<>();
        for (Suite suite : chosen) {
            if (measure(suite, launcher)) {
                measured.add(suite.toString());
            }
        }
        print(measured);
        return 0;
    }

    @Command(name = "report", description = "Prints the latest results of every suite, and draws docs/performance.svg.")
    void report() throws IOException {
        Report report = print(Stream.of(Suite.values()).map(Suite::toString).toList());
        Files.writeString(project.resolve("docs/performance.svg"), report.svg());
    }

    private Report print(List<String> names) throws IOException {
        Report report = new Report(results, names);
        if (report.isEmpty()) {
            throw new IOException("there are no results to report");
        }
        System.out.print(report.markdown());
        return report;
    }

    /** Returns false if the suite cannot be run. */
    private boolean measure(Suite suite, Launcher launcher) throws IOException, InterruptedException {
        List<Side> playing = suite.sides().stream().filter(sides::contains).toList();
        double pace = suite == Suite.LATENCY ? halfOfRocksPutRate() : 0;
        if (playing.isEmpty()) {
            return skip(suite, "its sides are " + suite.sides());
        } else if (suite.needsRealData() && System.getenv(Suite.DATA_VARIABLE) == null) {
            return skip(suite, "set " + Suite.DATA_VARIABLE + " to the folder of real data");
        } else if (!suite.missingPrograms().isEmpty()) {
            return skip(suite, "put " + suite.missingPrograms() + " on the PATH");
        } else if (suite == Suite.LATENCY && pace == 0) {
            return skip(suite, "its rate comes from RocksDB's results in " + Suite.HOT + ", so run that first");
        }
        int size = entries == null ? suite.defaultEntries() : entries;
        Map<Side, List<Measurement>> measurements = new EnumMap<>(Side.class);
        for (int run = 1; run <= runs; run++) {
            for (Side side : playing) {
                long elapsed = Duration.between(started, Instant.now()).toSeconds();
                System.err.printf(
                        "[%d:%02d] %s, %s, run %d of %d%n", elapsed / 60, elapsed % 60, suite, side.title(), run, runs);
                List<Measurement> soFar = measurements.computeIfAbsent(side, _ -> new ArrayList<>());
                soFar.addAll(launcher.run(suite, side, size, pace));
                results.save(suite.toString(), side, new Series(size, started, soFar));
            }
        }
        return true;
    }

    private double halfOfRocksPutRate() throws IOException {
        Series rocks = results.load(Suite.HOT.toString()).get(Side.ROCKSDB);
        return rocks == null ? 0 : rocks.median(Suite.PACING_FIGURE).orElse(0) / 2;
    }

    private static boolean skip(Suite suite, String reason) {
        System.err.println("Skipping " + suite + ": " + reason + ".");
        return false;
    }
}
