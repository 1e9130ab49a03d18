package dev.basalt.store;

import dev.basalt.model.ClosedException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Spaces out the retries of one kind of background work, so that a full disk is not hammered. For one thread at a time. */
final class Backoff {
    private static final System.Logger LOG = System.getLogger("dev.basalt");
    private static final long FIRST_DELAY_NANOS = Duration.ofMillis(100).toNanos();
    private static final long MAX_DELAY_NANOS = Duration.ofSeconds(30).toNanos();

    private final String work;
    private long delayNanos;
    private long retryAtNanos;
    private volatile @Nullable Throwable failure;

    Backoff(String work) {
        this.work = work;
    }

    /** Returns what the task returns, or false if it fails or must wait. */
    boolean attempt(BooleanSupplier task) {
        if (failure != null && System.nanoTime() - retryAtNanos < 0) {
            return false;
        }
        try {
            boolean result = task.getAsBoolean();
            failure = null;
            delayNanos = 0;
            return result;
        } catch (ClosedException closing) {
            return false;
        } catch (RuntimeException | Error e) {
            failure = e;
            delayNanos = Math.clamp(2 * delayNanos, FIRST_DELAY_NANOS, MAX_DELAY_NANOS);
            retryAtNanos = System.nanoTime() + delayNanos;
            LOG.log(
                    System.Logger.Level.WARNING,
                    work + " failed, and will be tried again in " + delayNanos / 1_000_000 + " ms",
                    e);
            return false;
        }
    }

    Optional<Throwable> failure() {
        return Optional.ofNullable(failure);
    }
}
