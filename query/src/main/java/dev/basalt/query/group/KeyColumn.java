package dev.basalt.query.group;

import dev.basalt.model.ColumnType;
import dev.basalt.query.rows.QueryMemory;
import org.jspecify.annotations.Nullable;

/** How one key column's values become longs that are equal when the values are, for as long as a query runs. */
final class KeyColumn {
    static final int NO_FLAG = -1;

    /** Null for a column of longs. */
    final @Nullable StringIds strings;

    /** For longs that have had a null: the tuples' further column, in which 1 marks one. */
    int flag = NO_FLAG;

    /** What stands in a null's place. It is a value that occurs, if one is known, so as not to widen the range. */
    long filler;

    KeyColumn(ColumnType type, QueryMemory memory) {
        this.strings = type.isStoredAsLong() ? null : new StringIds(type, memory);
    }
}
