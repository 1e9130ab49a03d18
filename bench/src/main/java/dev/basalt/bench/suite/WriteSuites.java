package dev.basalt.bench.suite;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Store;
import dev.basalt.bench.side.Store.Mode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** Writes: their rate, their latency and what they cost the disk. */
final class WriteSuites {
    private static final Target TWICE = Target.of(2);
    private static final int ENTRIES_PER_PACED_PUT = 6;

    private WriteSuites() {}

    static void overwrite(Trial trial) {
        Entries entries = new Entries(KeyShape.RANDOM, trial.entries(), Entries.VALUE_BYTES);
        try (Store store = trial.open(Mode.BUFFERED)) {
            Workload table = new Workload(store.table(0), entries);
            long written = Linux.ioBytes("write_bytes");
            long cancelled = Linux.ioBytes("cancelled_write_bytes");
            trial.timeLoad("put, batches of 1,000", TWICE, store, entries.count, table::putAllInBatches);
            entries.nextVersion();
            trial.timeLoad("overwrite", TWICE, store, entries.count, () -> {
                for (int index = 0; index < entries.count; index++) {
                    table.put(KeyShape.shuffle(index, entries.count));
                }
            });
            written = Linux.ioBytes("write_bytes") - written;
            cancelled = Linux.ioBytes("cancelled_write_bytes") - cancelled;
            double userBytes = 2.0 * entries.count * (entries.foundKey.length + entries.foundValue.length);
            trial.record("bytes written per user byte", Unit.FACTOR, Target.NO_WORSE, written / userBytes);
            trial.record(
                    "the same, less files deleted before write-back",
                    Unit.FACTOR,
                    Target.NONE,
                    (written - cancelled) / userBytes);
            table.scanAll();
        }
    }

    static void sequential(Trial trial) {
        Entries entries = new Entries(KeyShape.SEQUENTIAL, trial.entries(), Entries.VALUE_BYTES);
        try (Store store = trial.open(Mode.BUFFERED)) {
            Workload table = new Workload(store.table(0), entries);
            trial.timeLoad("sequential put", TWICE, store, entries.count, table::putAll);
            table.scanAll();
        }
    }

    static void synced(Trial trial) {
        try (Store store = trial.open(Mode.SYNCED)) {
            synced(trial, store, "synced put, 1 thread", Target.of(1.2), 1);
            synced(trial, store, "synced put, 16 threads", Target.of(2.5), 16);
        }
    }

    private static void synced(Trial trial, Store store, String title, Target target, int threads) {
        Supplier<Workload> handle =
                () -> new Workload(store.table(0), new Entries(KeyShape.RANDOM, 0, Entries.VALUE_BYTES));
        List<LongStream.Builder> acknowledged =
                Stream.generate(LongStream::builder).limit(threads).toList();
        List<LongConsumer> writers = new ArrayList<>();
        for (LongStream.Builder steps : acknowledged) {
            LongConsumer put = handle.get()::put;
            writers.add(put.andThen(steps));
        }
        trial.time(title, target, writers);
        acknowledged.forEach(steps -> steps.build().forEach(handle.get()::get));
    }

    /** Latency counts from when a put was due, so a stall is charged to every put that it delays. */
    static void latency(Trial trial) {
        Entries entries = new Entries(KeyShape.RANDOM, trial.entries(), Entries.VALUE_BYTES);
        try (Store store = trial.open(Mode.BUFFERED)) {
            Workload table = new Workload(store.table(0), entries);
            table.putAllInKeyOrder();
            store.settle();
            entries.nextVersion();
            int puts = entries.count / ENTRIES_PER_PACED_PUT;
            Histogram nanos = new Histogram(Duration.ofHours(1).toNanos(), 3);
            double intervalNanos = 1e9 / trial.pacedPutsPerSecond();
            long start = System.nanoTime();
            for (int index = 0; index < puts; index++) {
                long due = start + (long) (index * intervalNanos);
                while (System.nanoTime() - due < 0) {
                    Thread.onSpinWait();
                }
                table.put(index);
                nanos.recordValue(System.nanoTime() - due);
            }
            trial.record("put rate asked for", Unit.PER_SECOND, Target.NONE, trial.pacedPutsPerSecond());
            trial.record(
                    "put latency, p99.9", Unit.MICROSECONDS, Target.NO_WORSE, nanos.getValueAtPercentile(99.9) / 1e3);
            trial.record("put latency, worst", Unit.MICROSECONDS, Target.NO_WORSE, nanos.getMaxValue() / 1e3);
            for (int index = 0; index < puts; index += 100) {
                table.get(index);
            }
        }
    }
}
