package dev.basalt.sql;

import dev.basalt.Basalt;
import dev.basalt.model.Schema;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection to an open store, for one thread at a time. It is cheap to make. Every failure, here and in its
 * statements and results, is a {@link StatementException}.
 */
public final class Session implements AutoCloseable {
    private final Basalt store;
    private boolean autoCommit = true;
    private boolean readOnly;
    private long memoryLimit = Runtime.getRuntime().maxMemory() / 2;

    public Session(Basalt store) {
        this.store = store;
    }

    /** Parses and checks one statement. */
    public Prepared prepare(String sql) {
        throw new StatementException(SqlState.NOT_SUPPORTED, "statements cannot be prepared yet");
    }

    /** Prepares and runs one statement, with no time-out. */
    public Result execute(String sql, @Nullable Object... parameters) {
        return prepare(sql).execute(Arrays.asList(parameters), Cancellation.withoutTimeout());
    }

    public boolean isAutoCommit() {
        return autoCommit;
    }

    /** While it is off, a statement begins a transaction if none is open. Turning it on commits. */
    public void setAutoCommit(boolean autoCommit) {
        this.autoCommit = autoCommit;
    }

    /** Whether a transaction is open, by {@code BEGIN} or because auto-commit is off. */
    public boolean inTransaction() {
        return false;
    }

    /** Commits the open transaction, if there is one, and ends it whether or not that succeeds. */
    public void commit() {}

    /** Discards the open transaction, if there is one. */
    public void rollback() {}

    public boolean isReadOnly() {
        return readOnly;
    }

    /** While it is on, statements that would change the store are refused. */
    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
    }

    /** The bytes that one statement may hold. */
    public long memoryLimit() {
        return memoryLimit;
    }

    public void setMemoryLimit(long bytes) {
        memoryLimit = bytes;
    }

    /** The names of the tables, sorted. */
    public List<String> tables() {
        return store.tables();
    }

    /** A table's columns and key as SQL sees them, by its exact name. A byte table has them too. */
    public Schema schema(String table) {
        return store.schema(table).orElseThrow();
    }

    /** Rolls back. The store stays open. */
    @Override
    public void close() {}
}
