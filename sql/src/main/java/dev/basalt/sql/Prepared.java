package dev.basalt.sql;

import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.Shared.Compiled;
import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.rows.Workspace;
import dev.basalt.sql.statement.Command;
import dev.basalt.sql.statement.Definition;
import dev.basalt.sql.statement.Explain;
import dev.basalt.sql.statement.Run;
import dev.basalt.sql.statement.Store;
import dev.basalt.sql.table.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that its session can run many times. It holds no resources, and follows changes to its tables. */
public final class Prepared {
    private final Session session;
    private final String sql;
    private Compiled compiled;

    Prepared(Session session, String sql, Compiled compiled) {
        this.session = session;
        this.sql = sql;
        this.compiled = compiled;
    }

    /** Whether it gives rows rather than an update count. */
    public boolean isQuery() {
        return !columns().isEmpty();
    }

    /** Empty unless it is a query. A column whose type depends on a parameter may have another in the result. */
    public List<ResultColumn> columns() {
        return compiled.command().columns();
    }

    /** One type for each {@code ?}. */
    public List<ColumnType> parameterTypes() {
        return compiled.parameterTypes();
    }

    /**
     * Runs the statement. A parameter is null or a value of any column type's Java class, and is cast where it must be.
     * The cancellation holds until the result is closed.
     */
    public Result execute(List<? extends @Nullable Object> parameters, Cancellation cancellation) {
        return Failures.explained(() -> {
            check(parameters);
            return switch (compiled.command()) {
                case Command.Reading _, Explain _ -> query(parameters, cancellation);
                case Command.Change _ -> Result.of(change(Collections.singletonList(parameters), cancellation)[0]);
                case Definition definition -> Result.of(define(definition, parameters, cancellation));
                case Command.Control control -> {
                    session.control(control.action());
                    yield Result.of(0);
                }
            };
        });
    }

    /** Runs an INSERT, UPDATE or DELETE once for each list of parameters, all or nothing. Gives the update counts. */
    public long[] executeBatch(List<? extends List<? extends @Nullable Object>> parameters, Cancellation cancellation) {
        if (!(compiled.command() instanceof Command.Change)) {
            throw new StatementException(SqlState.NOT_SUPPORTED, "only INSERT, UPDATE and DELETE run in a batch");
        }
        parameters.forEach(this::check);
        return Failures.explained(() -> change(parameters, cancellation));
    }

    private void check(List<?> parameters) {
        int count = compiled.parameterTypes().size();
        if (parameters.size() != count) {
            throw new StatementException(
                    SqlState.WRONG_PARAMETERS,
                    "the statement has " + count + (count == 1 ? " parameter" : " parameters") + ", and was given "
                            + parameters.size());
        }
    }

    private Command commandFor(Tables tables) {
        if (compiled.schemaVersion() != tables.schemaVersion()) {
            compiled = session.shared.compile(sql, tables);
        }
        return compiled.command();
    }

    private Result query(List<? extends @Nullable Object> parameters, Cancellation cancellation) {
        Session.View view = session.view(true);
        Execution execution = new Execution(session.memoryLimit(), cancellation);
        Runnable release = () -> {
            try (view) {
                execution.close();
            }
        };
        try {
            Command command = commandFor(view.tables());
            Run run = new Run(view.tables(), new Workspace(execution, cancellation));
            Plan plan;
            if (command instanceof Explain explain) {
                try (Execution profiled = new Execution(session.memoryLimit(), cancellation)) {
                    plan = explain.lines(run, profiled, parameters);
                }
            } else {
                plan = ((Command.Reading) command)
                        .plans(run, parameters)
                        .getFirst()
                        .plan();
            }
            List<ResultColumn> columns = new ArrayList<>();
            for (ColumnType type : plan.types()) {
                ResultColumn described = command.columns().get(columns.size());
                columns.add(new ResultColumn(described.name(), type, described.nullable()));
            }
            return new Result(columns, -1, execution.open(plan), release);
        } catch (RuntimeException | Error e) {
            release.run();
            throw e;
        }
    }

    private long[] change(List<? extends List<? extends @Nullable Object>> parameters, Cancellation cancellation) {
        return session.write(transaction -> {
            cancellation.check();
            try (Execution execution = new Execution(session.memoryLimit(), cancellation)) {
                Tables tables = Tables.of(transaction);
                Run run = new Run(tables, new Workspace(execution, cancellation));
                Store store = new Store(session.store, session.shared.rowIds, transaction::write);
                return ((Command.Change) commandFor(tables)).apply(run, store, parameters);
            }
        });
    }

    private long define(Definition definition, List<? extends @Nullable Object> parameters, Cancellation cancellation) {
        session.leaveTransaction();
        try (Execution execution = new Execution(session.memoryLimit(), cancellation)) {
            synchronized (session.shared.definitions) {
                return definition.apply(session.store, new Workspace(execution, cancellation), parameters);
            }
        }
    }
}
