package dev.basalt.sql.jdbc;

import com.google.common.base.Splitter;
import dev.basalt.core.row.Cells;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.sql.model.ResultColumn;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of metadata, gathered in memory and then read as a result. */
final class Listing {
    private final List<Column> columns = new ArrayList<>();
    private final List<Cells> rows = new ArrayList<>();

    /** Names with spaces between them. A column is text, unless its name ends in {@code #} (a number) or {@code ?}. */
    Listing(String header) {
        for (String word : Splitter.on(' ').omitEmptyStrings().split(header)) {
            ColumnType type =
                    word.endsWith("#") ? ColumnType.INT : word.endsWith("?") ? ColumnType.BOOLEAN : ColumnType.TEXT;
            String name = type.equals(ColumnType.TEXT) ? word : word.substring(0, word.length() - 1);
            columns.add(new Column(columns.size() + 1, name, type, true));
        }
    }

    /** Adds a row of nulls, for {@link #set} to fill. */
    Listing row() {
        rows.add(new Cells(columns.size()));
        return this;
    }

    Listing set(String name, @Nullable Object value) {
        Column column =
                columns.stream().filter(c -> c.name().equals(name)).findFirst().orElseThrow();
        rows.getLast().set(column.id() - 1, column, value);
        return this;
    }

    ResultSet toResultSet(BasaltConnection connection) {
        Iterator<Cells> rest = rows.iterator();
        ColumnBatch batch = new ColumnBatch(columns);
        List<ResultColumn> described = columns.stream()
                .map(c -> new ResultColumn(c.name(), c.type(), true))
                .toList();
        return new BasaltResultSet(connection, described, () -> {
            batch.clear();
            for (int row = 0; row < ColumnBatch.CAPACITY && rest.hasNext(); row++) {
                Cells cells = rest.next();
                for (int i = 0; i < columns.size(); i++) {
                    batch.column(i).set(row, cells, i);
                }
                batch.setSize(row + 1);
            }
            return batch.size() == 0 ? null : batch;
        });
    }
}
