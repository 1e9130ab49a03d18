package dev.basalt.store;

import dev.basalt.wal.WriteAheadLog;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Decides when a memtable is due, and writes it out. Any thread may call; one flushes at a time. */
public final class Flusher {
    /** A flush costs about as much as stepping over this many deleted entries, and a few more for each key. */
    private static final long STEPS_PER_FLUSH = 200_000;

    private static final long BYTES_PER_STEP = 8;

    private final Engine engine;
    private final WriteAheadLog log;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicLong bytesWritten = new AtomicLong();
    private volatile boolean stopped;

    Flusher(Engine engine, WriteAheadLog log) {
        this.engine = engine;
        this.log = log;
    }

    long bytesWritten() {
        return bytesWritten.get();
    }

    /** Flushes every write that was applied before the call. */
    public void flushAll() {
        Generation last = engine.views.current().active;
        boolean mustFreeze = !last.isEmpty();
        flushFrozen();
        while (mustFreeze && engine.views.current().active.number == last.number) {
            engine.committer.freezeIfActive(last, true);
            flushFrozen();
        }
        if (mustFreeze) {
            flushFrozen();
        }
    }

    /**
     * Flushes the frozen memtable, or else the active one if it is old, so that a trickle of writes cools too, or if
     * scans keep stepping over its tombstones. Returns whether it flushed.
     *
     * @param waitForWriters false on a background thread, which must stay free for the work that writers wait for
     */
    boolean flushIfDue(boolean waitForWriters) {
        Generation active = engine.views.current().active;
        if (!active.isEmpty()
                && (engine.now() - active.firstWriteMillis >= engine.settings.coldAfterMillis() / 2
                        || isWasteful(active))) {
            engine.committer.freezeIfActive(active, waitForWriters);
        }
        return flushFrozen();
    }

    static boolean isWasteful(Generation active) {
        return active.wastedSteps.get() >= STEPS_PER_FLUSH + active.memtable.bytes() / BYTES_PER_STEP;
    }

    boolean flushFrozen() {
        lock.lock();
        View view = engine.views.retain();
        try {
            if (stopped) {
                engine.health.checkOpen();
            }
            Generation frozen = view.frozen;
            if (frozen == null) {
                return false;
            }
            engine.health.checkSound();
            // Files know no sequences, so whatever they hold is visible at once.
            engine.committer.awaitPublished(frozen.lastSequence);
            Flush flush = Flush.write(
                    frozen.memtable, Long.MAX_VALUE, view.catalog, engine.files, engine.settings, engine.now());
            bytesWritten.addAndGet(flush.slices().stream()
                    .mapToLong(slice -> slice.file().info().diskBytes())
                    .sum());
            engine.editor.install(
                    flush.slices(), catalog -> flush.applyTo(catalog).withFirstLog(frozen.nextLog), true);
            Mark.FLUSHED.advance(engine.files.directory(), frozen.nextLog);
            log.retireBefore(frozen.nextLog);
            engine.workers.wake();
            return true;
        } finally {
            engine.views.release(view);
            lock.unlock();
        }
    }

    /** Waits for a flush under way, and refuses any later one. */
    void stop() {
        stopped = true;
        Locks.awaitHolder(lock);
    }
}
