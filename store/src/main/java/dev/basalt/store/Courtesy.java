package dev.basalt.store;

/**
 * Has column scans give way to calls by key. A scan fills every core, so a thread that wakes to serve a get would wait
 * for the end of a time slice, a thousand times as long as the get. Yielding costs a scan about a tenth of its speed,
 * so it is done only while such calls are being made during scans. Any thread may call.
 */
final class Courtesy {
    private static final long REMEMBERED_NANOS = 1_000_000_000;
    private static final long LONG_WAIT_NANOS = 200_000;
    private static final long MAX_DEBT_NANOS = 20_000_000;

    /** Since the latest scan began. */
    private volatile boolean called;

    private volatile long wantedUntil = System.nanoTime();

    /**
     * A thread that never sleeps would take a whole time slice at every yield, and starve the scans. So a long wait is
     * repaid by twice as long without one, and yielding stops while much is owed.
     */
    private volatile long repaidAt = System.nanoTime();

    void noteCallByKey() {
        if (!called) {
            called = true;
        }
    }

    /** Returns whether the new scan should {@link #giveWay} from its start. */
    boolean beginScan() {
        called = false;
        return wantedUntil - System.nanoTime() > 0;
    }

    /** For a scan that is under way. */
    @SuppressWarnings("ThreadPriorityCheck") // Only latency depends on it.
    void giveWay(boolean wantedFromStart) {
        if (!called && !wantedFromStart) {
            return;
        }
        long before = System.nanoTime();
        if (called) {
            wantedUntil = before + REMEMBERED_NANOS;
        }
        if (repaidAt - before < MAX_DEBT_NANOS) {
            Thread.yield();
            long waited = System.nanoTime() - before;
            if (waited > LONG_WAIT_NANOS) {
                repaidAt = before + Math.max(0, repaidAt - before) + 2 * waited;
            }
        }
    }
}
