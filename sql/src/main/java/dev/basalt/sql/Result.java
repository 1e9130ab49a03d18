package dev.basalt.sql;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.QueryBatches;
import dev.basalt.sql.model.ResultColumn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query's rows, worked out as they are read, or another statement's update count. Read it by {@link #nextBatch} or
 * by {@link #next} and {@link #get}, not both. It holds a snapshot until it reaches its end, fails or is closed.
 */
public final class Result implements QueryBatches, AutoCloseable {
    private final List<ResultColumn> columns;
    private final long updateCount;
    private final BatchCursor batches;
    private final Runnable release;
    private @Nullable ColumnBatch batch;
    private int row;
    private boolean ended;

    Result(List<ResultColumn> columns, long updateCount, BatchCursor batches, Runnable release) {
        this.columns = columns;
        this.updateCount = updateCount;
        this.batches = batches;
        this.release = release;
    }

    static Result of(long updateCount) {
        return new Result(List.of(), updateCount, () -> null, () -> {});
    }

    public boolean isQuery() {
        return updateCount < 0;
    }

    /** Empty unless it is a query's. */
    public List<ResultColumn> columns() {
        return columns;
    }

    @Override
    public List<String> columnNames() {
        return columns.stream().map(ResultColumn::name).toList();
    }

    @Override
    public List<ColumnType> columnTypes() {
        return columns.stream().map(ResultColumn::type).toList();
    }

    /** The rows that were inserted, updated or deleted; 0 for other statements, and -1 for a query. */
    public long updateCount() {
        return updateCount;
    }

    /** The next rows, lent until the next call; null from the end onwards. */
    @Override
    public @Nullable ColumnBatch nextBatch() {
        if (ended) {
            return null;
        }
        ColumnBatch next = null;
        try {
            next = Failures.explained(batches::next);
            ended = next == null;
            return next;
        } finally {
            if (next == null) {
                close();
            }
        }
    }

    /** Moves to the next row, the first at the first call, and returns whether there is one. */
    public boolean next() {
        if (batch == null || ++row == batch.size()) {
            batch = nextBatch();
            row = 0;
        }
        return batch != null;
    }

    /** A value of the current row, of its column type's Java class. Columns count from 0. */
    public @Nullable Object get(int column) {
        if (batch == null) {
            throw new IllegalStateException("there is no current row");
        }
        return batch.column(column).get(row);
    }

    @Override
    public void close() {
        release.run();
    }
}
