package dev.basalt.crash;

import static dev.basalt.crash.Contents.bytes;
import static dev.basalt.crash.Contents.text;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.Basalt;
import dev.basalt.Batch;
import dev.basalt.Table;
import dev.basalt.Transaction;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import dev.basalt.model.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the log's sync still, to see who waits for it and who shares the next. */
@ExtendWith(QuietLog.class)
class SharedSyncTest {
    private static final byte[] KEY = bytes("key");
    private static final int WRITERS = 50;

    enum Write {
        PUT,
        UPDATE,
        TRANSACTION,
        ASYNC_BATCH
    }

    /** Each tells its caller about a value that it read, and writes nothing. */
    enum Outcome {
        FAILED_COMPARE_AND_SET,
        UPDATE_THAT_THROWS,
        READING_TRANSACTION,
        TRANSACTION_THAT_THROWS,
        CONFLICT
    }

    private final SimulatedDirectory disk = new SimulatedDirectory();
    private final Basalt db = Stores.open(disk);
    private final Table table = db.table("t");

    // Guarded by the disk's monitor.
    private boolean held = true;
    private boolean failing;
    private int syncs;

    @BeforeEach
    void holdTheNextSync() {
        table.put(KEY, bytes("0"));
        disk.setHook((op, name) -> op == Op.SYNC_FILE && name.endsWith(".wal") && awaitRelease());
    }

    @AfterEach
    void close() {
        release(false);
        db.close();
    }

    private boolean awaitRelease() {
        synchronized (disk) {
            syncs++;
            try {
                // Waiting gives the monitor up, so other calls go on as they would on a real disk.
                while (held) {
                    disk.wait();
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
            return failing;
        }
    }

    private void release(boolean fail) {
        synchronized (disk) {
            held = false;
            failing = fail;
            disk.notifyAll();
        }
    }

    @ParameterizedTest
    @EnumSource
    void concurrentWritesOfOneKeyShareASyncAndShowOnlyAfterIt(Write kind) throws Exception {
        List<Future<?>> writers = startWriters(kind, WRITERS);
        assertTrue(writers.stream().noneMatch(Future::isDone));
        assertEquals("0", text(table.get(KEY)));

        release(false);
        for (Future<?> writer : writers) {
            writer.get();
        }
        assertTrue(syncs <= 2, syncs + " syncs");
        assertEquals("" + WRITERS, text(table.get(KEY)));
        assertEquals(
                "" + WRITERS,
                Contents.of(Stores.cut(disk, SimulatedDirectory.Loss.DROP)).get("t/key/value"));
    }

    @ParameterizedTest
    @EnumSource
    void aFailedSyncFailsItsWholeGroupAndIsNeverTriedAgain(Write kind) {
        List<Future<?>> writers = startWriters(kind, 8);
        release(true);
        writers.forEach(SharedSyncTest::assertFailsInStorage);

        release(false);
        assertThrows(StorageException.class, () -> table.put(KEY, bytes("later")));
        assertThrows(StorageException.class, db::sync);
        assertEquals("0", text(table.get(KEY)));
        assertTrue(db.stats().failure().isPresent());
        db.close();
        assertEquals(1, syncs);
    }

    @ParameterizedTest
    @EnumSource
    void noOutcomeIsReturnedBeforeWhatItReadIsDurable(Outcome kind) {
        try (Transaction early = db.begin()) {
            early.table("t").update(KEY, SharedSyncTest::increment);
            Future<?> writer = startWriters(Write.PUT, 1).getFirst();
            Runnable call = switch (kind) {
                case FAILED_COMPARE_AND_SET -> () -> table.compareAndSet(KEY, bytes("0"), bytes("9"));
                case UPDATE_THAT_THROWS -> () -> table.update(KEY, SharedSyncTest::refuse);
                case READING_TRANSACTION ->
                    () -> db.transact(work -> work.table("t").get(KEY));
                case TRANSACTION_THAT_THROWS ->
                    () -> db.transact(work -> refuse(work.table("t").get(KEY)));
                case CONFLICT -> early::commit;
            };
            Future<?> outcome = startUntilBlocked(call);
            assertFalse(outcome.isDone());

            release(false);
            assertEquals(
                    switch (kind) {
                        case FAILED_COMPARE_AND_SET, READING_TRANSACTION -> "returned";
                        case UPDATE_THAT_THROWS, TRANSACTION_THAT_THROWS -> "IllegalStateException";
                        case CONFLICT -> "ConflictException";
                    },
                    endOf(outcome));
            assertEquals("returned", endOf(writer));
        }
    }

    /** Each starts once the one before has written, so none conflicts, and the key ends at their count. */
    private List<Future<?>> startWriters(Write kind, int count) {
        List<Future<?>> writers = new ArrayList<>();
        for (int i = 1; i <= count; i++) {
            byte[] value = bytes("" + i);
            long written = db.stats().writes().userBytes();
            writers.add(
                    switch (kind) {
                        case PUT -> startUntilBlocked(() -> table.put(KEY, value));
                        case UPDATE -> startUntilBlocked(() -> table.update(KEY, SharedSyncTest::increment));
                        case TRANSACTION ->
                            startUntilBlocked(
                                    () -> db.transact(work -> work.table("t").update(KEY, SharedSyncTest::increment)));
                        case ASYNC_BATCH -> db.writeAsync(new Batch().put(table, KEY, value));
                    });
            while (db.stats().writes().userBytes() == written
                    && !writers.getLast().isDone()) {
                LockSupport.parkNanos(100_000);
            }
        }
        return writers;
    }

    private static Future<?> startUntilBlocked(Runnable call) {
        FutureTask<?> task = new FutureTask<>(call, null);
        Thread thread = Thread.ofPlatform().daemon().start(task);
        while (!task.isDone() && thread.getState() != Thread.State.WAITING) {
            LockSupport.parkNanos(100_000);
        }
        return task;
    }

    private static String endOf(Future<?> call) {
        try {
            call.get();
            return "returned";
        } catch (ExecutionException e) {
            return e.getCause().getClass().getSimpleName();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    private static void assertFailsInStorage(Future<?> call) {
        assertEquals("StorageException", endOf(call));
    }

    private static byte[] increment(byte[] value) {
        return bytes("" + (Integer.parseInt(text(value)) + 1));
    }

    private static byte[] refuse(byte[] value) {
        throw new IllegalStateException("it is " + text(value));
    }
}
