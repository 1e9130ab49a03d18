package dev.basalt.cli;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.Cursor;
import dev.basalt.RecordCursor;
import dev.basalt.RecordTable;
import dev.basalt.Table;
import dev.basalt.core.row.RowCodec;
import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A byte table or a typed one, as rows. A byte table's rows have the columns key and value. */
sealed interface AnyTable {
    /** An existing table. */
    static AnyTable open(Basalt db, String name) {
        return db.schema(name).isPresent() ? new Typed(db.rows(name)) : new Bytes(db.table(name));
    }

    String name();

    Schema schema();

    @Nullable
    Row get(Object[] key);

    void put(Row row, @Nullable Duration timeToLive);

    void delete(Object[] key);

    /** The stored form of a key's first columns. */
    byte[] bound(Object[] leadingColumns);

    KeyRange startingWith(Object[] leadingColumns);

    /** Gives rows to {@code action} in key order or its reverse, up to {@code limit} of them. */
    void scan(KeyRange range, boolean reverse, long limit, Consumer<Row> action);

    /** Reads one argument for each key column. */
    default Object[] wholeKey(List<String> texts) {
        if (texts.size() < schema().key().size()) {
            throw wrongKey(texts);
        }
        return leadingKey(texts);
    }

    /** Reads one argument for each of the key's first columns. */
    default Object[] leadingKey(List<String> texts) {
        List<Column> key = schema().key();
        if (texts.size() > key.size()) {
            throw wrongKey(texts);
        }
        return IntStream.range(0, texts.size())
                .mapToObj(i -> ValueText.parse(key.get(i), texts.get(i)))
                .toArray();
    }

    /** The row with this key, which must be there. */
    default Row require(List<String> key) {
        Row row = get(wholeKey(key));
        if (row == null) {
            throw new Failure("table " + name() + " has no key " + Escapes.quoted(String.join(" ", key)));
        }
        return row;
    }

    private Failure wrongKey(List<String> texts) {
        return new Failure("the key of table " + name() + " takes "
                + Units.count(schema().key().size(), "value") + " ("
                + schema().key().stream().map(Column::name).collect(Collectors.joining(", ")) + "), not "
                + texts.size());
    }

    record Typed(RecordTable<Row> table) implements AnyTable {
        @Override
        public String name() {
            return table.name();
        }

        @Override
        public Schema schema() {
            return table.schema();
        }

        @Override
        public @Nullable Row get(Object[] key) {
            return table.get(key);
        }

        @Override
        public void put(Row row, @Nullable Duration timeToLive) {
            if (timeToLive == null) {
                table.put(row);
            } else {
                table.put(row, timeToLive);
            }
        }

        @Override
        public void delete(Object[] key) {
            table.delete(key);
        }

        @Override
        public byte[] bound(Object[] leadingColumns) {
            return table.key(leadingColumns);
        }

        @Override
        public KeyRange startingWith(Object[] leadingColumns) {
            return table.startingWith(leadingColumns);
        }

        @Override
        public void scan(KeyRange range, boolean reverse, long limit, Consumer<Row> action) {
            try (RecordCursor<Row> cursor = reverse ? table.scanReverse(range) : table.scan(range)) {
                for (long rows = 0; rows < limit && cursor.next(); rows++) {
                    action.accept(cursor.value());
                }
            }
        }
    }

    record Bytes(Table table) implements AnyTable {
        @Override
        public String name() {
            return table.name();
        }

        @Override
        public Schema schema() {
            return RowCodec.RAW.schema();
        }

        @Override
        public @Nullable Row get(Object[] key) {
            byte[] value = table.get(bound(key));
            return value == null ? null : schema().row(key[0], value);
        }

        @Override
        public void put(Row row, @Nullable Duration timeToLive) {
            byte[] key = (byte[]) requireNonNull(row.get(0));
            byte[] value = (byte[]) requireNonNull(row.get(1));
            if (timeToLive == null) {
                table.put(key, value);
            } else {
                table.put(key, value, timeToLive);
            }
        }

        @Override
        public void delete(Object[] key) {
            table.delete(bound(key));
        }

        @Override
        public byte[] bound(Object[] leadingColumns) {
            return (byte[]) leadingColumns[0];
        }

        @Override
        public KeyRange startingWith(Object[] leadingColumns) {
            return KeyRange.prefix(bound(leadingColumns));
        }

        @Override
        public void scan(KeyRange range, boolean reverse, long limit, Consumer<Row> action) {
            Schema schema = schema();
            try (Cursor cursor = reverse ? table.scanReverse(range) : table.scan(range)) {
                for (long rows = 0; rows < limit && cursor.next(); rows++) {
                    action.accept(schema.row(cursor.key(), cursor.value()));
                }
            }
        }
    }
}
