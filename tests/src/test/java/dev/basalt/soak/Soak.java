package dev.basalt.soak;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Options;
import dev.basalt.RecordTable;
import dev.basalt.Snapshot;
import dev.basalt.soak.Script.Order;
import dev.basalt.soak.Script.Progress;
import dev.basalt.sql.Result;
import dev.basalt.sql.Session;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Writers, readers, SQL, expiry, tags and backups on one store at once. The store's clock moves only by {@link #tick}. */
final class Soak implements AutoCloseable {
    private static final int STEPS_A_COMMIT = 25;
    private static final int KEPT_TAGS = 3;

    final Basalt db;
    final Map<String, LongAdder> rounds = new TreeMap<>();
    private final Script script;
    private final Path backup;
    private final Duration second;
    private final ReadWriteLock clockLock = new ReentrantReadWriteLock();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> work = new ArrayList<>();
    private final Deque<Map.Entry<String, Checks>> tags = new ArrayDeque<>();
    private volatile Instant now = Instant.EPOCH;
    private volatile boolean ending;

    /** {@code second} is how long a second of the store's really takes. */
    Soak(Path directory, Script script, Options options, Duration second) {
        this.db = Basalt.open(directory.resolve("store"), options.withClock(() -> now));
        this.script = script;
        this.backup = directory.resolve("backup");
        this.second = second;
        db.table("orders", Order.class);
        db.table("documents");
        for (int writer = 0; writer < Script.WRITERS; writer++) {
            db.table("progress", Progress.class).put(new Progress(writer, 0));
        }
        repeat("batches", 0.002, _ -> write(0));
        repeat("transactions", 0.002, _ -> write(1));
        repeat("reads", 0.01, this::read);
        repeat("long reads", 0, this::readSlowly);
        repeat("queries", 3, _ -> query());
        repeat("tags", 20, this::tag);
        repeat("backups", 45, this::backUp);
    }

    /** {@code round} is counted once it has done its checks. */
    private void repeat(String name, double secondsApart, Consumer<RandomGenerator> round) {
        LongAdder count = rounds.computeIfAbsent(name, _ -> new LongAdder());
        work.add(threads.submit(() -> {
            RandomGenerator random = new SplittableRandom(name.hashCode());
            while (pause(secondsApart)) {
                round.accept(random);
                count.increment();
            }
        }));
    }

    /** Returns whether to go on. */
    private boolean pause(double seconds) {
        for (double left = seconds; left > 0 && !ending; left--) {
            LockSupport.parkNanos((long) (Math.min(left, 1) * (double) second.toNanos()));
        }
        return !ending;
    }

    /** Lets a second pass, and throws whatever a check has found. */
    void tick() throws ExecutionException, InterruptedException {
        Thread.sleep(second);
        clockLock.writeLock().lock();
        try {
            now = now.plusSeconds(1);
        } finally {
            clockLock.writeLock().unlock();
        }
        for (Future<?> task : work) {
            if (task.isDone()) {
                task.get();
            }
        }
    }

    /** So that the time of a state is known. */
    private <T> Map.Entry<T, Checks> withClockHeld(Supplier<T> state) {
        clockLock.readLock().lock();
        try {
            return Map.entry(state.get(), new Checks(script, now));
        } finally {
            clockLock.readLock().unlock();
        }
    }

    private void write(int writer) {
        RecordTable<Progress> progress = db.table("progress", Progress.class);
        RecordTable<Order> orders = db.table("orders", Order.class);
        dev.basalt.Table documents = db.table("documents");
        long first = progress.get(writer).steps();
        if (first >= (now.getEpochSecond() + 1) * Script.STEPS_A_SECOND) {
            return;
        }
        Progress after = new Progress(writer, first + STEPS_A_COMMIT);
        if (writer == 0) {
            Batch batch = new Batch().put(progress, after);
            steps(writer, first, (id, order, expiry) -> {
                if (order == null) {
                    batch.delete(orders, id).delete(documents, Script.keyOf(id));
                } else if (expiry == null) {
                    batch.put(orders, order).put(documents, order.key(), order.document());
                } else {
                    batch.put(orders, order, expiry).put(documents, order.key(), order.document(), expiry);
                }
            });
            db.write(batch);
            return;
        }
        db.transact(tx -> {
            assertEquals(first, tx.table(progress).get(writer).steps());
            tx.table(progress).put(after);
            steps(writer, first, (id, order, expiry) -> {
                if (order == null) {
                    tx.table(orders).delete(id);
                    tx.table("documents").delete(Script.keyOf(id));
                } else if (expiry == null) {
                    tx.table(orders).put(order);
                    tx.table("documents").put(order.key(), order.document());
                } else {
                    tx.table(orders).put(order, expiry);
                    tx.table("documents").put(order.key(), order.document(), expiry);
                }
            });
            return null;
        });
    }

    private interface Write {
        void make(long id, Order order, Instant expiry);
    }

    private void steps(int writer, long first, Write write) {
        for (long step = first; step < first + STEPS_A_COMMIT; step++) {
            long id = script.idOf(writer, step);
            write.make(id, script.order(id, step), Script.expiry(step));
        }
    }

    private void read(RandomGenerator random) {
        Map.Entry<Snapshot, Checks> state = withClockHeld(db::snapshot);
        try (Snapshot snapshot = state.getKey()) {
            state.getValue().someKeys(snapshot, random);
        }
    }

    /** A snapshot that outlives the files and memtables of its moment. */
    private void readSlowly(RandomGenerator random) {
        Map.Entry<Snapshot, Checks> state = withClockHeld(db::snapshot);
        try (Snapshot snapshot = state.getKey()) {
            for (int i = 0; i < 40 && pause(1); i++) {
                state.getValue().someKeys(snapshot, random);
            }
        }
    }

    private void query() {
        try (Session session = new Session(db)) {
            Map.Entry<Result, Checks> state = withClockHeld(() -> session.execute(Checks.TOTALS));
            try (Result result = state.getKey()) {
                state.getValue().totals(result);
            }
        }
    }

    private void tag(RandomGenerator random) {
        tags.add(withClockHeld(() -> db.createTag("at-" + rounds.get("tags")).name()));
        Map.Entry<String, Checks> oldest = tags.getFirst();
        try (Snapshot then = db.asOf(oldest.getKey())) {
            IntStream.range(0, 100).forEach(_ -> oldest.getValue().someKeys(then, random));
        }
        if (tags.size() > KEPT_TAGS) {
            db.dropTag(tags.removeFirst().getKey());
        }
    }

    private void backUp(RandomGenerator random) {
        db.backup(backup);
        Checks checks = new Checks(script, now);
        try (Basalt copy = Basalt.open(
                        backup, Options.defaults().withReadOnly(true).withClock(checks::now));
                Snapshot state = copy.snapshot();
                Session session = new Session(copy);
                Result totals = session.execute(Checks.TOTALS)) {
            checks.totals(totals);
            IntStream.range(0, 100).forEach(_ -> checks.someKeys(state, random));
        }
    }

    @Override
    public void close() throws ExecutionException {
        ending = true;
        try (db) {
            threads.close();
        }
        for (Future<?> task : work) {
            com.google.common.util.concurrent.Uninterruptibles.getUninterruptibly(task);
        }
    }
}
