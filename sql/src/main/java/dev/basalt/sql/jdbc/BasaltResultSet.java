package dev.basalt.sql.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import dev.basalt.scan.QueryBatches;
import dev.basalt.sql.Result;
import dev.basalt.sql.jdbc.boilerplate.ResultSetBase;
import dev.basalt.sql.model.ResultColumn;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Steps through a result's batches, and reads values straight from their vectors. */
final class BasaltResultSet extends ResultSetBase implements QueryBatches {
    private final BasaltConnection connection;
    private final @Nullable BasaltStatement statement;
    private final List<ResultColumn> columns;
    private final BatchCursor batches;
    private final Runnable release;
    private final @Nullable Cancellation cancellation;
    private final long maxRows;
    private final ColumnVector[] vectors;
    private final ColumnType.Kind[] kinds;
    private @Nullable ColumnLabels labels;

    /** The rows of earlier batches. */
    private long passed;

    private int size;
    /** In the batch; -1 before the first row. */
    private int row = -1;

    private boolean ended;
    private boolean wasNull;
    private boolean closed;
    private @Nullable SQLException failure;

    /** Rows that belong to no statement. */
    BasaltResultSet(BasaltConnection connection, List<ResultColumn> columns, BatchCursor batches) {
        this(connection, null, columns, batches, () -> {}, null);
        fetch();
    }

    private BasaltResultSet(
            BasaltConnection connection,
            @Nullable BasaltStatement statement,
            List<ResultColumn> columns,
            BatchCursor batches,
            Runnable release,
            @Nullable Cancellation cancellation) {
        this.connection = connection;
        this.statement = statement;
        this.columns = columns;
        this.batches = batches;
        this.release = release;
        this.cancellation = cancellation;
        maxRows = statement == null || statement.getLargeMaxRows() == 0 ? Long.MAX_VALUE : statement.getLargeMaxRows();
        vectors = new ColumnVector[columns.size()];
        kinds = new ColumnType.Kind[columns.size()];
        for (int i = 0; i < kinds.length; i++) {
            kinds[i] = columns.get(i).type().kind();
        }
    }

    /** Within a call on the connection. It works out the first rows, so that most failures come from the execution. */
    static BasaltResultSet of(BasaltStatement statement, Result result, Cancellation cancellation) {
        BasaltResultSet rows = new BasaltResultSet(
                statement.connection, statement, result.columns(), result::nextBatch, result::close, cancellation);
        if (rows.fetch()) {
            statement.connection.track(rows);
        }
        return rows;
    }

    private boolean fetch() {
        passed += size;
        size = 0;
        ColumnBatch batch = null;
        try {
            batch = passed < maxRows ? batches.next() : null;
        } finally {
            if (batch == null) {
                ended = true;
                connection.release(this, release);
            }
        }
        if (batch != null) {
            size = (int) Math.min(batch.size(), maxRows - passed);
            for (int i = 0; i < vectors.length; i++) {
                vectors[i] = batch.column(i);
            }
        }
        return batch != null;
    }

    @Override
    public boolean next() throws SQLException {
        if (row + 1 < size) {
            row++;
            return true;
        }
        return advance();
    }

    @Override
    public List<String> columnNames() {
        return columns.stream().map(ResultColumn::name).toList();
    }

    @Override
    public List<ColumnType> columnTypes() {
        return columns.stream().map(ResultColumn::type).toList();
    }

    @Override
    public @Nullable ColumnBatch nextBatch() {
        if (row >= 0 && row + 1 < size) {
            throw new IllegalStateException("a result set is read by row or by batch, not both");
        }
        try {
            if (!next()) {
                return null;
            }
        } catch (SQLException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e.getMessage(), e);
        }
        row = size - 1;
        ColumnBatch batch = new ColumnBatch(vectors);
        batch.setSize(size);
        return batch;
    }

    private boolean advance() throws SQLException {
        checkOpen();
        if (failure != null) {
            // A result that broke off must not look whole to a caller who asks again.
            throw failure;
        }
        row = 0;
        try {
            return !ended
                    && connection.call(cancellation, _ -> {
                        checkOpen();
                        return fetch();
                    });
        } catch (SQLException e) {
            failure = e;
            throw e;
        }
    }

    private ColumnVector vector(int column) throws SQLException {
        if (row < 0 || row >= size || column < 1 || column > vectors.length) {
            throw misread(column);
        }
        ColumnVector vector = vectors[column - 1];
        wasNull = vector.isNull(row);
        return vector;
    }

    private SQLException misread(int column) throws SQLException {
        checkOpen();
        return column < 1 || column > vectors.length
                ? Errors.noSuchIndex("column", column, vectors.length)
                : Errors.outOfTurn(row < 0 ? "there is no current row: call next first" : "the rows have ended");
    }

    private <T> T convert(int column, Class<T> type, @Nullable Calendar zone) throws SQLException {
        return Conversions.convert(
                requireNonNull(vectors[column - 1].get(row)),
                type,
                zone,
                columns.get(column - 1).name());
    }

    private <T> @Nullable T get(int column, Class<T> type, @Nullable Calendar zone) throws SQLException {
        vector(column);
        return wasNull ? null : convert(column, type, zone);
    }

    private boolean isWhole(int column) {
        return kinds[column - 1] == ColumnType.Kind.LONG || kinds[column - 1] == ColumnType.Kind.INT;
    }

    @Override
    public long getLong(int column) throws SQLException {
        long value = vector(column).getLong(row);
        return wasNull ? 0 : isWhole(column) ? value : convert(column, long.class, null);
    }

    @Override
    public int getInt(int column) throws SQLException {
        long value = vector(column).getLong(row);
        return wasNull ? 0 : isWhole(column) && value == (int) value ? (int) value : convert(column, int.class, null);
    }

    @Override
    public double getDouble(int column) throws SQLException {
        ColumnVector vector = vector(column);
        if (wasNull) {
            return 0;
        } else if (vector.type().isFloating()) {
            return vector.getDouble(row);
        }
        long value = vector.getLong(row);
        return isWhole(column) && value == (int) value ? (double) value : convert(column, double.class, null);
    }

    @Override
    public float getFloat(int column) throws SQLException {
        ColumnVector vector = vector(column);
        return wasNull
                ? 0
                : kinds[column - 1] == ColumnType.Kind.FLOAT
                        ? (float) vector.getDouble(row)
                        : convert(column, float.class, null);
    }

    @Override
    public boolean getBoolean(int column) throws SQLException {
        long value = vector(column).getLong(row);
        return !wasNull
                && (kinds[column - 1] == ColumnType.Kind.BOOLEAN ? value != 0 : convert(column, boolean.class, null));
    }

    @Override
    public short getShort(int column) throws SQLException {
        return requireNonNullElse(get(column, short.class, null), (short) 0);
    }

    @Override
    public byte getByte(int column) throws SQLException {
        return requireNonNullElse(get(column, byte.class, null), (byte) 0);
    }

    @Override
    public @Nullable String getString(int column) throws SQLException {
        return get(column, String.class, null);
    }

    @Override
    public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
        return get(column, Date.class, calendar);
    }

    @Override
    public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar) throws SQLException {
        return get(column, Timestamp.class, calendar);
    }

    @Override
    public @Nullable Object getObject(int column) throws SQLException {
        Object value = vector(column).get(row);
        return value == null ? null : Conversions.natural(value);
    }

    @Override
    public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
        return get(column, type, null);
    }

    @Override
    public boolean wasNull() {
        return wasNull;
    }

    @Override
    public int findColumn(String label) throws SQLException {
        if (labels == null) {
            labels = new ColumnLabels(columns);
        }
        return labels.find(label);
    }

    @Override
    public ResultSetMetaData getMetaData() {
        return new ColumnFacts(columns);
    }

    @Override
    public @Nullable Statement getStatement() {
        return statement;
    }

    @Override
    public int getRow() {
        return row < 0 || row >= size ? 0 : (int) Math.min(passed + row + 1, Integer.MAX_VALUE);
    }

    @Override
    public boolean isBeforeFirst() {
        return row < 0 && size > 0;
    }

    @Override
    public boolean isFirst() {
        return getRow() == 1;
    }

    @Override
    public boolean isAfterLast() {
        return ended && passed > 0;
    }

    private void checkOpen() throws SQLException {
        connection.checkOpen();
        if (closed) {
            throw Errors.outOfTurn(
                    "the result is closed, as it is once its statement runs again or its transaction ends");
        }
    }

    @Override
    public boolean isClosed() {
        return closed || connection.isClosed();
    }

    @Override
    public void close() {
        if (!closed) {
            discard();
            if (statement != null) {
                statement.resultClosed();
            }
        }
    }

    /** Closes it on behalf of the statement or connection. */
    void discard() {
        if (!closed) {
            connection.release(this, () -> {
                closed = true;
                size = 0;
                release.run();
            });
        }
    }
}
