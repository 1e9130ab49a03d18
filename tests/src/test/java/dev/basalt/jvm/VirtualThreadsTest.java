package dev.basalt.jvm;

import static dev.basalt.jvm.Numbered.key;
import static dev.basalt.jvm.Numbered.value;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.basalt.Basalt;
import dev.basalt.Harness;
import dev.basalt.Table;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.report.StoreStats;
import dev.basalt.store.Flusher;
import dev.basalt.store.Settings;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntConsumer;
import java.util.logging.ConsoleHandler;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class VirtualThreadsTest {
    private static final List<String> TWO_CARRIERS =
            List.of("-Djdk.virtualThreadScheduler.parallelism=2", "-Djdk.virtualThreadScheduler.maxPoolSize=2");

    @TempDir
    Path directory;

    @Test
    void tenThousandOnTwoCarriersWriteThroughAStallWithLoggingOn() throws Exception {
        String output = ChildJvm.run(directory, StalledWriters.class, TWO_CARRIERS);
        assertTrue(output.contains("bytes in table t"), output);
    }

    static final class StalledWriters {
        private static final int THREADS = 10_000;

        private StalledWriters() {}

        /** In a field, because the logging framework holds loggers weakly and would forget the level. */
        private static final Logger LOGGER = Logger.getLogger("dev.basalt");

        static void main() throws Exception {
            ConsoleHandler console = new ConsoleHandler();
            console.setLevel(Level.ALL);
            LOGGER.addHandler(console);
            LOGGER.setLevel(Level.ALL);

            WatchedDirectory files = new WatchedDirectory(Path.of("store"));
            Settings synced = new Settings(true, false, 256 << 10, 1 << 20, 60_000, 2, InstantSource.system());
            try (Basalt db = Harness.open(files, synced);
                    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                Table table = db.table("t");
                files.hold(Flusher.class);
                CountDownLatch started = new CountDownLatch(THREADS);
                List<Future<?>> writes = new ArrayList<>();
                for (int i = 0; i < THREADS; i++) {
                    int number = i;
                    writes.add(threads.submit(() -> {
                        started.countDown();
                        table.put(key(number), value(number));
                    }));
                }
                // Reached only if the stalled writers have given up their carriers.
                started.await();
                Stores.await("a flush is held up", files::isHolding);
                assertTrue(writes.stream().filter(Future::isDone).count() < THREADS / 10);
                files.release();
                for (Future<?> write : writes) {
                    write.get();
                }
                assertTrue(Numbered.isHeldBy(table, THREADS));
                assertTrue(db.stats().stalls().get(StoreStats.StallCause.FLUSH).isPositive());
                db.compact();
            }
        }
    }

    @Test
    void aGetOnANewThreadAllocatesNoMoreThanOnAnOldOne() throws Exception {
        // Without escape analysis, what a get allocates does not depend on how far the compiler has got.
        String output = ChildJvm.run(directory, FreshThreads.class, List.of("-XX:TieredStopAtLevel=1"));
        assertTrue(output.contains("bytes a get"), output);
    }

    static final class FreshThreads {
        private static final int ROWS = 4000;
        private static final int GETS = 100_000;
        /** Less than the smallest buffer worth keeping. */
        private static final int SLACK_BYTES = 64;

        private FreshThreads() {}

        static void main() {
            // The cache is too small for the blocks, so gets keep decompressing.
            try (Basalt db = Stores.open(new LocalDirectory(Path.of("store")), 64 << 10, 0)) {
                Table table = Stores.inEveryLayout(db, ROWS);
                IntConsumer get = i -> assertNotNull(table.get(key(i % ROWS)));
                onNewThreads(get, ROWS);
                long directBuffers = directBuffers();

                long onOne = bytesEach(() -> IntStream.range(0, GETS).forEach(get));
                long threadAlone = bytesEach(() -> onNewThreads(_ -> {}, GETS));
                long onNew = bytesEach(() -> onNewThreads(get, GETS)) - threadAlone;

                System.out.println(onOne + " bytes a get on one thread, " + onNew + " on new ones");
                assertTrue(onNew <= onOne + SLACK_BYTES);
                assertEquals(directBuffers, directBuffers());
            }
        }

        /** One after another, so that the cache sees the same order of keys as from one thread. */
        private static void onNewThreads(IntConsumer task, int count) {
            CompletableFuture<Void> done = new CompletableFuture<>();
            startChain(task, 0, count, done);
            done.join();
        }

        private static void startChain(IntConsumer task, int next, int count, CompletableFuture<Void> done) {
            Thread.startVirtualThread(() -> {
                try {
                    task.accept(next);
                    if (next + 1 < count) {
                        startChain(task, next + 1, count, done);
                    } else {
                        done.complete(null);
                    }
                } catch (RuntimeException | AssertionError e) {
                    done.completeExceptionally(e);
                }
            });
        }

        private static long bytesEach(Runnable gets) {
            ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
            long before = threads.getTotalThreadAllocatedBytes();
            gets.run();
            return (threads.getTotalThreadAllocatedBytes() - before) / GETS;
        }

        private static long directBuffers() {
            return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                    .mapToLong(BufferPoolMXBean::getCount)
                    .sum();
        }
    }
}
