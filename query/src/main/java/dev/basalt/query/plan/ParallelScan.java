package dev.basalt.query.plan;

import com.google.common.base.Throwables;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Does one piece of work on the calling thread and on helpers at once.
 *
 * <p>The caller waits only for helpers that have begun. So a pool that is busy, even with the caller itself, costs
 * speed and nothing else.
 */
final class ParallelScan {
    static final ParallelScan COMMON = new ParallelScan(
            ForkJoinPool.commonPool(),
            Math.min(Runtime.getRuntime().availableProcessors() - 1, ForkJoinPool.getCommonPoolParallelism()));

    /** The memtable and one stripe: about as quick to read as a helper is to wake. */
    private static final int SMALL_SCAN_SPLITS = 2;

    /** A helper is usually within a split of its end, which is sooner than a sleeping thread wakes. */
    private static final long SPIN_NANOS = 200_000;

    private final Executor pool;
    private final int maxHelpers;

    ParallelScan(Executor pool, int maxHelpers) {
        this.pool = pool;
        this.maxHelpers = maxHelpers;
    }

    int helpersFor(Pipeline pipeline) {
        int splits = pipeline.splitCount();
        return splits <= SMALL_SCAN_SPLITS || !pipeline.allowsHelpers() ? 0 : Math.min(maxHelpers, splits - 1);
    }

    /** Reads every split, and returns the sink of each thread that took part. There is at least one. */
    <S extends Sink> List<S> drain(Pipeline pipeline, Supplier<S> newSink) {
        AtomicInteger nextSplit = new AtomicInteger();
        Queue<S> sinks = new ConcurrentLinkedQueue<>();
        run(helpersFor(pipeline), failed -> {
            S sink = newSink.get();
            sinks.add(sink);
            Pipeline.Reader reader = pipeline.reader();
            int split;
            while (!failed.getAsBoolean() && (split = nextSplit.getAndIncrement()) < pipeline.splitCount()) {
                BatchCursor batches = reader.split(split, sink.hints());
                ColumnBatch batch;
                while (!failed.getAsBoolean() && (batch = batches.next()) != null) {
                    sink.add(batch);
                }
            }
        });
        return List.copyOf(sinks);
    }

    /**
     * Returns when every thread has left the work, and throws the first failure of any. The work is told whether
     * another thread has failed.
     */
    void run(int helpers, Consumer<BooleanSupplier> work) {
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        BooleanSupplier failed = () -> failure.get() != null;
        // A helper holds a permit while it works. The caller ends by taking them all, which shuts out latecomers.
        Semaphore permits = new Semaphore(helpers);
        try {
            for (int i = 0; i < helpers; i++) {
                pool.execute(() -> {
                    if (permits.tryAcquire()) {
                        try {
                            work.accept(failed);
                        } catch (Throwable e) {
                            failure.compareAndSet(null, e);
                        } finally {
                            permits.release();
                        }
                    }
                });
            }
            work.accept(failed);
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
        long start = System.nanoTime();
        while (permits.availablePermits() < helpers && System.nanoTime() - start < SPIN_NANOS) {
            Thread.onSpinWait();
        }
        permits.acquireUninterruptibly(helpers);
        Throwable first = failure.get();
        if (first != null) {
            Throwables.throwIfUnchecked(first);
            throw new IllegalStateException("the scan failed", first);
        }
    }
}
