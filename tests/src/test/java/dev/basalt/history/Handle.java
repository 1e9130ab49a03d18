package dev.basalt.history;

import dev.basalt.Batch;
import dev.basalt.Cursor;
import dev.basalt.IndexReader;
import dev.basalt.RecordCursor;
import dev.basalt.RecordReader;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.TableReader;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.scan.ColumnSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A byte table or a typed one, live or in a snapshot or transaction, as rows: a byte table's are (key, value). */
record Handle(ColumnSource source) {
    /** A row scan under way. {@code next} gives null at the end. */
    record Rows(Supplier<Row> next, Supplier<Optional<Instant>> expiresAt, Runnable close) {}

    private Table bytes() {
        return (Table) source;
    }

    @SuppressWarnings("unchecked") // Typed tables are opened as rows.
    private RecordReader<Row> reader() {
        return (RecordReader<Row>) source;
    }

    private RecordTable<Row> typed() {
        return (RecordTable<Row>) reader();
    }

    private boolean isBytes() {
        return source instanceof TableReader;
    }

    /** The stored form of a key or of its first columns. */
    byte[] key(List<Object> key) {
        return isBytes() ? (byte[]) key.getFirst() : reader().key(key.toArray());
    }

    KeyRange startingWith(List<Object> key) {
        return isBytes() ? KeyRange.prefix(key(key)) : reader().startingWith(key.toArray());
    }

    private Row row(List<Object> key, byte[] value) {
        return value == null ? null : RowFormat.RAW.schema().row(key.getFirst(), value);
    }

    private static byte[] value(Row row) {
        return row == null ? null : (byte[]) row.get(1);
    }

    IndexReader<Row> index(String name) {
        return reader().index(name);
    }

    Row get(List<Object> key) {
        return source instanceof TableReader table ? row(key, table.get(key(key))) : reader().get(key.toArray());
    }

    Optional<Instant> expiresAt(List<Object> key) {
        return source instanceof TableReader table ? table.expiresAt(key(key)) : reader().expiresAt(key.toArray());
    }

    List<Row> getAll(List<List<Object>> keys) {
        if (source instanceof TableReader table) {
            List<byte[]> values = table.getAll(keys.stream().map(this::key).toList());
            return IntStream.range(0, keys.size())
                    .mapToObj(i -> row(keys.get(i), values.get(i)))
                    .toList();
        }
        return reader().getAll(keys);
    }

    Rows scan(KeyRange range, boolean reverse) {
        if (source instanceof TableReader table) {
            Cursor cursor = reverse ? table.scanReverse(range) : table.scan(range);
            return new Rows(
                    () -> cursor.next() ? row(List.of(cursor.key()), cursor.value()) : null,
                    cursor::expiresAt,
                    cursor::close);
        }
        RecordCursor<Row> cursor = reverse ? reader().scanReverse(range) : reader().scan(range);
        return new Rows(() -> cursor.next() ? cursor.value() : null, cursor::expiresAt, cursor::close);
    }

    boolean compareAndSet(List<Object> key, Row expected, Row replacement) {
        return isBytes()
                ? bytes().compareAndSet(key(key), value(expected), value(replacement))
                : typed().compareAndSet(expected, replacement);
    }

    void update(List<Object> key, UnaryOperator<Row> function) {
        if (isBytes()) {
            bytes().update(key(key), old -> value(function.apply(row(key, old))));
        } else {
            typed().update(function, key.toArray());
        }
    }

    /** Makes the write at once, or with a batch adds it to that. */
    void write(ModelTable.Write write, long nowMillis, Batch batch) {
        List<Object> key = write.range() == null ? write.table().keys.get(write.from()) : null;
        Row row = write.table().row(write.entry());
        Duration life = row == null || write.entry().expiresAt() == ModelTable.NEVER
                ? null
                : Duration.ofMillis(write.entry().expiresAt() - nowMillis);
        if (batch != null) {
            add(batch, key, write.range(), row, life);
        } else if (isBytes()) {
            if (key == null) {
                bytes().delete(write.range());
            } else if (row == null) {
                bytes().delete(key(key));
            } else if (life == null) {
                bytes().put(key(key), value(row));
            } else {
                bytes().put(key(key), value(row), life);
            }
        } else if (key == null) {
            typed().delete(write.range());
        } else if (row == null) {
            typed().delete(key.toArray());
        } else if (life == null) {
            typed().put(row);
        } else {
            typed().put(row, life);
        }
    }

    private Batch add(Batch batch, List<Object> key, KeyRange range, Row row, Duration life) {
        if (key == null) {
            return isBytes() ? batch.delete(bytes(), range) : batch.delete(typed(), range);
        }
        if (row == null) {
            return isBytes() ? batch.delete(bytes(), key(key)) : batch.delete(typed(), key.toArray());
        }
        if (life == null) {
            return isBytes() ? batch.put(bytes(), key(key), value(row)) : batch.put(typed(), row);
        }
        return isBytes() ? batch.put(bytes(), key(key), value(row), life) : batch.put(typed(), row, life);
    }
}
