package dev.basalt.wal;

import static dev.basalt.wal.Histories.FIRST;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.Mutation;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.core.testing.SimulatedDirectory.Loss;
import dev.basalt.core.testing.SimulatedDirectory.Op;
import dev.basalt.model.BasaltException;
import dev.basalt.model.StorageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One seeded workload, with the power cut or a call failed at each of its file operations. */
class CrashTest {
    /** Rolls, rotates, retires, syncs in uneven groups and writes one batch larger than a file. */
    private static final class Workload {
        final SimulatedDirectory directory = new SimulatedDirectory();
        final List<String> history = Collections.synchronizedList(new ArrayList<>());
        final WriteAheadLog log;
        final int fileBytes;

        /** What a manifest would say: the first log, and how many batches came before it. */
        record Flushed(long firstNumber, int batches) {}

        volatile Flushed flushed = new Flushed(FIRST, 0);

        Workload(int fileBytes, boolean syncsEveryWrite) {
            this.fileBytes = fileBytes;
            this.log = new WriteAheadLog(directory, FIRST, fileBytes, syncsEveryWrite);
        }

        void run(long seed) {
            Random random = new Random(seed);
            Flushed rotated = flushed;
            for (int i = 1; i <= 40; i++) {
                List<Mutation> batch =
                        i == 25 ? Histories.put(i, fileBytes + 1) : Histories.mixed(random, 1 + i % 3, fileBytes / 10);
                long sequence = Histories.append(log, history, batch);
                if (random.nextInt(3) == 0) {
                    log.awaitDurable(sequence);
                }
                if (i % 12 == 0) {
                    rotated = new Flushed(log.rotate(), i);
                } else if (i == 16 || i == 25) {
                    flushed = rotated;
                    log.retireBefore(rotated.firstNumber);
                }
            }
            log.close();
        }

        void assertPrefix(SimulatedDirectory disk, Flushed manifest, long atLeast, String context) {
            List<String> found = Histories.replay(disk, manifest.firstNumber);
            int end = manifest.batches + found.size();
            assertTrue(end >= atLeast, context + ": only " + end + " of " + atLeast);
            assertEquals(List.copyOf(history).subList(manifest.batches, end), found, context);
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 4096, true", "2, 4096, true", "3, 4096, false", "4, 70000, true", "5, 70000, false"})
    void powerLossAtAnyOperationLeavesAPrefixWithEveryDurableBatch(long seed, int fileBytes, boolean synced) {
        Workload workload = new Workload(fileBytes, synced);
        Random random = new Random(seed);
        ConcurrentLinkedQueue<Throwable> faults = new ConcurrentLinkedQueue<>();
        workload.directory.setHook((op, name) -> {
            for (Loss loss : Loss.values()) {
                String context = "seed " + seed + ", " + loss + " before " + op + " " + name;
                long promised = loss == Loss.KEEP ? workload.history.size() - 1 : workload.log.durableSequence();
                try {
                    workload.assertPrefix(
                            workload.directory.afterPowerCut(loss, random), workload.flushed, promised, context);
                } catch (RuntimeException | AssertionError e) {
                    faults.add(new AssertionError(context, e));
                }
            }
            return false;
        });
        workload.run(seed);
        if (!faults.isEmpty()) {
            throw new AssertionError(faults.peek());
        }
        workload.assertPrefix(workload.directory.afterPowerCut(Loss.DROP, random), workload.flushed, 40, "closed");
    }

    @ParameterizedTest
    @CsvSource({"1, 4096, true", "2, 4096, false", "3, 70000, true"})
    void aFailureAtAnyOperationStopsTheLogOrHarmsNothing(long seed, int fileBytes, boolean synced) {
        for (int failAt = 0; ; failAt++) {
            Workload workload = new Workload(fileBytes, synced);
            AtomicInteger countdown = new AtomicInteger(failAt);
            AtomicReference<Op> failed = new AtomicReference<>();
            workload.directory.setHook((op, _) -> countdown.getAndDecrement() == 0 && failed.compareAndSet(null, op));
            String context = "seed " + seed + ", operation " + failAt;
            WriteAheadLog log = workload.log;
            try {
                workload.run(seed);
                assertEquals(40, log.durableSequence(), context);
                boolean inBackground = fileBytes > Histories.FILE_BYTES || !synced;
                assertTrue(inBackground || failed.get() == null || failed.get() == Op.DELETE, context);
            } catch (StorageException e) {
                long durable = log.durableSequence();
                assertNotNull(log.failure(), context);
                assertNotEquals(Op.DELETE, failed.get(), context);
                assertThrows(BasaltException.class, () -> log.append(Histories.put(0, 1), 100), context);
                assertThrows(StorageException.class, () -> log.awaitDurable(durable + 1), context);
                log.close();
                assertEquals(durable, log.durableSequence(), context);
            }
            assertEquals(0, workload.directory.openCount(), context);
            for (Loss loss : Loss.values()) {
                SimulatedDirectory disk = workload.directory.afterPowerCut(loss, new Random(failAt));
                workload.assertPrefix(disk, workload.flushed, log.durableSequence(), context + ", " + loss);
            }
            if (failed.get() == null) {
                assertTrue(failAt > 40, "the workload is too small");
                return;
            }
        }
    }
}
