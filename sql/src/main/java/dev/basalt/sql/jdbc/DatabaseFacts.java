package dev.basalt.sql.jdbc;

import dev.basalt.sql.Session;
import dev.basalt.sql.jdbc.boilerplate.JdbcObject;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A connection's {@link DatabaseMetaData}. Most of that interface's 180 methods have a fixed answer, so it is a proxy
 * over {@link FixedFacts}, with the others answered here.
 */
final class DatabaseFacts implements InvocationHandler {
    private final BasaltConnection connection;

    private DatabaseFacts(BasaltConnection connection) {
        this.connection = connection;
    }

    static DatabaseMetaData of(BasaltConnection connection) {
        return (DatabaseMetaData) Proxy.newProxyInstance(
                DatabaseFacts.class.getClassLoader(),
                new Class<?>[] {DatabaseMetaData.class},
                new DatabaseFacts(connection));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
            throws SQLException {
        @Nullable Object[] arguments = given == null ? new Object[0] : given;
        Object first = arguments.length == 0 ? null : arguments[0];
        if (method.getReturnType() == ResultSet.class) {
            return connection
                    .callAfresh(null, session -> listing(session, method.getName(), arguments))
                    .toResultSet(connection);
        }
        return switch (method.getName()) {
            case "getConnection" -> connection;
            case "getURL" -> connection.url();
            case "isReadOnly" -> connection.isReadOnly();
            case "supportsTransactionIsolationLevel" -> !Objects.equals(first, Connection.TRANSACTION_NONE);
            case "supportsResultSetType" -> Objects.equals(first, ResultSet.TYPE_FORWARD_ONLY);
            case "supportsResultSetConcurrency" ->
                Arrays.equals(arguments, new Object[] {ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY});
            case "supportsResultSetHoldability" -> Objects.equals(first, ResultSet.CLOSE_CURSORS_AT_COMMIT);
            case "isWrapperFor" -> first instanceof Class<?> type && type.isInstance(proxy);
            case "unwrap" -> {
                if (first instanceof Class<?> type && type.isInstance(proxy)) {
                    yield proxy;
                }
                throw JdbcObject.unsupported("unwrapping to " + first);
            }
            case "equals" ->
                first != null && Proxy.isProxyClass(first.getClass()) && equals(Proxy.getInvocationHandler(first));
            case "hashCode" -> hashCode();
            case "toString" -> "Basalt's metadata";
            default -> FixedFacts.answer(method);
        };
    }

    private static Listing listing(Session session, String method, @Nullable Object[] arguments) {
        return switch (method) {
            case "getTables" -> chosen(session, arguments, true).tables((String[]) arguments[3]);
            case "getColumns" -> chosen(session, arguments, true).columns((String) arguments[3]);
            case "getPrimaryKeys" -> chosen(session, arguments, false).primaryKeys();
            case "getIndexInfo" -> chosen(session, arguments, false).indexes(Boolean.TRUE.equals(arguments[3]));
            case "getBestRowIdentifier" -> chosen(session, arguments, false).rowIdentifiers();
            case "getTableTypes" -> Listings.tableTypes();
            case "getTypeInfo" -> Listings.typeInfo();
            default -> new Listing(FixedFacts.emptyListing(method));
        };
    }

    private static Listings chosen(Session session, @Nullable Object[] arguments, boolean patterns) {
        return new Listings(session, (String) arguments[0], (String) arguments[1], (String) arguments[2], patterns);
    }
}
