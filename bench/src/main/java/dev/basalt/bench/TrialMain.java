package dev.basalt.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.basalt.bench.result.Measurement;
import dev.basalt.bench.side.Side;
import dev.basalt.bench.suite.Linux;
import dev.basalt.bench.suite.Suite;
import dev.basalt.bench.suite.Trial;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** The JVM of one trial. It rehearses the suite on a small store, so that the JIT has compiled it, and then runs it. */
final class TrialMain {
    static final String OUTPUT_FILE = "measurements.tsv";
    static final int MIN_ENTRIES = 1000;

    private static final int REHEARSAL_ENTRIES_DIVISOR = 5;
    /** Enough for a few flushes and a merge. */
    private static final int MAX_REHEARSAL_ENTRIES = 1_000_000;

    private static final int REHEARSAL_PHASE_DIVISOR = 12;
    private static final long MEMORY_SAMPLE_NANOS = 100_000_000;

    private TrialMain() {}

    /** Takes the suite, side, scratch directory, entries, nanoseconds a phase and paced puts a second. */
    static void main(String[] args) throws Exception {
        Suite suite = Suite.valueOf(args[0]);
        Side side = Side.valueOf(args[1]);
        Path scratch = Path.of(args[2]);
        int entries = Integer.parseInt(args[3]);
        long phaseNanos = Long.parseLong(args[4]);
        double pace = Double.parseDouble(args[5]);

        boolean inProcess = !side.isProgram() && !suite.timesProcesses();
        if (inProcess) {
            Path rehearsal = Files.createDirectory(scratch.resolve("rehearsal"));
            int few = Math.clamp(entries / REHEARSAL_ENTRIES_DIVISOR, MIN_ENTRIES, MAX_REHEARSAL_ENTRIES);
            suite.run(new Trial(side, rehearsal, few, phaseNanos / REHEARSAL_PHASE_DIVISOR, pace, _ -> {}));
            delete(rehearsal);
        }

        List<String> lines = new ArrayList<>();
        Consumer<Measurement> sink = measurement -> {
            System.err.println(
                    "    " + measurement.title() + ": " + measurement.unit().format(measurement.value()));
            lines.add(measurement.toLine());
        };
        AtomicLong peakBytes = watchAnonymousMemory();
        suite.run(new Trial(side, Files.createDirectory(scratch.resolve("store")), entries, phaseNanos, pace, sink));
        if (inProcess) {
            Linux.memoryFigures(ProcessHandle.current(), peakBytes.get()).forEach(sink);
        }
        Files.write(scratch.resolve(OUTPUT_FILE), lines);
    }

    static void delete(Path directory) throws IOException {
        MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }

    /** The kernel keeps a peak only of all resident pages, among them the page cache behind mapped files. */
    private static AtomicLong watchAnonymousMemory() {
        AtomicLong peak = new AtomicLong(Linux.memoryBytes(ProcessHandle.current(), "RssAnon"));
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                LockSupport.parkNanos(MEMORY_SAMPLE_NANOS);
                peak.accumulateAndGet(Linux.memoryBytes(ProcessHandle.current(), "RssAnon"), Math::max);
            }
        });
        return peak;
    }
}
