package dev.basalt.store;

import java.time.InstantSource;

/**
 * The numbers that an engine runs by. Users' options come down to these; tests shrink them to reach every path quickly.
 *
 * @param fileBytes the usual size of a data file, counted in row form
 * @param backgroundThreads with none, callers do the work when they must, which makes a history repeatable
 */
public record Settings(
        boolean syncsEveryWrite,
        boolean readOnly,
        long budgetBytes,
        long fileBytes,
        long coldAfterMillis,
        int backgroundThreads,
        InstantSource clock) {
    public static final long DEFAULT_FILE_BYTES = 64 << 20;

    /** A reader has nothing to sync and no background work, and sees all that it replayed. */
    Settings forReading(InstantSource readersClock) {
        return new Settings(false, true, budgetBytes, fileBytes, coldAfterMillis, 0, readersClock);
    }

    /** Two memtables exist at most: one filling, and one being flushed. */
    long memtableBytes() {
        return budgetBytes / 4;
    }

    /** The last eighth of the budget is left for the buffers of flush and compaction. The cache is on the heap. */
    long cacheBytes() {
        return Math.min(budgetBytes / 8 * 3, Runtime.getRuntime().maxMemory() / 4);
    }

    long logFileBytes() {
        return Math.clamp(memtableBytes(), 4 << 10, 64 << 20);
    }
}
