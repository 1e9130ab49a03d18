package dev.basalt.bench.suite;

import dev.basalt.bench.result.Target;
import dev.basalt.bench.side.Store;
import dev.basalt.bench.side.Store.Mode;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Other shapes of data and use, on none of which Basalt may be slower than RocksDB. */
final class WideSuites {
    private static final int SCALE_DIVISOR = 5;
    private static final int TINY_ENTRIES = 1000;
    private static final int TABLES = 200;
    private static final int QUEUE_DEPTH = 100;

    private WideSuites() {}

    /** A million at the default scale. */
    static int count(Trial trial) {
        return trial.entries() / SCALE_DIVISOR;
    }

    static void prefixes(Trial trial) {
        putAndRead(trial, new Entries(KeyShape.PREFIXED, count(trial), Entries.VALUE_BYTES), true);
    }

    /** Large values are fewer, so as to take no more room than the entries of the main suites. */
    static void values(Trial trial, int valueBytes) {
        long fitting = Math.max(2, (long) trial.entries() * Entries.VALUE_BYTES / valueBytes);
        putAndRead(trial, new Entries(KeyShape.RANDOM, (int) Math.min(count(trial), fitting), valueBytes), false);
    }

    private static void putAndRead(Trial trial, Entries entries, boolean ranges) {
        try (Store store = trial.open(Mode.BUFFERED)) {
            Workload table = new Workload(store.table(0), entries);
            trial.timeLoad("put", Target.NO_WORSE, store, entries.count, table::putAll);
            table.scanAll();
            trial.time("get", Target.NO_WORSE, table::getRandom);
            if (ranges) {
                trial.time("seek and read 50", Target.NO_WORSE, table.rangeReader());
            }
        }
    }

    /** Never flushed by the benchmark, as a small store is not in use. */
    static void tiny(Trial trial) {
        try (Store store = trial.open(Mode.BUFFERED)) {
            Workload table =
                    new Workload(store.table(0), new Entries(KeyShape.RANDOM, TINY_ENTRIES, Entries.VALUE_BYTES));
            table.putAll();
            trial.time("get", Target.NO_WORSE, table::getRandom);
            trial.time("put", Target.NO_WORSE, step -> table.put(KeyShape.pick(step, TINY_ENTRIES)));
            table.scanAll();
        }
    }

    static void tables(Trial trial) {
        Entries entries = new Entries(KeyShape.RANDOM, count(trial), Entries.VALUE_BYTES);
        try (Store store = trial.side().open(trial.directory(), Mode.BUFFERED, TABLES)) {
            Workload[] tables = IntStream.range(0, TABLES)
                    .mapToObj(i -> new Workload(store.table(i), entries))
                    .toArray(Workload[]::new);
            trial.timeLoad("put", Target.NO_WORSE, store, entries.count, () -> {
                for (int index = 0; index < entries.count; index++) {
                    tables[index % TABLES].put(index);
                }
            });
            // Ten entries and more share a block, so this brings nearly all of them into the caches.
            for (int step = 0; step < entries.count / 5; step++) {
                getRandom(tables, step, entries.count);
            }
            trial.time("get", Target.NO_WORSE, step -> getRandom(tables, step, entries.count));
        }
    }

    private static void getRandom(Workload[] tables, long step, int count) {
        int index = KeyShape.pick(step, count);
        tables[index % TABLES].get(index);
    }

    /** A consumer that remembers where it was, and then one that seeks the head across the tombstones left behind. */
    static void queue(Trial trial) {
        int messages = count(trial) / 2;
        try (Store store = trial.open(Mode.BUFFERED)) {
            Workload queue =
                    new Workload(store.table(0), new Entries(KeyShape.SEQUENTIAL, QUEUE_DEPTH, Entries.VALUE_BYTES));
            queue.putAll();
            trial.timeLoad("push, and pop from the last position", Target.NO_WORSE, store, messages, () -> {
                for (int head = 0; head < messages; head++) {
                    pushAndPop(queue, Math.max(0, head - 1), head);
                }
            });
            AtomicLong head = new AtomicLong(messages);
            trial.time(
                    "push, and pop from the first key",
                    Target.NO_WORSE,
                    _ -> pushAndPop(queue, 0, head.getAndIncrement()));
            queue.scanAll();
        }
    }

    private static void pushAndPop(Workload queue, long from, long head) {
        queue.put(head + QUEUE_DEPTH);
        queue.seek(from, head);
        queue.delete(head);
    }
}
