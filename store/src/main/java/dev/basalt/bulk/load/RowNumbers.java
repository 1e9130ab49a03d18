package dev.basalt.bulk.load;

import dev.basalt.RecordCursor;
import dev.basalt.RecordReader;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.util.List;
import java.util.Objects;

/** A table with no key of its own is keyed by a column of row numbers, from 1, which {@code *} and exports leave out. */
public final class RowNumbers {
    public static final String COLUMN = "_rowid";

    private RowNumbers() {}

    public static boolean areKeyOf(Schema schema) {
        Column first = schema.key().getFirst();
        return schema.key().size() == 1
                && first.name().equals(COLUMN)
                && first.type().equals(ColumnType.LONG);
    }

    /** The columns that {@code *} means. */
    public static List<Column> visible(Schema schema) {
        return areKeyOf(schema)
                ? schema.columns().stream()
                        .filter(column -> !column.name().equals(COLUMN))
                        .toList()
                : schema.columns();
    }

    /** The highest number in such a table, or 0. */
    public static long last(RecordReader<Row> table) {
        try (RecordCursor<Row> rows = table.scanReverse(KeyRange.all())) {
            return rows.next() ? Objects.requireNonNull(rows.value().get(COLUMN, Long.class)) : 0;
        }
    }
}
