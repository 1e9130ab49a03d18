package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.Mutation;
import dev.basalt.memtable.Memtable;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.NotFoundException;
import dev.basalt.wal.WriteAheadLog;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * The write path. One writer at a time appends to the log and applies to the memtable; the wait for a sync comes after,
 * outside the lock, so concurrent writers share it.
 *
 * <p>There are two watermarks. A write is <i>applied</i> once it is in the log and the memtable, and <i>published</i>
 * once it is as durable as the store promises. Readers see what is published.
 */
public final class Committer {
    final Watches watches = new Watches();

    private final Engine engine;
    private final Views views;
    private final Health health;
    private final Settings settings;
    private final WriteAheadLog log;
    private final BackPressure backPressure;
    private final ReentrantLock lock = new ReentrantLock();
    private final AtomicLong applied;
    private final AtomicLong userBytes = new AtomicLong();

    Committer(Engine engine, WriteAheadLog log, BackPressure backPressure, long sequence) {
        this.engine = engine;
        this.views = engine.views;
        this.health = engine.health;
        this.settings = engine.settings;
        this.log = log;
        this.backPressure = backPressure;
        this.applied = new AtomicLong(sequence);
        log.onFailure(health::fail);
    }

    /** Whoever holds it is the only writer, and may apply any number of batches. */
    Lock writeLock() {
        return lock;
    }

    long applied() {
        return applied.get();
    }

    long published() {
        return settings.syncsEveryWrite() ? Math.min(applied.get(), log.durableSequence()) : applied.get();
    }

    long userBytes() {
        return userBytes.get();
    }

    /** Applies a batch atomically, and returns the sequence to wait for. */
    public long apply(List<Mutation> batch) {
        return applyIf(batch, () -> true);
    }

    /** As {@link #apply}, if the condition holds while no other writer can act; otherwise returns -1. */
    long applyIf(List<Mutation> batch, BooleanSupplier condition) {
        try {
            return applyIndexed(batch, condition);
        } catch (DuplicateException refusal) {
            // It tells the caller about a row, which must be durable first.
            awaitPublished(applied.get());
            throw refusal;
        }
    }

    @SuppressWarnings("ReferenceEquality") // A batch that needs no index entries is expanded to itself.
    private long applyIndexed(List<Mutation> given, BooleanSupplier condition) {
        engine.courtesy.noteCallByKey();
        Catalog expandedFor = views.current().catalog;
        List<Mutation> batch = IndexWrites.expand(expandedFor, given);
        long memtableBytes = 0;
        for (int i = 0; i < batch.size(); i++) {
            memtableBytes += Memtable.bytesFor(batch.get(i));
        }
        lock.lock();
        try {
            health.checkWritable();
            if (batch.isEmpty()) {
                return applied.get();
            }
            View view = makeRoom(memtableBytes);
            long payloadBytes = 0;
            for (int i = 0; i < given.size(); i++) {
                payloadBytes += given.get(i).payloadBytes();
                if (view.catalog.find(given.get(i).table()) == null) {
                    throw new NotFoundException("a table that this writes to has been dropped");
                }
            }
            if (!condition.getAsBoolean()) {
                return -1;
            }
            // Indexes come into being only under this lock, so none can be missed from here on.
            if (view.catalog.schemaVersion() != expandedFor.schemaVersion()) {
                batch = IndexWrites.expand(view.catalog, given);
            }
            if (batch != given && IndexWrites.needsCheck(view.catalog, batch)) {
                checkUnique(batch);
            }
            watches.note(given);
            long sequence = write(batch, view.active);
            userBytes.lazySet(userBytes.getPlain() + payloadBytes);
            return sequence;
        } finally {
            lock.unlock();
        }
    }

    /** Judges the state after the whole batch, so that two rows can swap their values. */
    private void checkUnique(List<Mutation> batch) {
        Memtable outcome = Memtable.onHeap();
        for (int i = 0; i < batch.size(); i++) {
            outcome.apply(batch.get(i), i + 1L);
        }
        try (ReadPoint before = engine.pin(true);
                ReadPoint after = requireNonNull(before.share(outcome, batch.size(), null))) {
            IndexWrites.checkUnique(after, batch);
        }
    }

    private long write(List<Mutation> batch, Generation active) {
        if (active.isEmpty()) {
            active.firstWriteMillis = engine.now();
        }
        long sequence = applied.getPlain();
        try {
            log.append(batch, sequence + batch.size());
            for (int i = 0; i < batch.size(); i++) {
                active.memtable.apply(batch.get(i), ++sequence);
            }
        } catch (RuntimeException | Error e) {
            // Part of the batch may be in the log or the memtable. No later sequence may ever make it visible.
            health.fail(e);
            throw e;
        }
        applied.setRelease(sequence);
        return sequence;
    }

    private View makeRoom(long bytes) {
        View view = views.current();
        backPressure.pace(view, bytes);
        if (view.active.memtable.bytes() + bytes <= settings.memtableBytes()) {
            return view;
        }
        backPressure.awaitFlush();
        backPressure.awaitFewerRuns();
        freeze();
        if (bytes > settings.memtableBytes()) {
            // A batch larger than a memtable runs alone, in one of its own.
            backPressure.awaitFlush();
        }
        return views.current();
    }

    /** Freezes this memtable if it is still the one that fills, and no other is waiting for its flush. */
    void freezeIfActive(Generation generation, boolean waitForWriters) {
        if (waitForWriters) {
            lock.lock();
        } else if (!lock.tryLock()) {
            return;
        }
        try {
            View view = views.current();
            if (view.active.number == generation.number && view.frozen == null) {
                freeze();
            }
        } finally {
            lock.unlock();
        }
    }

    private void freeze() {
        health.checkSound();
        Generation full = views.current().active;
        if (full.isEmpty()) {
            return;
        }
        full.lastSequence = applied.get();
        full.nextLog = log.rotate();
        Generation fresh = new Generation(full.number + 1, Memtable.offHeap(settings.memtableBytes()));
        views.change(view -> new View(fresh, full, view.catalog));
        views.release(fresh);
        engine.workers.wake();
    }

    public void awaitPublished(long sequence) {
        if (settings.syncsEveryWrite() && log.durableSequence() < sequence) {
            log.awaitDurable(sequence);
        }
    }

    public CompletableFuture<Void> whenPublished(long sequence) {
        return settings.syncsEveryWrite() ? log.whenDurable(sequence) : CompletableFuture.allOf();
    }

    /** Makes every write so far durable, whatever the store's durability. */
    public void sync() {
        health.checkWritable();
        log.awaitDurable(applied.get());
    }

    /** Waits for a write under way. The store is closed, so no other can begin. */
    void awaitQuiet() {
        Locks.awaitHolder(lock);
    }
}
