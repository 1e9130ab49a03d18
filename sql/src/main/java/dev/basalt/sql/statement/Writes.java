package dev.basalt.sql.statement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.basalt.Batch;
import dev.basalt.model.Column;
import dev.basalt.model.SchemaException;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.rows.Holding;
import dev.basalt.sql.rows.Workspace;
import dev.basalt.sql.table.StoredTable;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A statement's writes to one table, held back until its reading is done, so that it never sees them. */
final class Writes implements AutoCloseable {
    final StoredTable table;
    final Holding holding;
    private final List<Column> columns;
    private final int[] keyPlaces;
    private final Batch batch = new Batch();

    Writes(StoredTable table, Workspace workspace) {
        this.table = table;
        this.holding = workspace.holding();
        this.columns = table.schema().columns();
        this.keyPlaces =
                table.schema().key().stream().mapToInt(columns::indexOf).toArray();
    }

    Object[] keyOf(@Nullable Object[] row) {
        Object[] key = new Object[keyPlaces.length];
        for (int i = 0; i < key.length; i++) {
            key[i] = present(row, keyPlaces[i]);
        }
        return key;
    }

    /** The key with which a query's row ends. */
    static Object[] wholeKey(@Nullable Object[] found, int from) {
        return Arrays.stream(found, from, found.length)
                .map(Objects::requireNonNull)
                .toArray();
    }

    /** What equals the same for the same key. */
    ByteBuffer identity(Object[] key) {
        try {
            return ByteBuffer.wrap(table.equalTo(key).start());
        } catch (SchemaException e) {
            throw unfit(e);
        }
    }

    private Object present(@Nullable Object[] row, int column) {
        Object value = row[column];
        if (value != null) {
            return value;
        }
        throw nullIn(table.name(), columns.get(column));
    }

    static StatementException nullIn(String table, Column column) {
        return new StatementException(
                SqlState.NULL_VIOLATION, "column " + column.name() + " of " + table + " cannot be null");
    }

    void put(@Nullable Object[] row, @Nullable Instant hiddenExpiry) {
        for (int column = 0; column < row.length; column++) {
            if (!columns.get(column).nullable()) {
                present(row, column);
            }
        }
        holding.add(row);
        try {
            table.put(batch, row, hiddenExpiry);
        } catch (SchemaException e) {
            throw unfit(e);
        }
    }

    private static StatementException unfit(SchemaException e) {
        return new StatementException(SqlState.BAD_VALUE, String.valueOf(e.getMessage()));
    }

    void delete(Object[] key) {
        holding.add(key);
        table.delete(batch, key);
    }

    void deleteAll() {
        table.deleteAll(batch);
    }

    static StatementException duplicate(String table, Object[] key) {
        String values = Arrays.stream(key)
                .map(value -> value instanceof byte[] bytes ? new String(bytes, UTF_8) : value.toString())
                .collect(joining(", "));
        return new StatementException(
                SqlState.DUPLICATE_KEY, "duplicate key: " + table + " already has a row with the key (" + values + ")");
    }

    void applyTo(Store store) {
        store.writer().accept(batch);
    }

    @Override
    public void close() {
        holding.close();
    }
}
