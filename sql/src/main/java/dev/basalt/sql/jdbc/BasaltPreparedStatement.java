package dev.basalt.sql.jdbc;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.Prepared;
import dev.basalt.sql.Session;
import dev.basalt.sql.jdbc.boilerplate.ParameterSetters;
import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.model.SqlState;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement, and the values of its parameters. */
final class BasaltPreparedStatement extends BasaltStatement implements ParameterSetters {
    private static final Object UNSET = new Object();

    private final String sql;
    private final @Nullable Object[] values;
    private final List<List<@Nullable Object>> parameterBatch = new ArrayList<>();
    private Session preparedOn;
    private Prepared prepared;

    BasaltPreparedStatement(BasaltConnection connection, Session session, String sql) {
        super(connection);
        this.sql = sql;
        preparedOn = session;
        prepared = session.prepare(sql);
        values = new Object[prepared.parameterTypes().size()];
        Arrays.fill(values, UNSET);
    }

    /** A read-only connection changes its session to follow another process's writes. */
    private Prepared on(Session session) {
        if (!session.equals(preparedOn)) {
            prepared = session.prepare(sql);
            preparedOn = session;
        }
        return prepared;
    }

    private void runOnce(Wanted wanted) throws SQLException {
        Cancellation cancellation = begin();
        List<@Nullable Object> parameters = parameters();
        connection.callAfresh(cancellation, session -> {
            run(on(session), parameters, wanted, cancellation);
            return true;
        });
    }

    private List<@Nullable Object> parameters() throws SQLException {
        for (int i = 0; i < values.length; i++) {
            if (UNSET.equals(values[i])) {
                throw Errors.of(SqlState.WRONG_PARAMETERS, "parameter " + (i + 1) + " has no value");
            }
        }
        return Arrays.asList(values.clone());
    }

    @Override
    void checkTakesText() throws SQLException {
        throw Errors.outOfTurn("a prepared statement takes no other SQL: call the method that has no arguments");
    }

    @Override
    public boolean execute() throws SQLException {
        runOnce(Wanted.EITHER);
        return getResultSet() != null;
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        runOnce(Wanted.ROWS);
        return requireNonNull(getResultSet());
    }

    @Override
    public int executeUpdate() throws SQLException {
        return narrow(executeLargeUpdate());
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        runOnce(Wanted.COUNT);
        return getLargeUpdateCount();
    }

    @Override
    public void addBatch() throws SQLException {
        checkOpen();
        parameterBatch.add(parameters());
    }

    @Override
    public void clearBatch() {
        parameterBatch.clear();
    }

    /** All or nothing, so a failure comes with no update counts. */
    @Override
    public long[] executeLargeBatch() throws SQLException {
        Cancellation cancellation = begin();
        try {
            return parameterBatch.isEmpty()
                    ? new long[0]
                    : connection.call(cancellation, session -> on(session).executeBatch(parameterBatch, cancellation));
        } catch (SQLException e) {
            throw Errors.inBatch(e, new long[0]);
        } finally {
            parameterBatch.clear();
        }
    }

    @Override
    public void clearParameters() {
        Arrays.fill(values, UNSET);
    }

    private int slot(int index) throws SQLException {
        checkOpen();
        return Errors.checkIndex("parameter", index, values.length);
    }

    @Override
    public void setObject(int index, @Nullable Object value) throws SQLException {
        switch (value) {
            case Timestamp time -> setTimestamp(index, time, null);
            case Date date -> setDate(index, date, null);
            case Time time -> setObject(index, time.toString());
            case java.util.Date date -> setTimestamp(index, Timestamp.from(date.toInstant()), null);
            case Calendar time -> setTimestamp(index, Timestamp.from(time.toInstant()), time);
            case null, default -> values[slot(index)] = ParameterValues.of(value);
        }
    }

    @Override
    public void setObject(int index, @Nullable Object value, int sqlType, int scaleOrLength) throws SQLException {
        switch (value) {
            case BigDecimal number
            when (sqlType == Types.DECIMAL || sqlType == Types.NUMERIC) && scaleOrLength < number.scale() ->
                setObject(index, number.setScale(scaleOrLength, RoundingMode.HALF_UP));
            case InputStream bytes -> setBinaryStream(index, bytes, scaleOrLength);
            case Reader text -> setCharacterStream(index, text, scaleOrLength);
            case null, default -> setObject(index, value);
        }
    }

    @Override
    public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar) throws SQLException {
        values[slot(index)] = value == null ? null : LegacyTimes.localDate(value, calendar);
    }

    /** A {@link Timestamp} stands for an instant or for a reading of the clock, and only its place tells which. */
    @Override
    public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar) throws SQLException {
        int slot = slot(index);
        if (value == null) {
            values[slot] = null;
        } else if (parameterTypes().get(slot).kind() == ColumnType.Kind.INSTANT) {
            values[slot] = value.toInstant();
        } else {
            values[slot] = LegacyTimes.localDateTime(value, calendar);
        }
    }

    @Override
    public void setBinaryStream(int index, @Nullable InputStream value, long length) throws SQLException {
        checkNotNegative(length, "a length");
        values[slot(index)] = value == null ? null : ParameterValues.read(value, length);
    }

    @Override
    public void setCharacterStream(int index, @Nullable Reader value, long length) throws SQLException {
        checkNotNegative(length, "a length");
        values[slot(index)] = value == null ? null : ParameterValues.read(value, length);
    }

    private List<ColumnType> parameterTypes() throws SQLException {
        return connection.call(null, session -> on(session).parameterTypes());
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        checkOpen();
        return new ParameterFacts(parameterTypes());
    }

    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        checkOpen();
        List<ResultColumn> columns =
                connection.call(null, session -> on(session).columns());
        return columns.isEmpty() ? null : new ColumnFacts(columns);
    }
}
