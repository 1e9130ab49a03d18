package dev.basalt.wal;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A daemon thread that starts when first needed, and runs its task after each wake-up and each period. */
final class Worker {
    static final long NO_PERIOD = Long.MAX_VALUE;

    private final String name;
    private final long periodNanos;
    private final Runnable task;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private @Nullable Thread thread;
    private boolean woken;
    private boolean stopped;

    Worker(String name, long periodNanos, Runnable task) {
        this.name = name;
        this.periodNanos = periodNanos;
        this.task = task;
    }

    void start() {
        lock.lock();
        try {
            if (thread == null && !stopped) {
                thread = Thread.ofPlatform()
                        .name(name)
                        .daemon()
                        .inheritInheritableThreadLocals(false)
                        .start(this::run);
            }
        } finally {
            lock.unlock();
        }
    }

    void wake() {
        lock.lock();
        try {
            start();
            woken = true;
            changed.signal();
        } finally {
            lock.unlock();
        }
    }

    /** Returns once the thread has ended, whatever interrupts come. */
    void stop() {
        Thread running;
        lock.lock();
        try {
            stopped = true;
            running = thread;
            changed.signal();
        } finally {
            lock.unlock();
        }
        boolean interrupted = false;
        while (running != null && running.isAlive()) {
            try {
                running.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        long started = System.nanoTime();
        while (awaitWork(started)) {
            started = System.nanoTime();
            task.run();
        }
    }

    private boolean awaitWork(long lastStarted) {
        lock.lock();
        try {
            long left = periodNanos - (System.nanoTime() - lastStarted);
            while (!woken && !stopped && left > 0) {
                try {
                    left = changed.awaitNanos(left);
                } catch (InterruptedException ignored) {
                    // Only stop() ends this thread: the log depends on it.
                }
            }
            woken = false;
            return !stopped;
        } finally {
            lock.unlock();
        }
    }
}
