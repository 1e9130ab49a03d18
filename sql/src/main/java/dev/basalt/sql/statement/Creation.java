package dev.basalt.sql.statement;

import dev.basalt.Basalt;
import dev.basalt.Transaction;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.parse.Syntax.ColumnDefinition;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.rows.Workspace;
import dev.basalt.sql.table.Tables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of CREATE TABLE. */
record Creation(Names names, Syntax.CreateTable create) {
    long apply(Store store, Workspace workspace, List<? extends @Nullable Object> parameters) {
        Token table = create.table();
        if (table.among(names.tables().names()).isPresent()) {
            if (create.ifAbsent()) {
                return 0;
            }
            throw names.error(table, SqlState.DUPLICATE_TABLE, "there is already a table " + table.value());
        }
        CompiledQuery query = create.query().isEmpty() ? null : names.compile(create.query());
        List<ColumnType> queried = query == null
                ? List.of()
                : new Run(names.tables(), null)
                        .plans(query, parameters)
                        .getFirst()
                        .types();
        Basalt basalt = store.basalt();
        basalt.table(table.value(), schema(query == null ? create.columns() : columnsFor(query), queried));
        if (query == null) {
            return 0;
        }
        // The query reads a snapshot, so that it need not run again when its tables are written meanwhile.
        try (Transaction transaction = basalt.begin()) {
            Tables created = Tables.of(transaction);
            Insert insert = new Insert(
                    new Names(names.parsed(), created),
                    new Syntax.Insert(
                            new Syntax.Target(table, table),
                            List.of(),
                            List.of(),
                            create.query(),
                            Syntax.OnConflict.plain(Syntax.OnConflict.Action.FAIL)));
            Run run = new Run(names.tables().with(created.get(table.value())), workspace);
            long count = insert.apply(
                            run,
                            new Store(basalt, store.rowIds(), transaction::write),
                            Collections.singletonList(parameters))[0];
            transaction.commit();
            return count;
        } catch (RuntimeException | Error e) {
            basalt.dropTable(table.value());
            throw e;
        }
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
