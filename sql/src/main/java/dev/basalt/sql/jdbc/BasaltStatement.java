package dev.basalt.sql.jdbc;

import static java.util.Objects.requireNonNull;

import dev.basalt.query.plan.Cancellation;
import dev.basalt.sql.Prepared;
import dev.basalt.sql.Result;
import dev.basalt.sql.Script;
import dev.basalt.sql.jdbc.boilerplate.StatementBase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs SQL text, and holds its outcomes. */
sealed class BasaltStatement extends StatementBase permits BasaltPreparedStatement {
    final BasaltConnection connection;

    /** The current outcome first. Text with several statements has one for each. */
    private final Deque<Outcome> outcomes = new ArrayDeque<>(1);

    private final List<String> batch = new ArrayList<>();
    private volatile @Nullable Cancellation latest;
    private volatile boolean closed;

    /** What the caller can take from a statement. One that gives anything else is refused before it runs. */
    enum Wanted {
        ROWS,
        COUNT,
        EITHER
    }

    private record Outcome(@Nullable BasaltResultSet rows, long updateCount) {}

    BasaltStatement(BasaltConnection connection) {
        this.connection = connection;
    }

    /** Ends the last execution, and starts the clock for the next. */
    final Cancellation begin() throws SQLException {
        checkOpen();
        discardOutcomes();
        Cancellation cancellation = new Cancellation(Duration.ofSeconds(getQueryTimeout()));
        latest = cancellation;
        return cancellation;
    }

    /** Within a call on the connection. */
    final void run(Prepared statement, List<@Nullable Object> parameters, Wanted wanted, Cancellation cancellation)
            throws SQLException {
        if (wanted != Wanted.EITHER && statement.isQuery() != (wanted == Wanted.ROWS)) {
            throw Errors.outOfTurn(
                    wanted == Wanted.ROWS
                            ? "the statement gives no rows: run it with executeUpdate or execute"
                            : "the statement gives rows: run it with executeQuery or execute");
        }
        Result result = statement.execute(parameters, cancellation);
        if (result.isQuery()) {
            outcomes.add(new Outcome(BasaltResultSet.of(this, result, cancellation), -1));
        } else {
            outcomes.add(new Outcome(null, result.updateCount()));
            result.close();
        }
    }

    /** Overridden to refuse, since a prepared statement takes no other text. */
    void checkTakesText() throws SQLException {}

    private void runText(String sql, Wanted wanted, Cancellation cancellation) throws SQLException {
        List<String> several = sql.indexOf(';') < 0 ? List.of() : Script.split(sql);
        if (wanted == Wanted.ROWS && several.size() > 1) {
            throw Errors.outOfTurn("executeQuery takes one statement: run several with execute");
        }
        connection.callAfresh(cancellation, session -> {
            for (String statement : several.size() > 1 ? several : List.of(sql)) {
                run(session.prepare(statement), List.of(), wanted, cancellation);
            }
            return true;
        });
    }

    private void runText(String sql, Wanted wanted) throws SQLException {
        checkTakesText();
        runText(sql, wanted, begin());
    }

    @Override
    public final boolean execute(String sql) throws SQLException {
        runText(sql, Wanted.EITHER);
        return getResultSet() != null;
    }

    @Override
    public final ResultSet executeQuery(String sql) throws SQLException {
        runText(sql, Wanted.ROWS);
        return requireNonNull(getResultSet());
    }

    @Override
    public final long executeLargeUpdate(String sql) throws SQLException {
        runText(sql, Wanted.COUNT);
        return takeTotalCount();
    }

    private long takeTotalCount() {
        long total = 0;
        while (!outcomes.isEmpty()) {
            total += outcomes.remove().updateCount();
        }
        outcomes.add(new Outcome(null, total));
        return total;
    }

    @Override
    public final void addBatch(String sql) throws SQLException {
        checkTakesText();
        checkOpen();
        batch.add(sql);
    }

    @Override
    public void clearBatch() {
        batch.clear();
    }

    @Override
    public long[] executeLargeBatch() throws SQLException {
        Cancellation cancellation = begin();
        long[] counts = new long[batch.size()];
        int done = 0;
        try {
            for (; done < counts.length; done++) {
                runText(batch.get(done), Wanted.COUNT, cancellation);
                counts[done] = takeTotalCount();
                outcomes.clear();
            }
            return counts;
        } catch (SQLException e) {
            throw Errors.inBatch(e, Arrays.copyOf(counts, done));
        } finally {
            batch.clear();
        }
    }

    @Override
    public final @Nullable ResultSet getResultSet() throws SQLException {
        checkOpen();
        Outcome current = outcomes.peek();
        return current == null ? null : current.rows();
    }

    @Override
    public final long getLargeUpdateCount() throws SQLException {
        checkOpen();
        Outcome current = outcomes.peek();
        return current == null ? -1 : current.updateCount();
    }

    @Override
    public final boolean getMoreResults(int current) throws SQLException {
        require(current != KEEP_CURRENT_RESULT, "keeping several results of one statement open");
        discard(outcomes.poll());
        return getResultSet() != null;
    }

    /** Empty, since no column generates its values. */
    @Override
    public final ResultSet getGeneratedKeys() throws SQLException {
        checkOpen();
        return new Listing("").toResultSet(connection);
    }

    @Override
    public final void cancel() {
        Cancellation cancellation = latest;
        if (cancellation != null) {
            cancellation.cancel();
        }
    }

    @Override
    public final Connection getConnection() throws SQLException {
        checkOpen();
        return connection;
    }

    final void checkOpen() throws SQLException {
        connection.checkOpen();
        if (closed) {
            throw Errors.outOfTurn("the statement is closed");
        }
    }

    final void resultClosed() {
        if (isCloseOnCompletion() && outcomes.size() <= 1) {
            close();
        }
    }

    @Override
    public final boolean isClosed() {
        return closed || connection.isClosed();
    }

    @Override
    public final void close() {
        closed = true;
        cancel();
        connection.locked(this::discardOutcomes);
    }

    private void discardOutcomes() {
        while (!outcomes.isEmpty()) {
            discard(outcomes.poll());
        }
    }

    private static void discard(@Nullable Outcome outcome) {
        if (outcome != null && outcome.rows() != null) {
            outcome.rows().discard();
        }
    }
}
