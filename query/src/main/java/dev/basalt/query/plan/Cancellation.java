package dev.basalt.query.plan;

import dev.basalt.model.CancelledException;
import java.time.Duration;

/** Stops one statement, when any thread asks or when its time is up. */
public final class Cancellation {
    private final long startNanos = System.nanoTime();
    private final Duration timeout;
    private volatile boolean cancelled;

    /** The time counts from now. Zero means no limit. */
    public Cancellation(Duration timeout) {
        this.timeout = timeout;
    }

    public static Cancellation withoutTimeout() {
        return new Cancellation(Duration.ZERO);
    }

    public void cancel() {
        cancelled = true;
    }

    public boolean hasTimedOut() {
        return !timeout.isZero() && System.nanoTime() - startNanos > timeout.toNanos();
    }

    /** Throws {@link CancelledException} if the statement should stop. */
    public void check() {
        if (cancelled) {
            throw new CancelledException("the statement was cancelled");
        } else if (hasTimedOut()) {
            throw new CancelledException(
                    "the statement took longer than its time-out of " + timeout.toMillis() + " ms");
        }
    }
}
