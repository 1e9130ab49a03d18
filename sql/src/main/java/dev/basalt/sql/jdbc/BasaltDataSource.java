package dev.basalt.sql.jdbc;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.sql.jdbc.boilerplate.JdbcObject;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Connections to a store that is already open. The store stays the caller's to close. */
public final class BasaltDataSource extends JdbcObject implements DataSource {
    private final Basalt store;
    private volatile long memoryLimit;
    private volatile int loginTimeout;
    private volatile @Nullable PrintWriter logWriter;

    public BasaltDataSource(Basalt store) {
        this.store = requireNonNull(store);
    }

    /** The bytes that one statement may hold, on connections made from now on. The default is two fifths of the heap. */
    public void setMemoryLimit(long bytes) {
        if (bytes <= 0) {
            throw new IllegalArgumentException("the memory limit must be positive, not " + bytes);
        }
        memoryLimit = bytes;
    }

    @Override
    public Connection getConnection() throws SQLException {
        return new BasaltConnection(null, () -> () -> store, false, memoryLimit);
    }

    /** A store has no users, so the name and password count for nothing. */
    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return logWriter;
    }

    @Override
    public void setLogWriter(@Nullable PrintWriter out) {
        logWriter = out;
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    @Override
    public void setLoginTimeout(int seconds) {
        loginTimeout = seconds;
    }

    @Override
    public Logger getParentLogger() {
        return Logger.getLogger("dev.basalt");
    }
}
