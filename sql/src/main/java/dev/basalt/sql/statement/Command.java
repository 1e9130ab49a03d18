package dev.basalt.sql.statement;

import dev.basalt.model.ColumnType;
import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.parse.Parser;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.table.Tables;
import dev.basalt.sql.translate.Step;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that is ready to run while the schemas stay the same. Any number of threads may share it. */
public sealed interface Command permits Command.Reading, Command.Change, Command.Control, Definition, Explain {
    static Command of(Parser.Parsed parsed, Tables tables) {
        return of(new Names(parsed, tables), parsed.syntax());
    }

    private static Command of(Names names, Syntax syntax) {
        return switch (syntax) {
            case Syntax.Query query -> new Select(names, query.tokens());
            case Syntax.Insert insert -> new Insert(names, insert);
            case Syntax.Update update -> new Update(names, update);
            case Syntax.Delete delete -> new Delete(names, delete);
            case Syntax.Control control -> new Control(control);
            case Syntax.Definition definition -> new Definition(names.parsed(), definition);
            case Syntax.Explain explain -> {
                Command inner = of(names, explain.statement());
                if (inner instanceof Planned planned && (inner instanceof Reading || !explain.analyze())) {
                    yield new Explain(planned, explain.analyze());
                }
                throw new StatementException(
                        SqlState.NOT_SUPPORTED,
                        explain.analyze()
                                ? "EXPLAIN ANALYZE takes only a query"
                                : "EXPLAIN takes a query, INSERT, UPDATE or DELETE");
            }
        };
    }

    /** The types that the statement implies, by each parameter's place. */
    default Map<Integer, ColumnType> parameterTypes() {
        return Map.of();
    }

    /** Empty unless it gives rows. */
    default List<ResultColumn> columns() {
        return List.of();
    }

    /** A statement that has a plan. */
    interface Planned {
        Map<Integer, ColumnType> parameterTypes();

        /** The plan, and then those of the subqueries that ran to make it. */
        List<Step> plans(Run run, List<? extends @Nullable Object> parameters);
    }

    /** A query. */
    non-sealed interface Reading extends Command, Planned {
        @Override
        Map<Integer, ColumnType> parameterTypes();
    }

    /** A statement that writes rows. */
    non-sealed interface Change extends Command, Planned {
        @Override
        Map<Integer, ColumnType> parameterTypes();

        /** Runs once for each list of parameters, and gives the counts of rows. After a failure, some may be written. */
        long[] apply(Run run, Store store, List<? extends List<? extends @Nullable Object>> parameters);
    }

    record Control(Syntax.Control action) implements Command {}
}
