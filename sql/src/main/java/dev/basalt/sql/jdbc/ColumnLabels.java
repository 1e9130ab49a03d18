package dev.basalt.sql.jdbc;

import dev.basalt.sql.model.ResultColumn;
import dev.basalt.sql.model.SqlState;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds a result's columns by name: the first that is spelled just so, or else the first in any letter case. */
final class ColumnLabels {
    private final List<ResultColumn> columns;
    private final Map<String, Integer> found = new HashMap<>();

    ColumnLabels(List<ResultColumn> columns) {
        this.columns = columns;
        for (int i = 0; i < columns.size(); i++) {
            found.putIfAbsent(columns.get(i).name(), i + 1);
        }
    }

    int find(String label) throws SQLException {
        Integer known = found.get(label);
        if (known != null) {
            return known;
        }
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equalsIgnoreCase(label)) {
                found.put(label, i + 1);
                return i + 1;
            }
        }
        throw Errors.of(
                SqlState.UNKNOWN_COLUMN,
                "the result has no column " + label + "; its columns are "
                        + columns.stream().map(ResultColumn::name).collect(Collectors.joining(", ")));
    }
}
