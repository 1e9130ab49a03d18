package dev.basalt;

import static java.util.Objects.requireNonNull;

import dev.basalt.store.Settings;
import java.time.Duration;
import java.time.InstantSource;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a store is opened. Immutable: each {@code with} method returns a copy. */
public final class Options {
    private static final long MIN_BUDGET_BYTES = 64 << 10;
    private static final int MAX_BACKGROUND_THREADS = 256;

    private Durability durability = Durability.SYNC;
    private long memoryBudgetBytes = 256 << 20;
    private Duration coldAfter = Duration.ofMinutes(1);
    private int backgroundThreads = Math.clamp(Runtime.getRuntime().availableProcessors() / 4, 2, 8);
    private boolean readOnly;
    private @Nullable String asOf;
    private InstantSource clock = InstantSource.system();

    private Options() {}

    public static Options defaults() {
        return new Options();
    }

    /** The default is {@link Durability#SYNC}. */
    public Options withDurability(Durability durability) {
        return with(copy -> copy.durability = requireNonNull(durability));
    }

    /** Bounds memtables, cached blocks and masks: 256 MiB by default. Mapped files live in the page cache. */
    public Options withMemoryBudget(long bytes) {
        require(bytes >= MIN_BUDGET_BYTES, "the memory budget must be at least 64 KiB, not " + bytes + " bytes");
        return with(copy -> copy.memoryBudgetBytes = bytes);
    }

    /** How long a range must go almost unchanged before it cools into stripes: one minute by default. */
    public Options withColdAfter(Duration time) {
        require(
                time.compareTo(Duration.ofMillis(1)) >= 0 && time.toDays() <= 365_000,
                "coldAfter must be from a millisecond to a thousand years, not " + time);
        return with(copy -> copy.coldAfter = time);
    }

    /** The threads that flush, compact and cool: by default one for every four cores, and from 2 to 8. */
    public Options withBackgroundThreads(int count) {
        require(
                count >= 1 && count <= MAX_BACKGROUND_THREADS,
                "background threads must be from 1 to 256, not " + count);
        return with(copy -> copy.backgroundThreads = count);
    }

    /**
     * A read-only store takes no lock and changes no file, so it can be opened while another process writes. It shows
     * the data as of the moment it was opened.
     */
    public Options withReadOnly(boolean readOnly) {
        return with(copy -> copy.readOnly = readOnly);
    }

    /** Opens the store read-only, and as it was at a tag: see {@link Basalt#asOf}. Null means as it is now. */
    public Options withAsOf(@Nullable String tag) {
        return with(copy -> copy.asOf = tag);
    }

    @Nullable
    String asOf() {
        return asOf;
    }

    /** The clock that decides expiry and cooling. */
    public Options withClock(InstantSource clock) {
        return with(copy -> copy.clock = requireNonNull(clock));
    }

    Settings settings() {
        return new Settings(
                durability == Durability.SYNC,
                readOnly,
                memoryBudgetBytes,
                Settings.DEFAULT_FILE_BYTES,
                coldAfter.toMillis(),
                backgroundThreads,
                clock);
    }

    private Options with(Consumer<Options> change) {
        Options copy = new Options();
        copy.durability = durability;
        copy.memoryBudgetBytes = memoryBudgetBytes;
        copy.coldAfter = coldAfter;
        copy.backgroundThreads = backgroundThreads;
        copy.readOnly = readOnly;
        copy.clock = clock;
        copy.asOf = asOf;
        change.accept(copy);
        return copy;
    }

    private static void require(boolean holds, String message) {
        if (!holds) {
            throw new IllegalArgumentException(message);
        }
    }
}
