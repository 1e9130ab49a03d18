package dev.basalt;

import dev.basalt.core.row.Cells;
import dev.basalt.model.Column;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as {@link Row}s, which fit any schema. */
enum RowShape implements Shape<Row> {
    INSTANCE;

    @Override
    public Mapping<Row> mapTo(Schema schema) {
        Column[] columns = schema.columns().toArray(Column[]::new);
        return new Mapping<>() {
            @Override
            public Schema schema() {
                return schema;
            }

            @Override
            public Row read(Cells cells) {
                @Nullable Object[] values = new Object[columns.length];
                for (int i = 0; i < columns.length; i++) {
                    values[i] = cells.get(i, columns[i].type());
                }
                return schema.row(values);
            }

            @Override
            public void write(Row row, Cells cells) {
                Row fitted = row.schema().equals(schema) ? row : fit(row, schema);
                for (int i = 0; i < columns.length; i++) {
                    cells.set(i, columns[i], fitted.get(i));
                }
            }
        };
    }

    /** Matches a row of another schema by name. Columns that it lacks are null; one that the table lacks is an error. */
    private static Row fit(Row row, Schema schema) {
        @Nullable Object[] values = new Object[schema.columns().size()];
        List<Column> given = row.schema().columns();
        for (int i = 0; i < given.size(); i++) {
            values[schema.indexOf(given.get(i).name())] = row.get(i);
        }
        return schema.row(values);
    }
}
