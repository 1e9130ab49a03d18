package dev.basalt.core;

import dev.basalt.model.KeyRange;

/**
 * An unchanging sorted set of entries and range deletes: a file, a run of files, or a memtable as of one sequence.
 * Any thread may read it. Its range deletes hide keys in older sources only, never its own entries.
 */
public interface EntrySource {
    /**
     * Returns true when this source settles the key: with a value, handed to {@link Lookup#found}, or with a tombstone
     * or a range delete, which leave the lookup without one. Expiry is the caller's concern.
     */
    boolean find(Lookup lookup);

    /** The entries in {@code range}, tombstones and expired values included. */
    EntryCursor cursor(KeyRange range, boolean reverse);

    RangeDeletes rangeDeletes();
}
