package dev.basalt.jvm;

import static dev.basalt.jvm.Numbered.key;
import static dev.basalt.jvm.Numbered.value;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Harness;
import dev.basalt.Options;
import dev.basalt.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterruptTest {
    private static final int ROWS = 1000;
    private static final Options SMALL = Options.defaults().withMemoryBudget(128 << 10);

    @TempDir
    Path directory;

    @Test
    void everyCallWorksOnAnInterruptedThreadAndKeepsTheFlag() {
        Thread.currentThread().interrupt();
        try {
            for (int opening = 0; opening < 2; opening++) {
                try (Basalt db = Basalt.open(directory, SMALL)) {
                    Table table = Stores.inEveryLayout(db, ROWS);
                    db.writeAsync(new Batch().put(table, key(0), value(0))).join();
                    table.update(key(1), _ -> value(1));
                    IntStream.range(0, 3).forEach(way -> Stores.check(table, ROWS, way));
                    db.compact();
                    db.awaitIdle();
                    assertTrue(Basalt.verify(directory).isSound());
                    assertTrue(Thread.currentThread().isInterrupted());
                }
            }
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void interruptsDuringReadsAndSyncedWritesHarmNobody(boolean virtual) throws Exception {
        Path store = directory.resolve("store");
        int rounds = Harness.scaled(6, 300);
        try (Basalt db = Basalt.open(store, SMALL)) {
            Table table = Stores.inEveryLayout(db, ROWS);
            List<FutureTask<Void>> tasks = new ArrayList<>();
            List<Thread> victims = new ArrayList<>(Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().startsWith("basalt-"))
                    .toList());
            assertFalse(victims.isEmpty());
            for (int caller = 0; caller < 4; caller++) {
                Table own = db.table("caller" + caller);
                FutureTask<Void> task = new FutureTask<>(() -> work(db, table, own, rounds), null);
                tasks.add(task);
                Thread thread = (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).start(task);
                if (caller > 0) {
                    victims.add(thread);
                }
            }
            while (!tasks.stream().allMatch(Future::isDone)) {
                victims.forEach(Thread::interrupt);
                LockSupport.parkNanos(100_000);
            }
            for (int caller = 0; caller < tasks.size(); caller++) {
                tasks.get(caller).get();
                assertTrue(Numbered.isHeldBy(db.table("caller" + caller), rounds * 20));
            }
            table.put(key(ROWS), value(ROWS));
            assertEquals(Optional.empty(), db.stats().failure());
            assertEquals("locked", LockTest.openInChild(directory, store));
        }
    }

    private static void work(Basalt db, Table shared, Table own, int rounds) {
        for (int round = 0; round < rounds; round++) {
            for (int number = round * 20; number < (round + 1) * 20; number++) {
                // Cleared, so that the next interrupt comes during a call and not before it.
                Thread.interrupted();
                own.put(key(number), value(number));
            }
            // New files, so that the reads below touch their blocks for the first time.
            Numbered.put(db, shared, 0, ROWS / 4);
            db.flush();
            Stores.check(shared, ROWS, round);
        }
    }
}
