package dev.basalt.scan;

import org.jspecify.annotations.Nullable;

/** Gives batches to one thread. */
public interface BatchCursor {
    /** The next batch, which has at least one row and is lent until the next call; null from the end onwards. */
    @Nullable
    ColumnBatch next();

    /** Asked in place of the batches: an exact outline of them all, or null if they must be read to learn it. */
    default @Nullable Outline outline() {
        return null;
    }
}
