package dev.basalt.report;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * A store's state at one moment. Totals count from when it was opened.
 *
 * @param rowFileBytes on disk in SSTables
 * @param columnFileBytes on disk in stripe files
 * @param coldShare the share of entries, from 0 to 1, that lie in stripes
 * @param upperRuns the most runs that any table has above its base, each of which a get may have to ask
 * @param skippedEntries deleted and expired entries that row scans have stepped over
 * @param stalls how long writers were slowed or held, by cause
 * @param failure why writes are refused, or why background work is being retried
 */
public record StoreStats(
        long rowFileBytes,
        long columnFileBytes,
        double coldShare,
        int upperRuns,
        long skippedEntries,
        Writes writes,
        Map<StallCause, Duration> stalls,
        Memory memory,
        Snapshots snapshots,
        Tags tags,
        Optional<String> failure) {

    /** What writers were waiting for. */
    public enum StallCause {
        /** The memtable was filling while the one before it was still being written out. */
        FLUSH,
        /** A table had too many runs waiting to be merged. */
        COMPACTION
    }

    /** The keys and values that callers wrote, and the bytes that the store wrote for them. */
    public record Writes(long userBytes, long logBytes, long flushBytes, long compactionBytes) {
        /** Bytes written to files for each byte that callers wrote. */
        public double amplification() {
            return userBytes == 0 ? 0 : (double) (logBytes + flushBytes + compactionBytes) / userBytes;
        }
    }

    /**
     * Use of the memory budget.
     *
     * @param cacheLoads how often a filter, block, dictionary or mask had to be made
     */
    public record Memory(
            long budgetBytes,
            long memtableBytes,
            long cacheBytes,
            long cacheCapacityBytes,
            long cacheLoads,
            long cacheEvictions) {}

    /**
     * Open snapshots and transactions, and what they and open cursors keep that the store has finished with. That
     * memory is outside the budget.
     */
    public record Snapshots(int open, long heldFileBytes, long heldMemtableBytes) {}

    /** The tags, and the files that they keep on disk though no table needs them any more. */
    public record Tags(int count, long heldFileBytes) {}
}
