package dev.basalt.sql.table;

import dev.basalt.Snapshot;
import dev.basalt.Transaction;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** The tables of a snapshot or of a transaction. Only a transaction's can be written. */
public final class Tables {
    private final long schemaVersion;
    private final Supplier<List<String>> names;
    private final Function<String, StoredTable> tables;

    private Tables(long schemaVersion, Supplier<List<String>> names, Function<String, StoredTable> tables) {
        this.schemaVersion = schemaVersion;
        this.names = names;
        this.tables = tables;
    }

    public static Tables of(Snapshot snapshot) {
        return new Tables(
                snapshot.schemaVersion(),
                snapshot::tables,
                name -> snapshot.schema(name).isPresent()
                        ? new TypedTable(snapshot.rows(name))
                        : new ByteTable(snapshot.table(name)));
    }

    public static Tables of(Transaction transaction) {
        return new Tables(
                transaction.schemaVersion(),
                transaction::tables,
                name -> transaction.schema(name).isPresent()
                        ? new TypedTable(transaction.rows(name))
                        : new ByteTable(transaction.table(name)));
    }

    public long schemaVersion() {
        return schemaVersion;
    }

    public List<String> names() {
        return names.get();
    }

    public List<String> indexNames() {
        return names().stream()
                .flatMap(name -> get(name).indexes().stream())
                .map(index -> index.info().name())
                .toList();
    }

    /** By its exact name. */
    public StoredTable get(String name) {
        return tables.apply(name);
    }
}
