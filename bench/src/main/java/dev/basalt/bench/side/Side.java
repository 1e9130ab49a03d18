package dev.basalt.bench.side;

import java.nio.file.Path;
import java.util.Locale;

/** A store under test. Rounds run in this order. */
public enum Side {
    BASALT("Basalt"),
    ROCKSDB("RocksDB"),
    LMDB("LMDB"),
    DUCKDB("DuckDB");

    private final String title;

    Side(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    public Store open(Path directory, Store.Mode mode, int tables) {
        return switch (this) {
            case BASALT -> new BasaltStore(directory, mode, tables);
            case ROCKSDB -> new RocksStore(directory, mode, tables);
            case LMDB -> new LmdbStore(directory, mode, tables);
            case DUCKDB -> throw new IllegalArgumentException("DuckDB is not measured by key");
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
