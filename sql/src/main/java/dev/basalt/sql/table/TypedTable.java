package dev.basalt.sql.table;

import dev.basalt.Batch;
import dev.basalt.RecordCursor;
import dev.basalt.RecordReader;
import dev.basalt.RecordTable;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.scan.ColumnSource;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table with a schema. */
record TypedTable(RecordReader<Row> table) implements StoredTable {
    @Override
    public String name() {
        return table.name();
    }

    @Override
    public ColumnSource source() {
        return table;
    }

    @Override
    public long estimateRows(KeyRange range) {
        return table.estimateRows(range);
    }

    @Override
    public long estimateColdRows(KeyRange range) {
        return table.estimateColdRows(range);
    }

    @Override
    public KeyRange equalTo(Object... leadingColumns) {
        return KeyRange.prefix(table.key(leadingColumns));
    }

    @Override
    public KeyRange startingWith(Object... leadingColumns) {
        return table.startingWith(leadingColumns);
    }

    @Override
    public @Nullable Object @Nullable [] get(Object... key) {
        Row row = table.get(key);
        return row == null ? null : values(row);
    }

    private static @Nullable Object[] values(Row row) {
        @Nullable Object[] values = new Object[row.schema().columns().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = row.get(i);
        }
        return values;
    }

    @Override
    public @Nullable Instant hiddenExpiry(Object... key) {
        return table.expiresAt(key).orElse(null);
    }

    @Override
    public List<StoredIndex> indexes() {
        return table.indexes().stream()
                .map(info -> new StoredIndex(
                        info, info.columns().stream().map(schema()::column).toList(), table.index(info.name())))
                .toList();
    }

    @Override
    public Walk walk(KeyRange range, boolean reverse, List<Integer> columns) {
        return walk(reverse ? table.scanReverse(range) : table.scan(range), columns);
    }

    static Walk walk(RecordCursor<Row> cursor, List<Integer> columns) {
        return new Walk() {
            @Override
            public @Nullable Object @Nullable [] next() {
                if (!cursor.next()) {
                    return null;
                }
                Row row = cursor.value();
                @Nullable Object[] values = new Object[columns.size()];
                Arrays.setAll(values, i -> row.get(columns.get(i)));
                return values;
            }

            @Override
            public void close() {
                cursor.close();
            }
        };
    }

    @Override
    public void put(Batch batch, @Nullable Object[] row, @Nullable Instant hiddenExpiry) {
        if (hiddenExpiry == null) {
            batch.put(writer(), schema().row(row));
        } else {
            batch.put(writer(), schema().row(row), hiddenExpiry);
        }
    }

    @Override
    public void delete(Batch batch, Object... key) {
        batch.delete(writer(), key);
    }

    @Override
    public void deleteAll(Batch batch) {
        batch.delete(writer(), KeyRange.all());
    }

    private RecordTable<Row> writer() {
        return (RecordTable<Row>) table;
    }
}
