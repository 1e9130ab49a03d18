package dev.basalt.store;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The background threads. The first flushes; the others compact, or it does that too if it is alone. One more only
 * frees: writers can go on flushing while all the rest are busy, and flushed memtables must not pile up meanwhile.
 */
final class Workers {
    private static final long MAX_IDLE_MILLIS = 1000;

    private final Engine engine;
    private final List<Thread> threads = new ArrayList<>();
    private final Thread freer = newThread("basalt-free", this::free);
    private final Backoff flushBackoff = new Backoff("A flush");
    /** Counts calls of {@link #wake()}. A thread's own permit will not do: any lock that it waits for may use that up. */
    private final AtomicLong wakeUps = new AtomicLong();

    Workers(Engine engine) {
        this.engine = engine;
        int count = engine.settings.backgroundThreads();
        for (int i = 0; i < count; i++) {
            boolean flushes = i == 0;
            boolean compacts = i > 0 || count == 1;
            threads.add(newThread(flushes ? "basalt-flush" : "basalt-compact-" + i, () -> work(flushes, compacts)));
        }
    }

    private static Thread newThread(String name, Runnable task) {
        return Thread.ofPlatform()
                .name(name)
                .daemon()
                .inheritInheritableThreadLocals(false)
                .unstarted(task);
    }

    void start() {
        threads.forEach(Thread::start);
        if (!threads.isEmpty()) {
            freer.start();
        }
    }

    void wake() {
        wakeUps.incrementAndGet();
        threads.forEach(LockSupport::unpark);
    }

    void wakeFreer() {
        LockSupport.unpark(freer);
    }

    Optional<Throwable> flushFailure() {
        return flushBackoff.failure();
    }

    private void work(boolean flushes, boolean compacts) {
        // Age and heat change with the clock alone, so an idle thread looks again now and then.
        long idleNanos =
                TimeUnit.MILLISECONDS.toNanos(Math.clamp(engine.settings.coldAfterMillis() / 4, 1, MAX_IDLE_MILLIS));
        // A table's own failures have their own backoff. This one keeps any other from ending the thread.
        Backoff planning = new Backoff("Planning compaction");
        Backoff sweeping = new Backoff("Sweeping an index");
        while (!engine.health.isClosed()) {
            long seen = wakeUps.get();
            boolean sound = engine.health.failure() == null;
            boolean worked = sound && flushes && flushBackoff.attempt(() -> engine.flusher.flushIfDue(false));
            worked = worked || (sound && compacts && planning.attempt(engine.compactions::runSomeDue));
            worked |= sound && compacts && sweeping.attempt(engine.sweeper::step);
            if (!worked && wakeUps.get() == seen) {
                idle(idleNanos);
            }
        }
    }

    private void free() {
        Backoff backoff = new Backoff("Freeing a memtable or file");
        while (!engine.health.isClosed()) {
            // Only a pass that found nothing, and so took no lock, is sure not to have used up a wake-up.
            if (!backoff.attempt(this::freeAny)) {
                idle(TimeUnit.MILLISECONDS.toNanos(MAX_IDLE_MILLIS));
            }
        }
    }

    private boolean freeAny() {
        boolean found = engine.views.hasRetired();
        if (found) {
            engine.views.freeRetired();
        }
        return found;
    }

    private static void idle(long nanos) {
        // An interrupt means nothing to these threads, and a flag left set would keep them from ever sleeping.
        Thread.interrupted();
        LockSupport.parkNanos(nanos);
    }

    /** Sleeps on a caller's thread, interrupted or not, and leaves its flag as it was. */
    void pause(long nanos) {
        boolean interrupted = Thread.interrupted();
        LockSupport.parkNanos(nanos);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for the threads, which end once the store is marked closed. */
    void stop() {
        wake();
        wakeFreer();
        threads.forEach(Uninterruptibles::joinUninterruptibly);
        Uninterruptibles.joinUninterruptibly(freer);
    }
}
