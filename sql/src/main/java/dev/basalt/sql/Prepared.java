package dev.basalt.sql;

import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.model.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that its session can run many times. It holds no resources, and follows changes to its tables. */
public interface Prepared {
    /** Whether it gives rows rather than an update count. */
    boolean isQuery();

    /** Empty unless it is a query. */
    List<ResultColumn> columns();

    /** One type for each {@code ?}. */
    List<ColumnType> parameterTypes();

    /**
     * Runs the statement. A parameter is null or a value of any column type's Java class, and is cast where it must be.
     * The cancellation holds until the result is closed.
     */
    Result execute(List<? extends @Nullable Object> parameters, Cancellation cancellation);

    /** Runs an INSERT, UPDATE or DELETE once for each list of parameters, all or nothing. Gives the update counts. */
    long[] executeBatch(List<? extends List<? extends @Nullable Object>> parameters, Cancellation cancellation);
}
