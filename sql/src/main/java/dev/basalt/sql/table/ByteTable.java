package dev.basalt.sql.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.basalt.Batch;
import dev.basalt.Cursor;
import dev.basalt.Table;
import dev.basalt.TableReader;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.ColumnSource;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of bytes to bytes, as rows of {@code key}, {@code value} and {@code expires_at}. */
record ByteTable(TableReader table) implements StoredTable {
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
        return KeyRange.closed(bytes(leadingColumns), bytes(leadingColumns));
    }

    @Override
    public KeyRange startingWith(Object... leadingColumns) {
        return KeyRange.prefix(bytes(leadingColumns));
    }

    private static byte[] bytes(Object[] key) {
        return key[0] instanceof String text ? text.getBytes(UTF_8) : (byte[]) key[0];
    }

    @Override
    public @Nullable Object @Nullable [] get(Object... key) {
        byte[] bytes = bytes(key);
        byte[] value = table.get(bytes);
        return value == null
                ? null
                : new @Nullable Object[] {bytes, value, table.expiresAt(bytes).orElse(null)};
    }

    @Override
    public @Nullable Instant hiddenExpiry(Object... key) {
        return null;
    }

    @Override
    public List<StoredIndex> indexes() {
        return List.of();
    }

    @Override
    public Walk walk(KeyRange range, boolean reverse, List<Integer> columns) {
        Cursor cursor = reverse ? table.scanReverse(range) : table.scan(range);
        return new Walk() {
            @Override
            public @Nullable Object @Nullable [] next() {
                if (!cursor.next()) {
                    return null;
                }
                @Nullable Object[] values = new Object[columns.size()];
                Arrays.setAll(values, i -> switch (columns.get(i)) {
                    case 0 -> cursor.key();
                    case 1 -> cursor.value();
                    default -> cursor.expiresAt().orElse(null);
                });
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
        byte[] key = (byte[]) requireNonNull(row[0]);
        byte[] value = (byte[]) requireNonNull(row[1]);
        if (row[2] instanceof Instant expiry) {
            batch.put((Table) table, key, value, expiry);
        } else {
            batch.put((Table) table, key, value);
        }
    }

    @Override
    public void delete(Batch batch, Object... key) {
        batch.delete((Table) table, bytes(key));
    }

    @Override
    public void deleteAll(Batch batch) {
        batch.delete((Table) table, KeyRange.all());
    }
}
