package dev.basalt.sql.statement;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.model.TypeNames;
import dev.basalt.sql.parse.Token;
import dev.basalt.sql.rows.RowReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The VALUES of an insert. Each goes straight to its own column's type, and plain literals and parameters need no
 * planning, so a list may be long. The other expressions make up one query.
 */
final class ValuesList {
    private static final int LONG_DIGITS = 18;
    private static final int LONGEST_NUMBER = 100;

    private record Parameter(int place) {}

    private record Computed(int place) {}

    final Map<Integer, ColumnType> parameterTypes = new HashMap<>();
    private final List<Column> columns;
    /** Values, and {@link Parameter}s and {@link Computed}s in the place of some. */
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    private final List<List<Token>> expressions = new ArrayList<>();
    private final @Nullable CompiledQuery query;

    ValuesList(Names names, List<List<List<Token>>> written, List<Column> columns) {
        this.columns = columns;
        for (List<List<Token>> cells : written) {
            if (cells.size() != columns.size()) {
                throw names.error(
                        cells.getFirst().getFirst(),
                        SqlState.SYNTAX,
                        "this row has " + cells.size() + " values for " + columns.size() + " columns");
            }
            @Nullable Object[] row = new Object[cells.size()];
            for (int i = 0; i < row.length; i++) {
                try {
                    row[i] = cell(names, cells.get(i), columns.get(i));
                } catch (StatementException e) {
                    throw names.error(cells.get(i).getFirst(), e.state(), e.reason());
                }
            }
            rows.add(row);
        }
        if (expressions.isEmpty()) {
            query = null;
        } else {
            QueryBuilder select = new QueryBuilder(expressions.getFirst().getFirst());
            expressions.forEach(select::output);
            query = names.compile(select.build());
            parameterTypes.putAll(query.parameterTypes());
        }
    }

    private @Nullable Object cell(Names names, List<Token> cell, Column column) {
        int parameter = names.parameter(cell);
        if (parameter >= 0) {
            parameterTypes.put(parameter, column.type());
            return new Parameter(parameter);
        } else if (cell.size() == 1
                && (cell.getFirst().is("NULL") || cell.getFirst().is("DEFAULT"))) {
            return null;
        }
        Object literal = cell.size() <= 2 ? literal(cell, column.type()) : null;
        if (literal != null) {
            return Assign.value(literal, column);
        }
        expressions.add(cell);
        return new Computed(expressions.size() - 1);
    }

    private static @Nullable Object literal(List<Token> cell, ColumnType type) {
        Token first = cell.getFirst();
        Token last = cell.getLast();
        boolean alone = cell.size() == 1;
        if (last.kind() == Token.Kind.NUMBER
                && (alone || first.is("-"))
                && last.text().length() <= LONGEST_NUMBER) {
            return number((alone ? "" : "-") + last.text());
        } else if (last.isPlainString() && (alone || first.is(TypeNames.of(type)))) {
            return last.value();
        } else if (alone && last.text().matches("(?i)X'(?:\\p{XDigit}{2})*+'")) {
            return HexFormat.of().parseHex(last.text(), 2, last.text().length() - 1);
        }
        return (alone && (last.is("TRUE") || last.is("FALSE"))) ? last.is("TRUE") : null;
    }

    private static @Nullable Object number(String text) {
        if (text.indexOf('e') >= 0 || text.indexOf('E') >= 0) {
            double value = Double.parseDouble(text);
            return Double.isFinite(value) ? value : null;
        }
        return text.indexOf('.') < 0 && text.length() <= LONG_DIGITS
                ? (Object) Long.valueOf(text)
                : new BigDecimal(text);
    }

    /** Whether working out its rows may read a table. */
    boolean isComputed() {
        return query != null;
    }

    void forEach(Run run, List<? extends @Nullable Object> parameters, Consumer<@Nullable Object[]> action) {
        @Nullable Object[] computed = {};
        if (query != null) {
            try (RowReader reader =
                    run.workspace().read(run.plans(query, parameters).getFirst().plan())) {
                computed = requireNonNull(reader.next());
            }
        }
        for (var cells : rows) {
            @Nullable Object[] row = new Object[cells.length];
            for (int i = 0; i < row.length; i++) {
                row[i] = switch (cells[i]) {
                    case Parameter(int place) -> Assign.value(parameters.get(place), columns.get(i));
                    case Computed(int place) -> Assign.value(computed[place], columns.get(i));
                    case null, default -> cells[i];
                };
            }
            action.accept(row);
        }
    }
}
