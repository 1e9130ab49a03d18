package dev.basalt.query;

import com.google.common.base.Throwables;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads a scan's splits on the calling thread and on helpers, each into a sink of its own.
 *
 * <p>Threads claim splits from a counter, and the caller waits only for helpers that have begun. So a pool that is
 * busy, even with the caller itself, costs speed and nothing else.
 */
final class ParallelScan<S extends Sink<S>> {
    /** The memtable and one stripe: about as quick to read as a helper is to wake. */
    private static final int SMALL_SCAN_SPLITS = 2;

    private final ColumnScan scan;
    private final Supplier<S> newSink;
    private final AtomicInteger nextSplit = new AtomicInteger();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Queue<S> helpersSinks = new ConcurrentLinkedQueue<>();
    private final int helpers;
    /** A helper holds a permit while it works. The caller ends by taking them all, which shuts out latecomers. */
    private final Semaphore permits;

    private ParallelScan(ColumnScan scan, Supplier<S> newSink, int helpers) {
        this.helpers = helpers;
        this.permits = new Semaphore(helpers);
        this.scan = scan;
        this.newSink = newSink;
    }

    /** Returns the merged sinks, or throws the first failure of any thread. Either way, every thread has left the scan. */
    static <S extends Sink<S>> S run(ColumnScan scan, Supplier<S> newSink) {
        int helpers = Math.min(Runtime.getRuntime().availableProcessors() - 1, ForkJoinPool.getCommonPoolParallelism());
        return run(scan, newSink, ForkJoinPool.commonPool(), helpers);
    }

    static <S extends Sink<S>> S run(ColumnScan scan, Supplier<S> newSink, Executor pool, int maxHelpers) {
        int splits = scan.splitCount();
        int helpers = splits <= SMALL_SCAN_SPLITS ? 0 : Math.min(maxHelpers, splits - 1);
        return new ParallelScan<>(scan, newSink, helpers).lead(pool);
    }

    private S lead(Executor pool) {
        S total = newSink.get();
        try {
            for (int i = 0; i < helpers; i++) {
                pool.execute(this::help);
            }
            readInto(total);
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        }
        permits.acquireUninterruptibly(helpers);
        Throwable first = failure.get();
        if (first != null) {
            helpersSinks.clear();
            Throwables.throwIfUnchecked(first);
            throw new IllegalStateException("the scan failed", first);
        }
        for (S sink = helpersSinks.poll(); sink != null; sink = helpersSinks.poll()) {
            total.merge(sink);
        }
        return total;
    }

    private void help() {
        if (!permits.tryAcquire()) {
            return;
        }
        try {
            S sink = newSink.get();
            readInto(sink);
            helpersSinks.add(sink);
        } catch (Throwable e) {
            failure.compareAndSet(null, e);
        } finally {
            permits.release();
        }
    }

    private void readInto(S sink) {
        int split;
        while (failure.get() == null && (split = nextSplit.getAndIncrement()) < scan.splitCount()) {
            BatchCursor batches = scan.split(split);
            ColumnBatch batch;
            while (failure.get() == null && (batch = batches.next()) != null) {
                sink.add(batch);
            }
        }
    }
}
