package dev.basalt.sql.table;

import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table's rows in the order of some of their columns: those of its key, or of an index. */
public sealed interface RowOrder permits StoredTable, StoredIndex {
    /** The columns that make up a key here. */
    List<Column> key();

    long estimateRows(KeyRange range);

    /** The keys whose first columns have these values. The start of a whole key's range is its stored form. */
    KeyRange equalTo(Object... leadingColumns);

    /** As {@link #equalTo}, where the last value need only begin its column. */
    KeyRange startingWith(Object... leadingColumns);

    /** As {@link #equalTo}, less the keys whose next column is null. */
    default KeyRange valuesAfter(Object... leadingColumns) {
        return leadingColumns.length == 0 ? KeyRange.all() : equalTo(leadingColumns);
    }

    /** Gives the columns at these places in the table's schema. */
    Walk walk(KeyRange range, boolean reverse, List<Integer> columns);

    /** Rows in the order of their keys. */
    interface Walk extends AutoCloseable {
        /** Null at the end. */
        @Nullable
        Object @Nullable [] next();

        @Override
        void close();
    }
}
