package dev.basalt.sql.jdbc;

import dev.basalt.Basalt;

/** One connection's use of an open store. */
interface Lease extends AutoCloseable {
    /** Of a store that nobody else uses. */
    static Lease owning(Basalt store) {
        return new Lease() {
            @Override
            public Basalt store() {
                return store;
            }

            @Override
            public void close() {
                store.close();
            }
        };
    }

    Basalt store();

    /** Whether a new lease might show later writes than this one. */
    default boolean isOutdated() {
        return false;
    }

    @Override
    default void close() {}
}
