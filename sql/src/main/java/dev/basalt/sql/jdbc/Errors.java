package dev.basalt.sql.jdbc;

import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.sql.BatchUpdateException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import org.jspecify.annotations.Nullable;

/** Makes the kind of {@link SQLException} that belongs to each SQLSTATE. */
final class Errors {
    private static final String CANNOT_CONNECT = "08001";
    private static final String INVALID_CURSOR = "24000";
    private static final String NO_TRANSACTION = "25P01";
    private static final String INVALID_INDEX = "07009";

    private Errors() {}

    static SQLException of(SqlState state, String message) {
        return of(state, message, null);
    }

    static SQLException of(StatementException failure, @Nullable Cancellation cancellation) {
        return failure.state() == SqlState.CANCELLED && cancellation != null && cancellation.hasTimedOut()
                ? new SQLTimeoutException(failure.getMessage(), failure.state().code(), failure)
                : of(failure.state(), failure.getMessage(), failure);
    }

    static SQLException of(SqlState state, @Nullable String message, @Nullable Throwable cause) {
        String code = state.code();
        return switch (code.substring(0, 2)) {
            case "08" -> new SQLNonTransientConnectionException(message, code, cause);
            case "0A" -> new SQLFeatureNotSupportedException(message, code, cause);
            case "22" -> new SQLDataException(message, code, cause);
            case "23" -> new SQLIntegrityConstraintViolationException(message, code, cause);
            case "40" -> new SQLTransactionRollbackException(message, code, cause);
            case "42" -> new SQLSyntaxErrorException(message, code, cause);
            default -> new SQLException(message, code, cause);
        };
    }

    static SQLException cannotConnect(String reason) {
        return new SQLNonTransientConnectionException(reason, CANNOT_CONNECT);
    }

    static SQLException cannotConnect(RuntimeException cause) {
        return new SQLNonTransientConnectionException(cause.getMessage(), CANNOT_CONNECT, cause);
    }

    /** Not of class 08, at which a pool would throw a sound connection away. */
    static SQLException outOfTurn(String reason) {
        return new SQLException(reason, INVALID_CURSOR);
    }

    static SQLException noTransaction(String reason) {
        return new SQLException(reason, NO_TRANSACTION);
    }

    /** Gives the index counted from 0. */
    static int checkIndex(String noun, int index, int count) throws SQLException {
        if (index < 1 || index > count) {
            throw noSuchIndex(noun, index, count);
        }
        return index - 1;
    }

    static SQLException noSuchIndex(String noun, int index, int count) {
        return new SQLException(
                "there is no " + noun + " " + index + ": " + noun + "s count from 1, and there "
                        + (count == 1 ? "is " : "are ") + count,
                INVALID_INDEX);
    }

    static BatchUpdateException inBatch(SQLException failure, long[] countsSoFar) {
        BatchUpdateException batch =
                new BatchUpdateException(failure.getMessage(), failure.getSQLState(), 0, countsSoFar, failure);
        batch.setNextException(failure);
        return batch;
    }
}
