package dev.basalt.sql;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.Snapshot;
import dev.basalt.Transaction;
import dev.basalt.model.ReadOnlyException;
import dev.basalt.model.Schema;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.report.IndexInfo;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.table.StoredIndex;
import dev.basalt.sql.table.Tables;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One connection to an open store, for one thread at a time. It is cheap to make. Every failure, here and in its
 * statements and results, is a {@link StatementException}.
 */
public final class Session implements AutoCloseable {
    /** A statement that keeps meeting conflicts gives up once it has had both this long and this many tries. */
    private static final Duration RETRY_TIME = Duration.ofSeconds(10);

    private static final int LEAST_TRIES = 3;

    final Basalt store;
    final Shared shared;
    /** The one moment that every statement reads, if there is one. */
    private final @Nullable Snapshot past;

    private boolean autoCommit = true;
    private boolean readOnly;
    private long memoryLimit = QueryMemory.SHARED_BYTES;
    private boolean closed;

    /** Whether BEGIN has run. The transaction itself begins with the first statement that reads or writes. */
    private boolean begun;

    private @Nullable Transaction transaction;
    /** What a transaction reads in a store that is read-only. */
    private @Nullable Snapshot frozen;

    private boolean wrote;

    public Session(Basalt store) {
        this(store, null);
    }

    /** With a snapshot, such as a tag's, statements read only that, and can change nothing. The caller closes it. */
    public Session(Basalt store, @Nullable Snapshot past) {
        this.past = past;
        this.store = store;
        this.shared = Shared.of(store);
    }

    /** Parses and checks one statement. */
    public Prepared prepare(String sql) {
        return Failures.explained(() -> {
            checkOpen();
            Shared.Compiled known = inTransaction()
                    ? null
                    : shared.known(sql, past == null ? store.schemaVersion() : past.schemaVersion());
            if (known != null) {
                return new Prepared(this, sql, known);
            }
            try (View view = view(false)) {
                return new Prepared(this, sql, shared.compile(sql, view.tables));
            }
        });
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
        if (autoCommit && !this.autoCommit) {
            commit();
        }
        this.autoCommit = autoCommit;
    }

    /** Whether a transaction is open, by {@code BEGIN} or because auto-commit is off. */
    public boolean inTransaction() {
        return begun || transaction != null || frozen != null;
    }

    /** Commits the open transaction, if there is one, and ends it whether or not that succeeds. */
    public void commit() {
        end(true);
    }

    /** Discards the open transaction, if there is one. */
    public void rollback() {
        end(false);
    }

    private void end(boolean commit) {
        Transaction writing = transaction;
        Snapshot reading = frozen;
        transaction = null;
        frozen = null;
        begun = false;
        wrote = false;
        Failures.explained(() -> {
            try (reading;
                    writing) {
                if (commit && writing != null) {
                    writing.commit();
                }
                return commit;
            }
        });
    }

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
        return describe(Tables::names);
    }

    /**
     * A table's columns and key, by its exact name. A byte table has them too, and the key of a table that was given
     * none is {@code _rowid}.
     */
    public Schema schema(String table) {
        return describe(tables -> tables.get(table).schema());
    }

    /** A table's secondary indexes, by its exact name. */
    public List<IndexInfo> indexes(String table) {
        return describe(tables ->
                tables.get(table).indexes().stream().map(StoredIndex::info).toList());
    }

    private <T> T describe(Function<Tables, T> question) {
        return Failures.explained(() -> {
            try (View view = view(false)) {
                return question.apply(view.tables);
            }
        });
    }

    /** Rolls back. The store stays open. */
    @Override
    public void close() {
        closed = true;
        rollback();
    }

    private void checkOpen() {
        if (closed) {
            throw new StatementException(SqlState.CLOSED, "the session is closed");
        }
    }

    /** The tables that a statement reads, and the snapshot that it holds for them if it is in no transaction. */
    record View(Tables tables, @Nullable Snapshot own) implements AutoCloseable {
        @Override
        public void close() {
            if (own != null) {
                own.close();
            }
        }
    }

    /** {@code begins} says whether to begin the transaction, if one is due. */
    View view(boolean begins) {
        checkOpen();
        if (past != null) {
            return new View(Tables.of(past), null);
        } else if (begins) {
            beginIfDue();
        }
        if (transaction != null) {
            return new View(Tables.of(transaction), null);
        } else if (frozen != null) {
            return new View(Tables.of(frozen), null);
        }
        Snapshot snapshot = store.snapshot();
        return new View(Tables.of(snapshot), snapshot);
    }

    private void beginIfDue() {
        if ((begun || !autoCommit) && transaction == null && frozen == null) {
            try {
                transaction = store.begin();
            } catch (ReadOnlyException _) {
                frozen = store.snapshot();
            }
        }
    }

    private void checkWritable() {
        checkOpen();
        if (past != null) {
            throw new StatementException(SqlState.READ_ONLY, "the past cannot be changed");
        } else if (readOnly || frozen != null) {
            throw new StatementException(
                    SqlState.READ_ONLY, readOnly ? "the connection is read-only" : "the store is read-only");
        }
    }

    /** Runs a statement's work as a whole, in the open transaction or else in one of its own. */
    <T> T write(Function<Transaction, T> work) {
        checkWritable();
        beginIfDue();
        Transaction open = transaction;
        if (open != null) {
            AtomicReference<T> result = new AtomicReference<>();
            open.atomically(() -> result.set(work.apply(open)));
            wrote = true;
            return requireNonNull(result.get());
        }
        long start = System.nanoTime();
        AtomicInteger tries = new AtomicInteger();
        return store.transact(own -> {
            if (tries.incrementAndGet() > LEAST_TRIES && System.nanoTime() - start > RETRY_TIME.toNanos()) {
                throw new StatementException(
                        SqlState.CONFLICT,
                        "the rows that the statement reads keep changing: narrow it, or run it again");
            }
            return work.apply(own);
        });
    }

    /** Before a change to a table's definition, which takes effect at once and cannot be rolled back. */
    void leaveTransaction() {
        checkWritable();
        if (begun || wrote) {
            throw new StatementException(
                    SqlState.IN_TRANSACTION,
                    "CREATE, ALTER and DROP cannot be part of a transaction: commit or roll back first");
        }
        rollback();
    }

    void control(Syntax.Control action) {
        checkOpen();
        if (action != Syntax.Control.BEGIN) {
            end(action == Syntax.Control.COMMIT);
        } else if (begun) {
            throw new StatementException(SqlState.IN_TRANSACTION, "a transaction is already open");
        } else {
            begun = true;
        }
    }
}
