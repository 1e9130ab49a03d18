package dev.basalt.cli;

import dev.basalt.model.Row;
import dev.basalt.sql.Result;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Prints rows as they come. */
interface RowPrinter {
    /** One value for each column. The array is not kept. */
    void add(@Nullable Object... values);

    default void print(Row row) {
        add(valuesOf(row));
    }

    /** Prints the rest of a result and finishes. Returns the number of rows. */
    default long print(Result result) {
        @Nullable Object[] values = new Object[result.columns().size()];
        long rows = 0;
        for (; result.next(); rows++) {
            Arrays.setAll(values, result::get);
            add(values);
        }
        finish();
        return rows;
    }

    /** Called after the last row, and not after a failure, so that a partial result does not look whole. */
    void finish();

    static @Nullable Object[] valuesOf(Row row) {
        @Nullable Object[] values = new Object[row.schema().columns().size()];
        Arrays.setAll(values, row::get);
        return values;
    }
}
