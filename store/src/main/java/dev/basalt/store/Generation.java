package dev.basalt.store;

import dev.basalt.core.RefCount;
import dev.basalt.memtable.Memtable;
import java.util.concurrent.atomic.AtomicLong;

/** One memtable's life: it fills, is frozen, is flushed, and is freed when its last reader has gone. */
final class Generation {
    static final long NOT_YET = Long.MAX_VALUE;

    /** Counts up by one. */
    final long number;

    final Memtable memtable;
    final RefCount refs = new RefCount();
    /** Deleted entries that scans have stepped over while this was the memtable that filled. */
    final AtomicLong wastedSteps = new AtomicLong();

    volatile long firstWriteMillis = NOT_YET;
    // Set when it is frozen, before the view that says so is published.
    long lastSequence;
    long nextLog;

    Generation(long number, Memtable memtable) {
        this.number = number;
        this.memtable = memtable;
    }

    boolean isEmpty() {
        return firstWriteMillis == NOT_YET;
    }
}
