package dev.basalt.query;

import dev.basalt.model.SchemaException;
import dev.basalt.scan.ScanStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's answer, whole and in memory. Its lists cannot be changed, and it outlives the store. */
public final class QueryResult {
    private final List<String> columns;
    private final List<List<@Nullable Object>> rows;
    private final ScanStats stats;

    QueryResult(List<String> columns, List<List<@Nullable Object>> rows, ScanStats stats) {
        this.columns = columns;
        this.rows = rows;
        this.stats = stats;
    }

    /** The group columns, then the aggregates. */
    public List<String> columns() {
        return columns;
    }

    /** A row for each group, sorted by the group columns with nulls last. With no grouping, exactly one row. */
    public List<List<@Nullable Object>> rows() {
        return rows;
    }

    public @Nullable Object get(int row, String column) {
        int index = columns.indexOf(column);
        if (index < 0) {
            throw new SchemaException(
                    "the result has no column " + column + "; its columns are " + String.join(", ", columns));
        }
        return rows.get(row).get(index);
    }

    /** What the scan touched. */
    public ScanStats stats() {
        return stats;
    }

    @Override
    public String toString() {
        return columns + " " + rows;
    }
}
