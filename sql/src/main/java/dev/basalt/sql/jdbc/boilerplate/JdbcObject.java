package dev.basalt.sql.jdbc.boilerplate;

import dev.basalt.sql.model.SqlState;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLWarning;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** What JDBC's objects have in common. None wraps another or gives warnings, and rows stream whatever the fetch size. */
public abstract class JdbcObject implements Wrapper {
    private int fetchSize;

    protected JdbcObject() {}

    public static SQLFeatureNotSupportedException unsupported(String feature) {
        return new SQLFeatureNotSupportedException(feature + " is not supported", SqlState.NOT_SUPPORTED.code());
    }

    protected static void require(boolean supported, String feature) throws SQLException {
        if (!supported) {
            throw unsupported(feature);
        }
    }

    protected static void checkNotNegative(long value, String what) throws SQLException {
        if (value < 0) {
            throw new SQLDataException(what + " cannot be negative", SqlState.BAD_VALUE.code());
        }
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        require(isWrapperFor(type), "unwrapping to " + type.getName());
        return type.cast(this);
    }

    public final @Nullable SQLWarning getWarnings() {
        return null;
    }

    public final void clearWarnings() {}

    public final int getFetchSize() {
        return fetchSize;
    }

    public final void setFetchSize(int rows) throws SQLException {
        checkNotNegative(rows, "a fetch size");
        fetchSize = rows;
    }
}
