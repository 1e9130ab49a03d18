package dev.basalt.spark;

import dev.basalt.Basalt;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * A state of a store that never changes, which any executor can open.
 *
 * @param millis the instant that decides expiry, the same in every task
 */
record Frozen(String directory, @Nullable String tag, long millis) implements Serializable {
    Basalt open() {
        return Stores.read(Path.of(directory), tag, InstantSource.fixed(Instant.ofEpochMilli(millis)));
    }
}
