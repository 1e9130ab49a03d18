package dev.basalt.sql;

import dev.basalt.model.BasaltException;
import dev.basalt.model.CancelledException;
import dev.basalt.model.ClosedException;
import dev.basalt.model.ConflictException;
import dev.basalt.model.DataException;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.LimitException;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.ReadOnlyException;
import dev.basalt.model.SchemaException;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes every failure a {@link StatementException}. */
final class Failures {
    private Failures() {}

    static <T extends @Nullable Object> T explained(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            // Calcite wraps what passes through it, and throws AssertionError at some SQL that it cannot plan.
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                if (cause instanceof StatementException known) {
                    throw known;
                } else if (cause instanceof BasaltException failure) {
                    throw new StatementException(state(failure), String.valueOf(failure.getMessage()), 0, 0, failure);
                } else if (cause instanceof StackOverflowError) {
                    throw new StatementException(SqlState.LIMIT, "the statement nests too deeply");
                }
            }
            String detail = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            throw new StatementException(SqlState.INTERNAL, "this statement cannot be run: " + detail, 0, 0, e);
        }
    }

    private static SqlState state(BasaltException failure) {
        return switch (failure) {
            case DataException data -> SqlState.of(data);
            case CancelledException _ -> SqlState.CANCELLED;
            case ClosedException _ -> SqlState.CLOSED;
            case ConflictException _ -> SqlState.CONFLICT;
            case DuplicateException _ -> SqlState.DUPLICATE_KEY;
            case LimitException _ ->
                String.valueOf(failure.getMessage()).contains("memory") ? SqlState.OUT_OF_MEMORY : SqlState.LIMIT;
            case NotFoundException _ -> SqlState.UNKNOWN_TABLE;
            case ReadOnlyException _ -> SqlState.READ_ONLY;
            case SchemaException _ -> SqlState.INVALID;
            default -> SqlState.STORAGE;
        };
    }
}
