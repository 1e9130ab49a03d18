package dev.basalt.history;

import static dev.basalt.history.Rig.KIB;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Harness;
import dev.basalt.Key;
import dev.basalt.RecordCursor;
import dev.basalt.RecordReader;
import dev.basalt.RecordTable;
import dev.basalt.Snapshot;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transactions race each other, flushes, compaction and cooling, while readers check what must always hold. */
@SuppressWarnings("ThreadPriorityCheck") // A yield only makes conflicts likelier. No outcome depends on it.
class SerializableTest {
    private static final int WRITERS = 4;
    private static final int TRANSACTIONS = Harness.scaled(400, 20_000);

    record Account(@Key int id, long balance) {}

    record Shift(@Key int ward, @Key int doctor) {}

    /** Runs the writers to their end, with a reader and a thread that moves the data beside them. */
    private static void race(Rig rig, Consumer<Random> transaction, Runnable check) {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            CompletableFuture<Void> writers = CompletableFuture.allOf(IntStream.range(0, WRITERS)
                    .mapToObj(writer -> new Random(Harness.seed() + writer))
                    .map(random -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, TRANSACTIONS).forEach(_ -> transaction.accept(random)), threads))
                    .toArray(CompletableFuture<?>[]::new));
            List<Runnable> moves = List.of(rig.db::flush, rig.db::cool, rig::tick, rig.db::flush);
            CompletableFuture<Void> mover = CompletableFuture.runAsync(
                    () -> {
                        for (int i = 0; !writers.isDone(); i++) {
                            moves.get(i % moves.size()).run();
                        }
                    },
                    threads);
            do {
                check.run();
            } while (!writers.isDone());
            writers.join();
            mover.join();
        }
        check.run();
    }

    private static <R> List<R> rows(RecordCursor<R> cursor) {
        List<R> rows = new ArrayList<>();
        try (cursor) {
            while (cursor.next()) {
                rows.add(cursor.value());
            }
        }
        return rows;
    }

    @Test
    void transfersNeitherMakeNorLoseMoney() {
        int count = 200;
        try (Rig rig = new Rig(32 * KIB, KIB, 2)) {
            RecordTable<Account> accounts = rig.db.table("accounts", Account.class);
            IntStream.range(0, count).forEach(id -> accounts.put(new Account(id, 100)));
            race(
                    rig,
                    random -> {
                        // Most transfers meet on a few accounts.
                        int from = random.nextInt(random.nextBoolean() ? 4 : count);
                        int to = random.nextInt(random.nextBoolean() ? 4 : count);
                        rig.db.transact(transaction -> {
                            RecordTable<Account> mine = transaction.table(accounts);
                            long balance = mine.get(from).balance();
                            long amount = (balance + 1) / 2;
                            mine.put(new Account(from, balance - amount));
                            Thread.yield();
                            mine.put(new Account(to, mine.get(to).balance() + amount));
                            return null;
                        });
                    },
                    () -> {
                        try (Snapshot snapshot = rig.db.snapshot()) {
                            for (RecordReader<Account> view : List.of(accounts, snapshot.table(accounts))) {
                                assertEquals(
                                        100L * count,
                                        rows(view.scan(KeyRange.all())).stream()
                                                .mapToLong(Account::balance)
                                                .sum());
                                assertEquals(
                                        100L * count,
                                        Rig.column(view, "balance", Filter.greater("balance", 0L)).stream()
                                                .mapToLong(Long.class::cast)
                                                .sum());
                            }
                        }
                    });
        }
    }

    /** Each transaction writes a key that its rivals do not, so only the check of what they read keeps them apart. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void rangeReadsPreventWriteSkewAndPhantoms(boolean byColumn) {
        int wards = 3;
        try (Rig rig = new Rig(32 * KIB, KIB, 2)) {
            RecordTable<Shift> shifts = rig.db.table("shifts", Shift.class);
            IntStream.range(0, wards).forEach(ward -> shifts.put(new Shift(ward, 0)));
            BiFunction<RecordReader<Shift>, Integer, List<?>> onCall = (view, ward) -> byColumn
                    ? Rig.column(view, "doctor", Filter.equal("ward", ward))
                    : rows(view.scanReverse(KeyRange.prefix(view.key(ward)))).stream()
                            .map(Shift::doctor)
                            .toList();
            Consumer<List<?>> oneOrTwo =
                    doctors -> assertTrue(doctors.size() == 1 || doctors.size() == 2, "on call: " + doctors);
            race(
                    rig,
                    random -> rig.db.transact(transaction -> {
                        RecordTable<Shift> mine = transaction.table(shifts);
                        int ward = random.nextInt(wards);
                        List<?> doctors = onCall.apply(mine, ward);
                        oneOrTwo.accept(doctors);
                        Thread.yield();
                        if (doctors.size() == 2) {
                            mine.delete(ward, doctors.get(random.nextInt(2)));
                        } else {
                            mine.put(new Shift(ward, random.nextInt(50)));
                        }
                        return null;
                    }),
                    () -> {
                        try (Snapshot snapshot = rig.db.snapshot()) {
                            IntStream.range(0, wards)
                                    .forEach(ward -> oneOrTwo.accept(onCall.apply(snapshot.table(shifts), ward)));
                        }
                    });
        }
    }
}
