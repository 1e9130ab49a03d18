package dev.basalt.bench.suite;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Program;
import dev.basalt.bench.side.RespServer;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** The TCP server under {@code valkey-benchmark}, which stops at the first error that it is sent. */
final class ServerSuites implements AutoCloseable {
    private static final int VALUE_BYTES = 100;
    private static final int PIPELINE = 32;
    private static final String PIPELINED = "-P " + PIPELINE + " ";

    private final Trial trial;
    private final RespServer server;
    private final int connections;
    private final int keys;
    private long peakBytes;

    private ServerSuites(Trial trial, boolean synced, int connections, int keys) throws IOException {
        this.trial = trial;
        this.connections = connections;
        this.keys = keys;
        this.server = RespServer.start(trial.side(), trial.directory(), synced);
    }

    static void synced(Trial trial) throws IOException, InterruptedException {
        try (ServerSuites suite = new ServerSuites(trial, true, 32, trial.entries() / 5)) {
            suite.load();
            suite.time("SET, pipelined", Target.of(1.2), PIPELINED + "-t set");
            suite.time("SET", Target.NO_WORSE, "-t set");
            suite.warmReads();
            suite.time("GET", Target.of(0.9), "-t get");
            suite.checkStrings();
            suite.time("INCR, pipelined", Target.of(1.2), PIPELINED + "-t incr");
            suite.checkCounting();
        }
    }

    static void buffered(Trial trial) throws IOException, InterruptedException {
        try (ServerSuites suite = new ServerSuites(trial, false, 32, trial.entries() / 5)) {
            suite.load();
            suite.time("SET, pipelined", Target.of(3), PIPELINED + "-t set");
            suite.warmReads();
            for (String command : List.of("GET", "MGET")) {
                suite.time(command + ", pipelined", Target.of(3), PIPELINED + "-t " + command);
            }
            suite.checkStrings();
            suite.time("HSET, pipelined", Target.of(3), PIPELINED + "-t hset");
            suite.checkHash();
        }
    }

    static void scale(Trial trial) throws IOException, InterruptedException {
        try (ServerSuites suite = new ServerSuites(trial, true, 1000, 2 * trial.entries())) {
            trial.record("load, pipelined", Unit.PER_SECOND, Target.NONE, suite.load());
            suite.time("SET", Target.NONE, "-t set");
            suite.time("GET", Target.NONE, "-t get");
            suite.time("GET, pipelined", Target.NONE, PIPELINED + "-t get");
            suite.checkStrings();
        }
    }

    /** Sets every key, so that each later get finds one. */
    private double load() throws IOException, InterruptedException {
        return onEveryKey("set");
    }

    /** As in the other suites, reads begin with a pass that fills the caches. */
    private void warmReads() throws IOException, InterruptedException {
        server.settle();
        onEveryKey("get");
    }

    private double onEveryKey(String command) throws IOException, InterruptedException {
        // The last round of pipelines may be left unsent.
        return benchmark("--sequential -n " + (keys + connections * PIPELINE) + " " + PIPELINED + "-t " + command);
    }

    private void time(String title, Target target, String arguments) throws IOException, InterruptedException {
        server.settle();
        long seconds = Math.max(1, Math.round(trial.phaseNanos() / 1e9));
        // A seed for each phase, so that none repeats the keys of an earlier one.
        String timed = "--seed " + (title.hashCode() & 0xFFFF) + " --duration " + seconds + " " + arguments;
        trial.record(title, Unit.PER_SECOND, target, benchmark(timed));
    }

    private double benchmark(String arguments) throws IOException, InterruptedException {
        List<String> lines = Program.VALKEY_BENCHMARK.run(
                server.port(), "--csv -c " + connections + " -d " + VALUE_BYTES + " -r " + keys + " " + arguments);
        peakBytes = Math.max(peakBytes, Linux.memoryBytes(server.process(), "RssAnon"));
        // A title and one row. Kvrocks also draws a warning that it lacks some of Redis's settings.
        if (lines.stream().filter(line -> line.startsWith("\"")).count() != 2) {
            throw new WrongAnswer("valkey-benchmark said " + lines);
        }
        return Double.parseDouble(lines.getLast().split("\",\"", -1)[1]);
    }

    private List<String> ask(String command) throws IOException, InterruptedException {
        return Program.VALKEY_CLI.run(server.port(), command);
    }

    /** A sample of a thousand, since not every side can count its keys. */
    private void checkStrings() throws IOException, InterruptedException {
        StringBuilder command = new StringBuilder("MGET");
        for (long i = 0; i < 1000; i++) {
            command.append(String.format(Locale.ROOT, " key:%012d", i * (keys - 1) / 999));
        }
        long whole = ask(command.toString()).stream()
                .filter(value -> value.length() == VALUE_BYTES)
                .count();
        check("whole values", 1000, whole);
    }

    private void checkCounting() throws IOException, InterruptedException {
        int increments = 10 * connections * PIPELINE;
        benchmark("-n " + increments + " " + PIPELINED + "INCR tally");
        check("increments", increments, Long.parseLong(ask("GET tally").getFirst()));
    }

    private void checkHash() throws IOException, InterruptedException {
        // The last pipelines may still be running.
        server.settle();
        long whole = ask("HVALS myhash").stream()
                .filter(value -> value.length() == VALUE_BYTES)
                .count();
        check("whole fields", Long.parseLong(ask("HLEN myhash").getFirst()), whole);
    }

    private static void check(String what, long expected, long actual) {
        if (actual != expected) {
            throw new WrongAnswer("there are " + actual + " " + what + ", not " + expected);
        }
    }

    @Override
    public void close() {
        try (server) {
            if (trial.side().isProgram()) {
                Linux.memoryFigures(server.process(), peakBytes).forEach(trial.sink());
            }
        }
    }
}
