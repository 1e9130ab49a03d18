package dev.basalt;

import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.store.SnapshotScope;
import dev.basalt.store.TableDefinition;
import java.util.List;
import java.util.Optional;

/**
 * A store as it was at one moment: its tables, their schemas, and which keys had expired. Any thread may read it. It
 * holds the files and memory of that moment until it, and every cursor made from it, is closed.
 */
public final class Snapshot implements AutoCloseable {
    private final SnapshotScope scope;

    Snapshot(SnapshotScope scope) {
        this.scope = scope;
    }

    /** The names of the tables, sorted. */
    public List<String> tables() {
        return scope.catalog().names();
    }

    /** An existing table's schema, which is empty for a byte table. */
    public Optional<Schema> schema(String table) {
        return scope.catalog().schema(table);
    }

    /** What {@link Basalt#schemaVersion()} was when the snapshot was taken. */
    public long schemaVersion() {
        return scope.catalog().schemaVersion();
    }

    public TableReader table(String name) {
        return new TableReader(scope, definition(name));
    }

    public <R extends Record> RecordReader<R> table(String name, Class<R> type) {
        return new RecordReader<>(scope, definition(name), RecordShape.of(type, null));
    }

    /** The same table, read as the same type, at this snapshot's moment. */
    public <R> RecordReader<R> table(RecordReader<R> table) {
        return new RecordReader<>(scope, table.definitionIn(scope), table.shape());
    }

    public RecordReader<Row> rows(String name) {
        return new RecordReader<>(scope, definition(name), RowShape.INSTANCE);
    }

    private TableDefinition definition(String name) {
        return scope.catalog().require(name).definition();
    }

    @Override
    public void close() {
        scope.close();
    }
}
