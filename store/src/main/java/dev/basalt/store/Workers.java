package dev.basalt.store;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The background threads. The first flushes and frees; the others compact, or it does that too if it is alone. */
final class Workers {
    private static final long MAX_IDLE_MILLIS = 1000;

    private final Engine engine;
    private final List<Thread> threads = new ArrayList<>();
    private final Backoff flushBackoff = new Backoff("A flush");
    /** Counts calls of {@link #wake()}. A thread's own permit will not do: any lock that it waits for may use that up. */
    private final AtomicLong wakeUps = new AtomicLong();

    Workers(Engine engine) {
        this.engine = engine;
        int count = engine.settings.backgroundThreads();
        for (int i = 0; i < count; i++) {
            boolean flushes = i == 0;
            boolean compacts = i > 0 || count == 1;
            threads.add(Thread.ofPlatform()
                    .name(flushes ? "basalt-flush" : "basalt-compact-" + i)
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .unstarted(() -> work(flushes, compacts)));
        }
    }

    void start() {
        threads.forEach(Thread::start);
    }

    void wake() {
        wakeUps.incrementAndGet();
        threads.forEach(LockSupport::unpark);
    }

    Optional<Throwable> flushFailure() {
        return flushBackoff.failure();
    }

    private void work(boolean flushes, boolean compacts) {
        // Age and heat change with the clock alone, so an idle thread looks again now and then.
        long idleNanos =
                TimeUnit.MILLISECONDS.toNanos(Math.clamp(engine.settings.coldAfterMillis() / 4, 1, MAX_IDLE_MILLIS));
        while (!engine.health.isClosed()) {
            long seen = wakeUps.get();
            boolean sound = engine.health.failure() == null;
            boolean worked = sound && flushes && flushBackoff.attempt(() -> engine.flusher.flushIfDue(false));
            engine.views.freeRetired();
            if (!worked && !(sound && compacts && engine.compactions.runSomeDue()) && wakeUps.get() == seen) {
                Thread.interrupted();
                LockSupport.parkNanos(idleNanos);
            }
        }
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
        threads.forEach(Uninterruptibles::joinUninterruptibly);
    }
}
