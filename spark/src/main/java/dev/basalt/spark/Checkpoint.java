package dev.basalt.spark;

import dev.basalt.Basalt;
import dev.basalt.model.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** The driver's checkpoint of one store. It is taken when first needed, and again if a plan is run once more. */
final class Checkpoint {
    private final Path store;
    private final Path home;
    private @Nullable Scratch scratch;
    private long takenMillis;
    private long usedMillis;

    Checkpoint(Path store, Path home) {
        this.store = store;
        this.home = home;
    }

    synchronized Frozen use() {
        usedMillis = System.currentTimeMillis();
        if (scratch == null) {
            takenMillis = usedMillis;
            scratch = take();
        }
        return new Frozen(copyIn(scratch).toString(), null, takenMillis);
    }

    private Scratch take() {
        Scratch fresh;
        try {
            fresh = Scratch.in(home);
        } catch (IOException e) {
            throw new StorageException(
                    "cannot make a checkpoint in " + home
                            + ": read a tag with the option asOf, or name a writable checkpointDirectory",
                    e);
        }
        try (Basalt db = Stores.read(store, null, InstantSource.system())) {
            db.checkpoint(copyIn(fresh));
            return fresh;
        } catch (RuntimeException e) {
            fresh.close();
            throw e;
        }
    }

    private static Path copyIn(Scratch scratch) {
        return scratch.path.resolve("store");
    }

    synchronized boolean wasUsedBetween(long fromMillis, long toMillis) {
        return fromMillis <= usedMillis && usedMillis <= toMillis;
    }

    /** Returns whether it is gone. */
    synchronized boolean removeIfUnusedSince(long millis) {
        if (scratch != null && usedMillis < millis) {
            Scratch ended = scratch;
            scratch = null;
            ended.close();
        }
        return scratch == null;
    }

    void remove() {
        removeIfUnusedSince(Long.MAX_VALUE);
    }
}
