package dev.basalt.wal;

import static dev.basalt.wal.Histories.FILE_BYTES;
import static dev.basalt.wal.Histories.FIRST;
import static dev.basalt.wal.Histories.append;
import static dev.basalt.wal.Histories.name;
import static dev.basalt.wal.Histories.put;
import static dev.basalt.wal.Histories.replay;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.Mutation;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Loss;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import dev.basalt.model.ClosedException;
import dev.basalt.model.StorageException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteAheadLogTest {
    private final SimulatedDirectory directory = new SimulatedDirectory();
    private final List<String> history = new ArrayList<>();

    private WriteAheadLog open() {
        return new WriteAheadLog(directory, FIRST, FILE_BYTES, true);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void batchesOfEverySizeComeBackFromRealFiles(boolean synced, @TempDir Path path) {
        Directory local = new LocalDirectory(path);
        Random random = new Random(1);
        try (WriteAheadLog log = new WriteAheadLog(local, FIRST, 1 << 20, synced)) {
            append(log, history, List.of());
            append(log, history, Histories.mixed(random, 20_000, 40));
            append(log, history, put(1, 5 << 20));
            for (int i = 0; i < 200; i++) {
                append(log, history, Histories.mixed(random, random.nextInt(30), 1 << random.nextInt(17)));
            }
            if (synced) {
                // Such a log promises nothing for a record before its sync.
                log.awaitDurable(history.size());
            }
            assertEquals(history, replay(local));
        }
        assertEquals(history, replay(local));
    }

    @Test
    void theWorkedExampleInTheManualReads() {
        directory.put(
                name(FIRST),
                HexFormat.of()
                        .parseHex("4253574c01000000070000000000000044332211f1f875c85500000066bb10f8"
                                + "a3038d07210000000000000000000000a0298352020101016b02686903ac020178"
                                + "ba07b05a14000000000000004100000000000000"));
        List<Mutation> batch = List.of(
                new Mutation.Put(1, "k".getBytes(UTF_8), "hi".getBytes(UTF_8), Mutation.NEVER),
                new Mutation.Delete(300, "x".getBytes(UTF_8)));
        assertEquals(List.of(Histories.describe(batch)), replay(directory));
    }

    @Test
    void rotationSplitsTheHistoryWithoutASync() {
        try (WriteAheadLog log = open()) {
            assertEquals(FIRST, log.rotate());
            assertEquals(List.of(), directory.list());
            append(log, history, put(1, 10));
            directory.setHook((op, _) -> op != Op.WRITE);
            assertEquals(FIRST + 1, log.rotate());
            assertEquals(FIRST + 1, log.rotate());
            directory.setHook((_, _) -> false);
            append(log, history, put(2, 10));
        }
        assertEquals(history, replay(directory));
        assertEquals(history.subList(1, 2), replay(directory, FIRST + 1));
    }

    @Test
    void aFullyRetiredLogLeavesNothingEvenAfterAFailedDelete() throws InterruptedException {
        WriteAheadLog log = new WriteAheadLog(directory, FIRST, 1 << 20, true);
        append(log, history, put(1, 200_000));
        append(log, history, put(2, 200_000));
        while (!directory.list().contains(name(FIRST + 1))) {
            Thread.sleep(1);
        }
        directory.setHook((op, name) -> op == Op.DELETE || (op == Op.SYNC_FILE && name.equals(name(FIRST))));
        log.retireBefore(log.rotate());
        log.awaitDurable(2);
        directory.setHook((_, _) -> false);
        log.close();
        log.close();
        assertNull(log.failure());
        assertEquals(List.of(), directory.list());
        assertEquals(0, directory.openCount());
        assertThrows(ClosedException.class, () -> log.append(put(3, 1), 3));
    }

    @Test
    void aWrongSequenceIsRefusedAndStopsNothing() {
        try (WriteAheadLog log = open()) {
            append(log, history, put(1, 10));
            assertThrows(IllegalArgumentException.class, () -> log.append(put(2, 10), 1));
            assertThrows(IllegalArgumentException.class, () -> log.awaitDurable(2));
            assertThrows(IllegalArgumentException.class, () -> log.whenDurable(2));
            log.awaitDurable(append(log, history, put(2, 10)));
        }
        assertEquals(history, replay(directory));
    }

    @Test
    void aFailedSyncFailsItsWholeGroupThoughALaterOneWouldSucceed() {
        try (WriteAheadLog log = open();
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            log.awaitDurable(append(log, history, put(0, 10)));
            for (int i = 2; i <= 9; i++) {
                log.append(put(i, 100), i);
            }
            AtomicBoolean failed = new AtomicBoolean();
            directory.setHook((op, _) -> op == Op.SYNC_FILE && !failed.getAndSet(true));
            List<CompletableFuture<Void>> group = new ArrayList<>();
            IntStream.rangeClosed(2, 9).forEach(sequence -> {
                group.add(CompletableFuture.runAsync(() -> log.awaitDurable(sequence), threads));
                group.add(log.whenDurable(sequence));
            });
            for (CompletableFuture<Void> waiter : group) {
                assertInstanceOf(
                        StorageException.class,
                        assertThrows(CompletionException.class, waiter::join).getCause());
            }
            assertThrows(StorageException.class, () -> log.append(put(10, 10), 10));
            log.awaitDurable(1);
            assertEquals(1, log.durableSequence());
        }
        assertEquals(history, replay(directory.afterPowerCut(Loss.DROP, new Random(0))));
    }

    @Test
    void aContinuationMayBlockAndMayCloseTheLog() {
        WriteAheadLog log = open();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        CompletableFuture<Void> blocked;
        CompletableFuture<Void> closer;
        append(log, history, put(1, 10));
        // Holding the directory keeps the sync back until the continuations are attached.
        synchronized (directory) {
            blocked = log.whenDurable(1).thenRun(gate::join);
            closer = log.whenDurable(1).thenRun(() -> {
                log.whenDurable(append(log, history, put(2, 10))).join();
                log.close();
            });
        }
        closer.join();
        assertEquals(2, log.durableSequence());
        assertFalse(blocked.isDone());
        gate.complete(null);
        blocked.join();
    }

    @Test
    void closingSettlesEveryFuture() {
        List<CompletableFuture<Void>> futures = new ArrayList<>();
        try (WriteAheadLog log = open()) {
            for (int i = 0; i < 500; i++) {
                futures.add(log.whenDurable(append(log, history, put(i, 10))));
            }
        }
        futures.forEach(future -> assertEquals(Future.State.SUCCESS, future.state()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void interruptedWritersShareSyncsWhileAReaderSeesPrefixes(boolean virtual, @TempDir Path path) {
        Directory local = new LocalDirectory(path);
        ReentrantLock writing = new ReentrantLock();
        List<List<String>> seen = new ArrayList<>();
        try (WriteAheadLog log = new WriteAheadLog(local, FIRST, 128 << 10, true);
                ExecutorService threads = Executors.newThreadPerTaskExecutor(
                        (virtual ? Thread.ofVirtual() : Thread.ofPlatform()).factory())) {
            Runnable writer = () -> {
                Thread.currentThread().interrupt();
                for (int i = 0; i < 100; i++) {
                    long sequence;
                    writing.lock();
                    try {
                        sequence = append(log, history, put(history.size(), 300));
                    } finally {
                        writing.unlock();
                    }
                    log.awaitDurable(sequence);
                    assertTrue(log.durableSequence() >= sequence);
                }
                assertTrue(Thread.interrupted());
            };
            CompletableFuture<Void> writers =
                    CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(writer, threads))
                            .limit(16)
                            .toArray(CompletableFuture[]::new));
            while (!writers.isDone() && seen.size() < 100) {
                long durable = log.durableSequence();
                seen.add(replay(local));
                assertTrue(seen.getLast().size() >= durable);
            }
            writers.join();
        }
        seen.forEach(prefix -> assertEquals(history.subList(0, prefix.size()), prefix));
        assertEquals(history, replay(local));
    }

    @Test
    void retiringDuringSyncsClosesEachFileOnlyWhenItIsIdle() {
        try (WriteAheadLog log = new WriteAheadLog(directory, FIRST, 100_000, true);
                ExecutorService flusher = Executors.newSingleThreadExecutor()) {
            List<CompletableFuture<Void>> work = new ArrayList<>();
            for (int i = 0; i < 300; i++) {
                work.add(log.whenDurable(append(log, history, put(i, 1000))));
                long number = log.rotate();
                work.add(CompletableFuture.runAsync(() -> log.retireBefore(number), flusher));
            }
            work.forEach(CompletableFuture::join);
        }
        assertEquals(List.of(), directory.list());
        assertEquals(0, directory.openCount());
    }

    @Test
    void theLogLeavesNoThreadAndNoPropertyBehind() {
        try (WriteAheadLog log = new WriteAheadLog(directory, FIRST, 1 << 20, false)) {
            append(log, history, put(1, 100_000));
            append(log, history, put(2, 100_000));
        }
        assertEquals(
                List.of(),
                Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .filter(name -> name.startsWith("basalt-log") || name.contains("releaser"))
                        .toList());
        assertNull(System.getProperty("background.releaser"));
        assertNull(System.getProperty("system.properties"));
    }
}
