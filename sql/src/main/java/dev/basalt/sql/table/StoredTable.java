package dev.basalt.sql.table;

import dev.basalt.Batch;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.scan.ColumnSource;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A table whose rows are arrays, with a value for each column of its schema. A key is its columns' values. */
public sealed interface StoredTable permits ByteTable, TypedTable {
    String name();

    ColumnSource source();

    default Schema schema() {
        return source().schema();
    }

    long estimateRows(KeyRange range);

    /** The keys whose first columns have these values. The start of a whole key's range is its stored form. */
    KeyRange equalTo(Object... leadingColumns);

    /** As {@link #equalTo}, where the last value need only begin its column. */
    KeyRange startingWith(Object... leadingColumns);

    @Nullable
    Object @Nullable [] get(Object... key);

    /** When a row will expire, if that is not one of its columns. */
    @Nullable
    Instant hiddenExpiry(Object... key);

    Walk walk(KeyRange range, boolean reverse);

    void put(Batch batch, @Nullable Object[] row, @Nullable Instant hiddenExpiry);

    void delete(Batch batch, Object... key);

    void deleteAll(Batch batch);

    /** Rows in the order of their keys. */
    interface Walk extends AutoCloseable {
        /** Null at the end. */
        @Nullable
        Object @Nullable [] next();

        @Override
        void close();
    }
}
