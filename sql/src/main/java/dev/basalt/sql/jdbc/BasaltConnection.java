package dev.basalt.sql.jdbc;

import dev.basalt.model.BasaltException;
import dev.basalt.model.ClosedException;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.Session;
import dev.basalt.sql.jdbc.boilerplate.ConnectionBase;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session, which threads use in turn, and the results that are open on it. */
final class BasaltConnection extends ConnectionBase {
    private final ReentrantLock lock = new ReentrantLock();
    private final @Nullable String url;
    private final Supplier<Lease> leases;
    private final boolean alwaysReadOnly;

    /** The results that still hold a snapshot, and whether each belongs to the open transaction. */
    private final Map<BasaltResultSet, Boolean> streaming = new HashMap<>();

    private Lease lease;
    private Session session;
    private boolean released;
    private volatile boolean closed;
    private volatile @Nullable Cancellation running;

    /** Something to do with the session. */
    interface Work<T extends @Nullable Object> {
        T on(Session session) throws SQLException;
    }

    /** A memory limit of 0 stands for the default. */
    BasaltConnection(@Nullable String url, Supplier<Lease> leases, boolean readOnly, long memoryLimit)
            throws SQLException {
        this.url = url;
        this.leases = leases;
        alwaysReadOnly = readOnly;
        lease = lease(leases);
        session = new Session(lease.store());
        session.setReadOnly(readOnly);
        if (memoryLimit > 0) {
            session.setMemoryLimit(memoryLimit);
        }
    }

    private static Lease lease(Supplier<Lease> leases) throws SQLException {
        try {
            return leases.get();
        } catch (BasaltException | IllegalArgumentException e) {
            throw Errors.cannotConnect(e);
        }
    }

    /** Does work that closing the connection should stop by {@code cancellation}, rather than wait for. */
    <T extends @Nullable Object> T call(@Nullable Cancellation cancellation, Work<T> work) throws SQLException {
        lock.lock();
        try {
            running = cancellation;
            checkOpen();
            return work.on(session);
        } catch (StatementException e) {
            throw Errors.of(e, cancellation);
        } finally {
            running = null;
            if (!streaming.isEmpty() && !session.inTransaction() && streaming.containsValue(true)) {
                closeResults(false);
            }
            lock.unlock();
        }
    }

    /** As {@link #call}, for work that should see the latest writes. */
    <T extends @Nullable Object> T callAfresh(@Nullable Cancellation cancellation, Work<T> work) throws SQLException {
        return call(cancellation, _ -> {
            if (streaming.isEmpty() && !session.inTransaction() && lease.isOutdated()) {
                renew();
            }
            return work.on(session);
        });
    }

    private void renew() throws SQLException {

        Lease fresh = lease(leases);
        try (Lease _ = lease;
                Session old = session) {
            lease = fresh;
            session = new Session(fresh.store());
            session.setAutoCommit(old.isAutoCommit());
            session.setReadOnly(old.isReadOnly());
            session.setMemoryLimit(old.memoryLimit());
        }
    }

    private void run(Consumer<Session> work) throws SQLException {
        call(null, current -> {
            work.accept(current);
            return true;
        });
    }

    /** Within a {@link #call}. */
    void track(BasaltResultSet rows) {
        streaming.put(rows, session.inTransaction());
    }

    void release(BasaltResultSet rows, Runnable release) {
        locked(() -> {
            streaming.remove(rows);
            release.run();
        });
    }

    /** For letting go of things, which must work on a closed connection too. */
    void locked(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    private void closeResults(boolean all) {
        Map.copyOf(streaming).forEach((rows, inTransaction) -> {
            if (all || inTransaction) {
                rows.discard();
            }
        });
    }

    void checkOpen() throws SQLException {
        if (closed) {
            throw Errors.of(SqlState.CLOSED, "the connection is closed");
        }
    }

    @Nullable
    String url() {
        return url;
    }

    @Override
    public Statement createStatement() throws SQLException {
        checkOpen();
        return new BasaltStatement(this);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return callAfresh(null, current -> new BasaltPreparedStatement(this, current, sql));
    }

    @Override
    public DatabaseMetaData getMetaData() throws SQLException {
        checkOpen();
        return DatabaseFacts.of(this);
    }

    @Override
    public boolean getAutoCommit() throws SQLException {
        return call(null, Session::isAutoCommit);
    }

    @Override
    public void setAutoCommit(boolean autoCommit) throws SQLException {
        if (autoCommit != getAutoCommit()) {
            run(current -> current.setAutoCommit(autoCommit));
        }
    }

    @Override
    public void commit() throws SQLException {
        checkTransactional("commit");
        run(Session::commit);
    }

    @Override
    public void rollback() throws SQLException {
        checkTransactional("roll back");
        run(Session::rollback);
    }

    private void checkTransactional(String verb) throws SQLException {
        if (call(null, current -> current.isAutoCommit() && !current.inTransaction())) {
            throw Errors.noTransaction("there is nothing to " + verb + ", because auto-commit is on");
        }
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return call(null, Session::isReadOnly);
    }

    /** Pools turn this off on every new connection, so a connection that was opened read-only stays so quietly. */
    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        run(current -> current.setReadOnly(readOnly || alwaysReadOnly));
    }

    @Override
    public boolean isValid(int timeoutSeconds) throws SQLException {
        checkNotNegative(timeoutSeconds, "a time-out");
        lock.lock();
        try {
            var _ = lease.store().schemaVersion();
            return !closed;
        } catch (ClosedException e) {
            return false;
        } finally {
            lock.unlock();
        }
    }

    @Override
    public boolean isClosed() {
        return closed;
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        close();
    }

    /** Any thread may call it. It stops the statement that is running, and rolls back. */
    @Override
    public void close() throws SQLException {
        closed = true;
        Cancellation statement = running;
        if (statement != null) {
            statement.cancel();
        }
        lock.lock();
        try {
            if (!released) {
                released = true;
                try (Lease _ = lease;
                        Session _ = session) {
                    closeResults(true);
                }
            }
        } catch (BasaltException | StatementException e) {
            throw Errors.of(SqlState.STORAGE, e.getMessage(), e);
        } finally {
            lock.unlock();
        }
    }
}
