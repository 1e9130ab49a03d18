package dev.basalt;

import dev.basalt.model.ConflictException;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import dev.basalt.store.TableDefinition;
import dev.basalt.store.TransactionScope;
import java.util.List;
import java.util.Optional;

/**
 * A serializable optimistic transaction, for one thread at a time. Its tables read the store as it was when it began,
 * with its own writes on top; nobody else sees those until it commits. The tables must exist before it begins.
 *
 * <p>It commits only if no key or range that it read has changed or expired since. Writes that it makes without
 * reading never conflict.
 */
public final class Transaction implements AutoCloseable {
    private final TransactionScope scope;

    Transaction(TransactionScope scope) {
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

    /** What {@link Basalt#schemaVersion()} was when the transaction began. */
    public long schemaVersion() {
        return scope.catalog().schemaVersion();
    }

    public Table table(String name) {
        return new Table(scope, definition(name));
    }

    public <R extends Record> RecordTable<R> table(String name, Class<R> type) {
        return new RecordTable<>(scope, definition(name), RecordShape.of(type, null));
    }

    /** The same table, as the same type, within this transaction. */
    public <R> RecordTable<R> table(RecordReader<R> table) {
        return new RecordTable<>(scope, table.definitionIn(scope), table.shape());
    }

    public RecordTable<Row> rows(String name) {
        return new RecordTable<>(scope, definition(name), RowShape.INSTANCE);
    }

    private TableDefinition definition(String name) {
        return scope.catalog().require(name).definition();
    }

    /** Makes a batch's writes part of the transaction. */
    public void write(Batch batch) {
        scope.write(batch.mutationsFor(scope.engine()));
    }

    /** Runs {@code work}, and takes back the writes that it made if it throws or they break a unique index. The
     * transaction stays open. */
    public void atomically(Runnable work) {
        scope.atomically(work);
    }

    /**
     * Applies the writes atomically, and ends the transaction.
     *
     * @throws ConflictException having written nothing, if something that it read has changed
     * @throws dev.basalt.model.DuplicateException having written nothing, if its writes break a unique index
     */
    public void commit() {
        if (!tryCommit()) {
            throw new ConflictException("something that the transaction read has changed: begin it again");
        }
    }

    boolean tryCommit() {
        return scope.tryCommit();
    }

    /** Discards the writes, unless they were committed. */
    @Override
    public void close() {
        scope.close();
    }
}
