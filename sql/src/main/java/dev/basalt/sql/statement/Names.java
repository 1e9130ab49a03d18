package dev.basalt.sql.statement;

import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.model.KnownNames;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.parse.Parser;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.table.StoredTable;
import dev.basalt.sql.table.Tables;
import dev.basalt.sql.translate.Translator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What the names in a statement mean, among some tables. A command does not keep it. */
record Names(Parser.Parsed parsed, Tables tables) {
    StoredTable table(Token name) {
        return tables.get(name.among(tables.names())
                .orElseThrow(() -> error(
                        name,
                        SqlState.UNKNOWN_TABLE,
                        "there is no table " + name.value() + KnownNames.ofTables(tables.names()))));
    }

    static Optional<String> findColumn(Schema schema, Token name) {
        return name.among(schema.columns().stream().map(Column::name).toList());
    }

    /** Its place in the schema. */
    int column(StoredTable table, Token name) {
        return table.schema()
                .indexOf(findColumn(table.schema(), name)
                        .orElseThrow(() -> error(
                                name,
                                SqlState.UNKNOWN_COLUMN,
                                "there is no column " + name.value()
                                        + KnownNames.ofColumns(table.name(), RowNumbers.visible(table.schema())))));
    }

    /** The places of columns that may each be named only once. */
    List<Integer> columns(StoredTable table, List<Token> names) {
        List<Integer> places = new ArrayList<>();
        for (Token name : names) {
            int place = column(table, name);
            if (places.contains(place)) {
                throw error(name, SqlState.INVALID, "column " + name.value() + " is named twice");
            }
            places.add(place);
        }
        return places;
    }

    /** The place of the parameter that an expression is, or a negative number if it is anything else. */
    int parameter(List<Token> expression) {
        return expression.size() == 1 && expression.getFirst().is("?")
                ? Collections.binarySearch(
                        parsed.parameters(), expression.getFirst().start())
                : -1;
    }

    CompiledQuery compile(List<Token> query) {
        return CompiledQuery.compile(parsed, query, tables);
    }

    /** The types of a query's columns. */
    List<ColumnType> types(CompiledQuery query) {
        List<ColumnType> parameters = new ArrayList<>();
        parsed.parameters()
                .forEach(_ -> parameters.add(query.parameterTypes().getOrDefault(parameters.size(), ColumnType.TEXT)));
        return new Run(tables, null)
                .translator(query, Translator.unknowns(parameters))
                .translate(query.rel())
                .types();
    }

    StatementException error(Token at, SqlState state, String reason) {
        return parsed.source().error(at, state, reason);
    }
}
