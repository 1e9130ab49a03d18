package dev.basalt.sql.statement;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.parse.Syntax;
import dev.basalt.sql.table.StoredTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The columns of a SET clause. */
final class Assignments {
    final List<Column> columns;
    final boolean changesKey;
    private final List<Integer> places;
    private final Map<Integer, ColumnType> wholeParameters = new HashMap<>();

    Assignments(Names names, StoredTable table, List<Syntax.Assignment> assignments) {
        places = names.columns(
                table, assignments.stream().map(Syntax.Assignment::column).toList());
        columns = places.stream().map(table.schema().columns()::get).toList();
        changesKey = columns.stream().anyMatch(table.schema().key()::contains);
        for (int i = 0; i < columns.size(); i++) {
            int parameter = names.parameter(assignments.get(i).value());
            if (parameter >= 0) {
                wholeParameters.put(parameter, columns.get(i).type());
            }
        }
    }

    /** Those of the query for the values, where a parameter that is a whole value has its column's. */
    Map<Integer, ColumnType> parameterTypes(CompiledQuery query) {
        Map<Integer, ColumnType> types = new HashMap<>(query.parameterTypes());
        types.putAll(wholeParameters);
        return types;
    }

    /** A copy of a row, with the first of some values in these columns. */
    @Nullable
    Object[] applied(@Nullable Object[] row, @Nullable Object[] values) {
        @Nullable Object[] changed = row.clone();
        for (int i = 0; i < places.size(); i++) {
            changed[places.get(i)] = values[i];
        }
        return changed;
    }
}
