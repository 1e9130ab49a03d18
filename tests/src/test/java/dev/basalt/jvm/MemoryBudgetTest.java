package dev.basalt.jvm;

import static dev.basalt.jvm.Numbered.key;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.Harness;
import dev.basalt.Snapshot;
import dev.basalt.Table;
import dev.basalt.compaction.Compactor;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.KeyRange;
import dev.basalt.model.TableOptions;
import dev.basalt.report.StoreStats;
import dev.basalt.report.StoreStats.StallCause;
import dev.basalt.store.Flusher;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryBudgetTest {
    private static final int SMALL_BUDGET_BYTES = 256 << 10;
    /** Several of these fill a memtable of the small budget. */
    private static final int BATCH_ROWS = 100;

    @TempDir
    Path directory;

    @Test
    void theBudgetHoldsUnderALoadManyTimesItsSizeAndTheHeaps() throws Exception {
        List<String> flags = List.of("-Xmx32m", "-XX:+ExitOnOutOfMemoryError");
        assertEquals("held", ChildJvm.answer(directory, Load.class, flags, "" + Harness.scaled(1 << 19, 1 << 23)));
    }

    static final class Load {
        private static final int BUDGET_BYTES = 8 << 20;
        private static final int VALUE_BYTES = 256;

        private Load() {}

        static void main(String[] args) {
            int rows = Integer.parseInt(args[0]);
            try (Basalt db = Basalt.open(Path.of("store"), Stores.BUFFERED.withMemoryBudget(BUDGET_BYTES))) {
                Table table = db.table("t");
                db.configure("t", new TableOptions(TableOptions.LayoutPolicy.AUTO, true));
                for (int i = 0; i < rows; i++) {
                    // An odd multiplier visits every number below a power of two, in scattered order.
                    int number = (i * 0x9E3779B1) & (rows - 1);
                    table.put(key(number), digits(number));
                    if (i % 1000 == 0) {
                        checkBudget(db);
                    }
                }
                readBack(db, rows);
                // Compressed blocks go through the cache.
                assertTrue(db.stats().memory().cacheEvictions() > 0);
                db.cool();
                readBack(db, rows);
                assertEquals(1, db.stats().coldShare());
            }
            System.out.println("held");
        }

        private static void readBack(Basalt db, int rows) {
            for (int number = 0; number < rows; number += 97) {
                assertArrayEquals(digits(number), db.table("t").get(key(number)));
                checkBudget(db);
            }
        }

        private static byte[] digits(int number) {
            byte[] noise = new byte[VALUE_BYTES / 2];
            new SplittableRandom(number).nextBytes(noise);
            return HexFormat.of().formatHex(noise).getBytes(StandardCharsets.US_ASCII);
        }

        private static void checkBudget(Basalt db) {
            StoreStats stats = db.stats();
            assertEquals(Optional.empty(), stats.failure());
            assertTrue(stats.memory().memtableBytes() + stats.memory().cacheBytes() <= BUDGET_BYTES, stats::toString);
        }
    }

    @Test
    void aSlowFlushShowsAsTheCauseOfAStall() throws Exception {
        assertStallsOn(Flusher.class, StallCause.FLUSH);
    }

    @Test
    void aSlowCompactionShowsAsTheCauseOfAStall() throws Exception {
        assertStallsOn(Compactor.class, StallCause.COMPACTION);
    }

    private void assertStallsOn(Class<?> heldWork, StallCause cause) throws Exception {
        WatchedDirectory files = new WatchedDirectory(directory);
        try (Basalt db = Stores.open(files, SMALL_BUDGET_BYTES, 2);
                ExecutorService threads = Executors.newSingleThreadExecutor()) {
            Table table = db.table("t");
            assertEquals(Duration.ZERO, db.stats().stalls().get(cause));
            files.hold(heldWork);
            AtomicBoolean enough = new AtomicBoolean();
            Future<?> writer = threads.submit(() -> {
                while (!enough.get()) {
                    Numbered.put(db, table, 0, 10);
                }
            });
            try {
                Stores.await(
                        "the stall shows",
                        () -> files.isHolding()
                                && db.stats().stalls().get(cause).isPositive());
                assertTrue(db.stats().memory().memtableBytes() <= SMALL_BUDGET_BYTES / 2);
                assertTrue(Numbered.isHeldBy(table, 10), "reads go on");
            } finally {
                enough.set(true);
                files.release();
            }
            writer.get();
            assertTrue(cause == StallCause.COMPACTION
                    || db.stats().stalls().get(StallCause.COMPACTION).isZero());
        }
    }

    @Test
    void flushedMemtablesAreFreedWhileTheOnlyBackgroundThreadIsBusy() {
        WatchedDirectory files = new WatchedDirectory(directory);
        try (Basalt db = Stores.open(files, SMALL_BUDGET_BYTES, 1)) {
            try {
                Table table = db.table("t");
                Runnable flushOneMore = () -> {
                    Numbered.put(db, table, 0, BATCH_ROWS);
                    db.flush();
                };
                files.hold(Compactor.class);
                Stores.await("a compaction is held up", () -> {
                    if (db.stats().upperRuns() < 10) {
                        flushOneMore.run();
                    }
                    return files.isHolding();
                });
                flushOneMore.run();
                Stores.await(
                        "the memtable is freed", () -> db.stats().snapshots().heldMemtableBytes() == 0);
            } finally {
                files.release();
            }
        }
    }

    @Test
    void aThreadWithAnOpenCursorAndOldSnapshotsNeverBlocksItsOwnWrites() {
        try (Basalt db = Stores.open(new LocalDirectory(directory), SMALL_BUDGET_BYTES, 2)) {
            Table table = Stores.inEveryLayout(db, BATCH_ROWS);
            List<Snapshot> snapshots = new ArrayList<>();
            try (Cursor cursor = table.scan(KeyRange.all())) {
                for (int batch = 1; batch <= 100; batch++) {
                    snapshots.add(db.snapshot());
                    Numbered.put(db, table, batch * BATCH_ROWS, (batch + 1) * BATCH_ROWS);
                }
                Numbered.put(db, table, 0, BATCH_ROWS);
                db.compact();
                db.awaitIdle();

                StoreStats.Snapshots held = db.stats().snapshots();
                assertEquals(100, held.open());
                assertTrue(held.heldMemtableBytes() > 4 * SMALL_BUDGET_BYTES, held::toString);
                assertTrue(held.heldFileBytes() > 0, held::toString);
                assertTrue(Numbered.isNextIn(cursor, 0, BATCH_ROWS));
            }
            for (int age = 0; age < snapshots.size(); age += 33) {
                assertTrue(Numbered.isHeldBy(snapshots.get(age).table("t"), (age + 1) * BATCH_ROWS));
            }
            snapshots.forEach(Snapshot::close);
            Stores.await("nothing is held", () -> db.stats().snapshots().equals(new StoreStats.Snapshots(0, 0, 0)));
        }
    }
}
