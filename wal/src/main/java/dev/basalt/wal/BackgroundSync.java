package dev.basalt.wal;

import dev.basalt.model.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Syncs for callers that do not wait: those who hold a future, and everyone in a buffered log. */
final class BackgroundSync {
    /** Leaves a fifth of the promised second for the sync itself. */
    private static final long BUFFERED_PERIOD_NANOS = 800_000_000;

    private static final long SETTLE_POLL_NANOS = 50_000;

    private record Promise(long sequence, CompletableFuture<Void> future) {}

    private final GroupCommit commit;
    private final LogFiles files;
    private final boolean periodic;
    private final Worker worker;

    // Guarded by this object's monitor.
    private final List<Promise> pending = new ArrayList<>();
    private final List<CompletableFuture<Void>> completing = new ArrayList<>();

    private long lastMarkNanos = System.nanoTime();

    BackgroundSync(GroupCommit commit, LogFiles files, boolean periodic) {
        this.commit = commit;
        this.files = files;
        this.periodic = periodic;
        this.worker = new Worker("basalt-log-sync", periodic ? BUFFERED_PERIOD_NANOS : Worker.NO_PERIOD, this::run);
    }

    /** The appending thread calls this before it starts a file. */
    void start() {
        if (periodic) {
            worker.start();
        }
    }

    CompletableFuture<Void> whenDurable(long sequence) {
        commit.checkAppended(sequence);
        CompletableFuture<Void> future = new CompletableFuture<>();
        synchronized (this) {
            StorageException failure = commit.failure();
            if (commit.durable() >= sequence) {
                return CompletableFuture.completedFuture(null);
            } else if (failure != null) {
                return CompletableFuture.failedFuture(GroupCommit.refusal(failure));
            }
            pending.add(new Promise(sequence, future));
        }
        worker.wake();
        return future;
    }

    /** Every sequence must be durable, or the log have failed. Returns with every future done. */
    void stop() {
        worker.stop();
        settle();
        List<CompletableFuture<Void>> last;
        synchronized (this) {
            last = List.copyOf(completing);
        }
        boolean interrupted = false;
        for (CompletableFuture<Void> future : last) {
            // A thread in join() may be handed the continuations to run.
            while (!future.isDone()) {
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(SETTLE_POLL_NANOS);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        try {
            commit.await(commit.appended());
            settle();
            // A mark costs a sync of its own, so it follows each periodic sync but not each future's.
            if (periodic && System.nanoTime() - lastMarkNanos > BUFFERED_PERIOD_NANOS / 2 && commit.failure() == null) {
                lastMarkNanos = System.nanoTime();
                files.mark();
            }
        } catch (RuntimeException | Error e) {
            var _ = commit.fail(e);
            settle();
        }
    }

    /** Each future completes on a virtual thread of its own, where a continuation may block and delay nobody. */
    private synchronized void settle() {
        StorageException failure = commit.failure();
        long durable = commit.durable();
        completing.removeIf(CompletableFuture::isDone);
        for (Promise promise : pending) {
            CompletableFuture<Void> future = promise.future;
            if (promise.sequence <= durable) {
                Thread.startVirtualThread(() -> future.complete(null));
                completing.add(future);
            } else if (failure != null) {
                Thread.startVirtualThread(() -> future.completeExceptionally(GroupCommit.refusal(failure)));
                completing.add(future);
            }
        }
        pending.removeIf(promise -> promise.sequence <= durable || failure != null);
    }
}
