package dev.basalt.bench.side;

import java.nio.file.Path;
import java.util.Locale;

/** A store under test. Rounds run in this order. */
public enum Side {
    BASALT("Basalt"),
    ROCKSDB("RocksDB"),
    LMDB("LMDB"),
    DUCKDB("DuckDB"),
    VALKEY("Valkey"),
    KVROCKS("Kvrocks");

    private final String title;

    Side(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    /** Whether it runs in a process of its own, outside the trial's JVM. */
    public boolean isProgram() {
        return this == VALKEY || this == KVROCKS;
    }

    public Store open(Path directory, Store.Mode mode, int tables) {
        return switch (this) {
            case BASALT -> new BasaltStore(directory, mode, tables);
            case ROCKSDB -> new RocksStore(directory, mode, tables);
            case LMDB -> new LmdbStore(directory, mode, tables);
            case DUCKDB, VALKEY, KVROCKS ->
                throw new IllegalArgumentException(title + " is not an embedded key-value store");
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
