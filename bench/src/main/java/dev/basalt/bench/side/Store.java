package dev.basalt.bench.side;

/** An open key-value store. */
public interface Store extends AutoCloseable {
    /** RocksDB's block cache, and Basalt's budget where it too has compressed data to cache. */
    long CACHE_BYTES = 1L << 30;

    /** What a suite asks of every side alike. */
    enum Mode {
        /** Logged writes that are not synced before they return, and plain files. */
        BUFFERED,
        /** Every write is synced before it returns. */
        SYNCED,
        /** As {@link #BUFFERED}, and {@link Store#compact} compresses: into stripes, or with zstd. */
        COLD
    }

    /** A handle for one thread. */
    Keyspace table(int index);

    /** A typed table. A store that has no such thing keeps what {@code codec} makes of the rows. */
    default <R> TypedTable<R> typed(Codec<R> codec) {
        return new EncodedTable<>(table(0), codec);
    }

    /** An indexed table. A store that has no such thing uses its first two tables for the rows and the index. */
    default IndexedTable indexed(IndexedTable.Layout layout) {
        throw new UnsupportedOperationException("no index");
    }

    /** Flushes, and returns when background work has caught up. */
    void settle();

    /** Merges everything into one sorted run, and settles. */
    void compact();

    @Override
    void close();
}
