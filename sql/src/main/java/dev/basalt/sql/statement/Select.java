package dev.basalt.sql.statement;

import dev.basalt.model.ColumnType;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.translate.Step;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A query. */
final class Select implements Command.Reading {
    private final CompiledQuery query;
    private final List<ResultColumn> columns;

    Select(Names names, List<Token> tokens) {
        query = names.compile(tokens);
        List<ColumnType> types = names.types(query);
        columns = IntStream.range(0, types.size())
                .mapToObj(i -> new ResultColumn(
                        query.names().get(i), types.get(i), query.nullable().get(i)))
                .toList();
    }

    @Override
    public Map<Integer, ColumnType> parameterTypes() {
        return query.parameterTypes();
    }

    @Override
    public List<ResultColumn> columns() {
        return columns;
    }

    @Override
    public List<Step> plans(Run run, List<? extends @Nullable Object> parameters) {
        return run.plans(query, parameters);
    }
}
