package dev.basalt.wal;

import dev.basalt.model.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Shares one sync among the threads that wait for it, and holds the log's two watermarks and its failure.
 *
 * <p>Threads that a sync releases tend to come straight back. Syncing again at once would split them into two groups
 * that take turns, so the next sync waits until as many have gathered as were there last time, and the last to arrive
 * runs it. The wait ends anyway after as long as two syncs take. A lone writer never waits.
 */
final class GroupCommit {
    private static final long MAX_GATHER_NANOS = 1_000_000;

    private static final long MAX_YIELD_NANOS = 250_000;
    /** Bounds the processor time that waiting can cost, however many writers there are. */
    private static final int MAX_YIELDING = 16;

    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private record Waiter(Thread thread, long sequence) {}

    private final Runnable sync;
    private final AtomicLong appended = new AtomicLong();
    private final Semaphore yielding = new Semaphore(MAX_YIELDING);
    private volatile boolean yieldingPays;
    private volatile long durable;
    private volatile @Nullable StorageException failure;
    private volatile Consumer<StorageException> onFailure = _ -> {};

    // Guarded by this object's monitor. While no sync runs, the first waiter keeps the deadline.
    private List<Waiter> waiters = new ArrayList<>();
    private boolean syncing;
    private int expectedWaiters;
    private long gatherDeadline = System.nanoTime();

    /** {@code sync} makes durable whatever was appended before it began. */
    GroupCommit(Runnable sync) {
        this.sync = sync;
    }

    void setAppended(long sequence) {
        appended.setRelease(sequence);
    }

    long appended() {
        return appended.getAcquire();
    }

    long durable() {
        return durable;
    }

    @Nullable
    StorageException failure() {
        return failure;
    }

    void onFailure(Consumer<StorageException> listener) {
        onFailure = listener;
    }

    void throwIfFailed() {
        StorageException cause = failure;
        if (cause != null) {
            throw refusal(cause);
        }
    }

    static StorageException refusal(StorageException cause) {
        return new StorageException("the log has stopped until the store is reopened: " + cause.getMessage(), cause);
    }

    /** Stops the log for good, unless it has stopped already. Returns the exception for the caller to throw. */
    synchronized StorageException fail(Throwable cause) {
        StorageException first = failure;
        if (first == null) {
            first = cause instanceof StorageException storage
                    ? storage
                    : new StorageException("cannot write the log: " + cause, cause);
            failure = first;
            waiters.forEach(waiter -> LockSupport.unpark(waiter.thread));
            waiters.clear();
            onFailure.accept(first);
        }
        return refusal(first);
    }

    /** Refuses a sequence that no sync would ever reach. */
    void checkAppended(long sequence) {
        if (sequence > appended() && failure == null) {
            throw new IllegalArgumentException("sequence " + sequence + " has not been appended");
        }
    }

    void await(long sequence) {
        if (durable >= sequence) {
            return;
        }
        checkAppended(sequence);
        Waiter self = new Waiter(Thread.currentThread(), sequence);
        boolean queued = false;
        boolean mayYield = yieldingPays && !self.thread.isVirtual();
        boolean interrupted = false;
        try {
            while (durable < sequence) {
                boolean leads;
                long patienceNanos;
                synchronized (this) {
                    if (durable >= sequence) {
                        return;
                    }
                    throwIfFailed();
                    if (!queued) {
                        queued = waiters.add(self);
                    }
                    patienceNanos = gatherDeadline - System.nanoTime();
                    leads = !syncing && (waiters.size() >= expectedWaiters || patienceNanos <= 0);
                    if (syncing || !waiters.getFirst().thread.equals(self.thread)) {
                        patienceNanos = 0;
                    }
                    syncing |= leads;
                }
                if (leads) {
                    lead();
                } else if (mayYield) {
                    mayYield = false;
                    yieldUntilDurable(sequence);
                } else {
                    park(patienceNanos);
                    interrupted |= Thread.interrupted();
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Waking more threads than there are processors takes as long as a quick sync, so some stay awake through it. */
    @SuppressWarnings("ThreadPriorityCheck") // No outcome depends on the scheduler: the waiter parks afterwards.
    private void yieldUntilDurable(long sequence) {
        if (yielding.tryAcquire()) {
            long deadline = System.nanoTime() + MAX_YIELD_NANOS;
            while (durable < sequence && System.nanoTime() - deadline < 0) {
                Thread.yield();
            }
            yielding.release();
        }
    }

    /** Zero means no time limit. */
    private void park(long nanos) {
        if (nanos > 0) {
            LockSupport.parkNanos(this, nanos);
        } else {
            LockSupport.park(this);
        }
    }

    private void lead() {
        try {
            long sequence = appended();
            long started = System.nanoTime();
            sync.run();
            for (Waiter waiter : publish(sequence, started)) {
                if (!waiter.thread.equals(Thread.currentThread())) {
                    LockSupport.unpark(waiter.thread);
                }
            }
        } catch (RuntimeException | Error e) {
            throw fail(e);
        }
    }

    /** Returns those to wake: the waiters that the sync has served, and the first of those that it has not. */
    private synchronized List<Waiter> publish(long sequence, long started) {
        throwIfFailed();
        List<Waiter> woken = new ArrayList<>(waiters.size());
        List<Waiter> left = new ArrayList<>(waiters.size());
        for (Waiter waiter : waiters) {
            (waiter.sequence <= sequence ? woken : left).add(waiter);
        }
        if (!left.isEmpty()) {
            woken.add(left.getFirst());
        }
        long now = System.nanoTime();
        gatherDeadline = now + Math.min(2 * (now - started), MAX_GATHER_NANOS);
        yieldingPays = now - started < MAX_YIELD_NANOS && waiters.size() > PROCESSORS;
        expectedWaiters = waiters.size();
        waiters = left;
        syncing = false;
        durable = sequence;
        return woken;
    }
}
