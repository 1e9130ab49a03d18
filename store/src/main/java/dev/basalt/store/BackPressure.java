package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.Planner;
import dev.basalt.report.StoreStats;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Slows writers as background work falls behind, a little at first and more as it nears the point where they must
 * stop. Only the thread that holds the write lock calls it, so one pause slows them all.
 */
final class BackPressure {
    /** With this many upper runs in one table, no further memtable is frozen. */
    private static final int STOP_RUNS = 20;
    /** A pause per byte at the halfway point, which allows about 250 MB a second. */
    private static final double NANOS_PER_BYTE = 4;
    /** Shorter pauses cost more to arrange than they last, so they are saved up. */
    private static final long MIN_PAUSE_NANOS = 100_000;

    private static final long MAX_PAUSE_NANOS = 20_000_000;

    private final Engine engine;
    private final Map<StoreStats.StallCause, AtomicLong> stalledNanos = new EnumMap<>(StoreStats.StallCause.class);
    private double owedNanos;

    BackPressure(Engine engine) {
        this.engine = engine;
        for (StoreStats.StallCause cause : StoreStats.StallCause.values()) {
            stalledNanos.put(cause, new AtomicLong());
        }
    }

    void pace(View view, long bytes) {
        if ((view.frozen == null && view.mostUpperRuns <= Planner.CROWDED_RUNS)
                || engine.settings.backgroundThreads() == 0) {
            return;
        }
        // Each debt runs from 0, where slowing begins, to 1, where writers stop.
        double flushDebt =
                view.frozen == null ? 0 : 4.0 * view.active.memtable.bytes() / engine.settings.memtableBytes() - 3;
        double runDebt = (double) (view.mostUpperRuns - Planner.CROWDED_RUNS) / (STOP_RUNS - Planner.CROWDED_RUNS);
        double debt = Math.clamp(Math.max(flushDebt, runDebt), 0, 0.98);
        owedNanos += bytes * NANOS_PER_BYTE * debt / (1 - debt);
        if (owedNanos >= MIN_PAUSE_NANOS) {
            long start = System.nanoTime();
            engine.workers.pause(Math.min((long) owedNanos, MAX_PAUSE_NANOS));
            owedNanos = 0;
            charge(flushDebt > runDebt ? StoreStats.StallCause.FLUSH : StoreStats.StallCause.COMPACTION, start);
        }
    }

    /** Lends a hand rather than waits, so that a failure reaches the writer that it holds up. */
    void awaitFlush() {
        if (engine.views.current().frozen != null) {
            long start = System.nanoTime();
            try {
                engine.flusher.flushFrozen();
            } finally {
                charge(StoreStats.StallCause.FLUSH, start);
            }
        }
    }

    void awaitFewerRuns() {
        if (engine.settings.backgroundThreads() == 0) {
            engine.compactions.runAllDue();
        } else if (engine.views.current().mostUpperRuns >= STOP_RUNS) {
            long start = System.nanoTime();
            try {
                engine.compactions.reduceRunsBelow(STOP_RUNS);
            } finally {
                charge(StoreStats.StallCause.COMPACTION, start);
            }
        }
    }

    private void charge(StoreStats.StallCause cause, long startNanos) {
        requireNonNull(stalledNanos.get(cause)).addAndGet(System.nanoTime() - startNanos);
    }

    Map<StoreStats.StallCause, Duration> stalls() {
        Map<StoreStats.StallCause, Duration> stalls = new EnumMap<>(StoreStats.StallCause.class);
        stalledNanos.forEach((cause, nanos) -> stalls.put(cause, Duration.ofNanos(nanos.get())));
        return Collections.unmodifiableMap(stalls);
    }
}
