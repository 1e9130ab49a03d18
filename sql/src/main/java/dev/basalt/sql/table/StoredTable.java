package dev.basalt.sql.table;

import dev.basalt.Batch;
import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.scan.ColumnSource;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table whose rows are arrays, with a value for each column of its schema. A key is its columns' values. */
public sealed interface StoredTable extends RowOrder permits ByteTable, TypedTable {
    String name();

    ColumnSource source();

    default Schema schema() {
        return source().schema();
    }

    @Override
    default List<Column> key() {
        return schema().key();
    }

    /** How many of the rows lie in stripes. */
    long estimateColdRows(KeyRange range);

    /** By name. */
    List<StoredIndex> indexes();

    @Nullable
    Object @Nullable [] get(Object... key);

    /** When a row will expire, if that is not one of its columns. */
    @Nullable
    Instant hiddenExpiry(Object... key);

    void put(Batch batch, @Nullable Object[] row, @Nullable Instant hiddenExpiry);

    void delete(Batch batch, Object... key);

    void deleteAll(Batch batch);
}
