package dev.basalt.sql.statement;

import dev.basalt.Basalt;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.parse.Syntax.ColumnDefinition;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.rows.Workspace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of CREATE TABLE. */
record Creation(Names names, Syntax.CreateTable create) {
    long apply(Basalt store, Workspace workspace, List<? extends @Nullable Object> parameters) {
        Token table = create.table();
        if (table.among(names.tables().names()).isPresent()) {
            if (create.ifAbsent()) {
                return 0;
            }
            throw names.error(table, SqlState.DUPLICATE_TABLE, "there is already a table " + table.value());
        }
        if (create.query().isEmpty()) {
            store.table(table.value(), schema(create.columns(), List.of()));
            return 0;
        }
        CompiledQuery query = names.compile(create.query());
        Plan rows = new Run(names.tables(), workspace)
                .plans(query, parameters)
                .getFirst()
                .plan();
        return Filling.create(store, table.value(), schema(columnsFor(query), rows.types()), rows, workspace);
    }

    private List<ColumnDefinition> columnsFor(CompiledQuery query) {
        Token start = create.query().getFirst();
        if (create.columns().isEmpty()) {
            return query.names().stream()
                    .map(name -> new ColumnDefinition(start.naming(name), List.of(), true))
                    .toList();
        } else if (create.columns().size() != query.names().size()) {
            throw names.error(
                    start,
                    SqlState.SYNTAX,
                    "the query has " + query.names().size() + " values for "
                            + create.columns().size() + " columns");
        }
        return create.columns();
    }

    private Schema schema(List<ColumnDefinition> columns, List<ColumnType> queried) {
        Schema.Builder schema = Schema.builder();
        List<String> declared = new ArrayList<>();
        for (ColumnDefinition column : columns) {
            Token name = column.name();
            if (name.among(declared).isPresent()) {
                throw names.error(name, SqlState.INVALID, "two columns are named " + name.value());
            } else if (name.value().equals(RowNumbers.COLUMN)) {
                throw names.error(
                        name, SqlState.INVALID, "the name " + RowNumbers.COLUMN + " is kept for the numbers of rows");
            }
            ColumnType type = column.type().isEmpty() && !queried.isEmpty()
                    ? queried.get(declared.size())
                    : type(names, name, column.type());
            declared.add(name.value());
            schema = column.nullable() ? schema.column(name.value(), type) : schema.required(name.value(), type);
        }
        if (create.key().isEmpty()) {
            return schema.required(RowNumbers.COLUMN, ColumnType.LONG)
                    .key(RowNumbers.COLUMN)
                    .build();
        }
        return schema.key(create.key().stream()
                        .map(name -> name.among(declared)
                                .orElseThrow(() -> names.error(
                                        name, SqlState.UNKNOWN_COLUMN, "there is no column " + name.value())))
                        .toArray(String[]::new))
                .build();
    }

    static ColumnType type(Names names, Token column, List<Token> type) {
        if (type.isEmpty()) {
            throw names.error(column, SqlState.SYNTAX, "column " + column.value() + " needs a type");
        }
        return CompiledQuery.type(names.parsed().source(), type);
    }
}
