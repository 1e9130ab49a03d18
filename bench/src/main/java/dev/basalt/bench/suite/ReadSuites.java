package dev.basalt.bench.suite;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.result.Unit;
import dev.basalt.bench.side.Side;
import dev.basalt.bench.side.Store;
import dev.basalt.bench.side.Store.Mode;
import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import site.ycsb.generator.ScrambledZipfianGenerator;

/** Reads of random keys: hot, cooled and evicted. */
final class ReadSuites {
    static final String RANDOM_PUT = "random put";

    private static final Target HOT_READ = new Target(3, 1.5);
    static final Target COLD_READ = Target.of(1.5);
    /** RocksDB reads one block a get, so this allows twice its bytes. */
    private static final Target ABOUT_ONE_BLOCK = Target.of(0.5);

    private static final int ENTRIES_PER_EVICTED_GET = 2500;
    private static final int ZIPFIAN_PICKS = 1 << 21;

    private ReadSuites() {}

    /** @param share how much of each target applies */
    static void hot(Trial trial, double share) throws IOException, InterruptedException {
        Entries entries = new Entries(KeyShape.RANDOM, trial.entries(), Entries.VALUE_BYTES);
        Target read = HOT_READ.times(share);
        try (Store store = trial.open(Mode.BUFFERED)) {
            Workload table = new Workload(store.table(0), entries);
            if (trial.side() == Side.LMDB) {
                // Only its reads are compared, and key order gives it its densest tree.
                table.putAllInKeyOrder();
                store.settle();
            } else {
                trial.timeLoad(RANDOM_PUT, Target.of(3 * share), store, entries.count, table::putAll);
            }
            // Checks the load, and fills the caches.
            table.scanAll();
            trial.time("get, after the load", read, table::getRandom);
            trial.time("get, absent key", Target.of(2 * share), table::getAbsent);
            int[] picks = zipfianPicks(entries.count);
            trial.time("get, Zipfian", Target.NO_WORSE, step -> table.get(picks[(int) (step % ZIPFIAN_PICKS)]));
            scans(trial, "after the load", read, table, entries.count);
            store.compact();
            // Twice, since one pass does not push the blocks of replaced files out of RocksDB's cache.
            table.scanAll();
            table.scanAll();
            trial.time("get, after compaction", read, table::getRandom);
            scans(trial, "after compaction", read, table, entries.count);
        }
        if (trial.side() != Side.LMDB) {
            reopen(trial, entries);
            evicted(trial, Mode.BUFFERED, entries);
        }
    }

    private static void scans(Trial trial, String when, Target target, Workload table, int count) {
        trial.time("seek and read 50, " + when, target, table.rangeReader());
        trial.timePasses("full scan, " + when, target, count, table::scanAll);
        trial.timePasses("reverse scan, " + when, target, count, table::scanAllReverse);
    }

    static void cold(Trial trial) throws IOException, InterruptedException {
        Entries entries = new Entries(KeyShape.RANDOM, trial.entries(), Entries.VALUE_BYTES);
        try (Store store = trial.open(Mode.COLD)) {
            Workload table = new Workload(store.table(0), entries);
            table.putAllInKeyOrder();
            store.compact();
            table.scanAll();
            trial.time("get", COLD_READ, table::getRandom);
            trial.time("seek and read 50", COLD_READ, table.rangeReader());
        }
        evicted(trial, Mode.COLD, entries);
    }

    /** Drawn ahead, because a draw costs as much as a get. */
    private static int[] zipfianPicks(int count) {
        ScrambledZipfianGenerator generator = new ScrambledZipfianGenerator(count);
        return IntStream.generate(() -> generator.nextValue().intValue())
                .limit(ZIPFIAN_PICKS)
                .toArray();
    }

    private static void reopen(Trial trial, Entries entries) {
        long start = System.nanoTime();
        try (Store store = trial.open(Mode.BUFFERED)) {
            new Workload(store.table(0), entries).get(0);
            trial.record("open, and one get", Unit.MILLISECONDS, Target.NO_WORSE, (System.nanoTime() - start) / 1e6);
        }
    }

    /** The gets are too few to meet the same block often. A first round of them brings in filters and indexes. */
    private static void evicted(Trial trial, Mode mode, Entries entries) throws IOException, InterruptedException {
        int gets = Math.max(10, Math.min(entries.count / ENTRIES_PER_EVICTED_GET, 5000));
        Linux.evict(trial.directory());
        long atOpen = Linux.ioBytes("read_bytes");
        try (Store store = trial.open(mode)) {
            Workload table = new Workload(store.table(0), entries);
            LongStream.range(0, gets).forEach(table::getRandom);
            long atStart = Linux.ioBytes("read_bytes");
            long start = System.nanoTime();
            LongStream.range(gets, 2L * gets).forEach(table::getRandom);
            trial.record("evicted get", Unit.MICROSECONDS, Target.NO_WORSE, (System.nanoTime() - start) / 1e3 / gets);
            trial.record(
                    "evicted get, bytes read",
                    Unit.BYTES,
                    ABOUT_ONE_BLOCK,
                    (double) (Linux.ioBytes("read_bytes") - atStart) / gets);
            // Shows a store whose later gets are cheap only because it has read everything ahead.
            trial.record(
                    "evicted, read by open and first gets",
                    Unit.MEBIBYTES,
                    ABOUT_ONE_BLOCK,
                    (atStart - atOpen) / Suite.MEBIBYTE);
        }
    }
}
