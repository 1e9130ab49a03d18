package dev.basalt.sql.jdbc;

import dev.basalt.Basalt;

/** One connection's use of an open store. */
interface Lease extends AutoCloseable {
    Basalt store();

    /** Whether a new lease might show later writes than this one. */
    default boolean isOutdated() {
        return false;
    }

    @Override
    default void close() {}
}
