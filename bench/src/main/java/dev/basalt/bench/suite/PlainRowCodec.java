package dev.basalt.bench.suite;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.RecordTable;
import dev.basalt.bench.side.Codec;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.Row;
import dev.basalt.model.Schema;
import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows in the form that is quickest to decode: for each cell a null flag, then a fixed-width number or counted text. */
final class PlainRowCodec implements Codec<Row> {
    private final Schema schema;
    private final Kind[] kinds;
    private final int[] keyColumns;
    private final int[] valueColumns;

    PlainRowCodec(Schema schema) {
        this.schema = schema;
        kinds = schema.columns().stream().map(column -> column.type().kind()).toArray(Kind[]::new);
        keyColumns = schema.key().stream().mapToInt(schema.columns()::indexOf).toArray();
        valueColumns = IntStream.range(0, kinds.length)
                .filter(i -> !schema.key().contains(schema.columns().get(i)))
                .toArray();
    }

    @Override
    public RecordTable<Row> open(Basalt db) {
        return db.table("rows", schema);
    }

    @Override
    public Object[] keyOf(Row row) {
        return Arrays.stream(keyColumns)
                .mapToObj(column -> requireNonNull(row.get(column)))
                .toArray();
    }

    @Override
    public void writeKey(Object[] key, ByteBuffer out) {
        for (int i = 0; i < key.length; i++) {
            write(kinds[keyColumns[i]], key[i], out);
        }
    }

    @Override
    public void writeValue(Row row, ByteBuffer out) {
        for (int column : valueColumns) {
            Object cell = row.get(column);
            out.put((byte) (cell == null ? 0 : 1));
            if (cell != null) {
                write(kinds[column], cell, out);
            }
        }
    }

    @Override
    public Row read(Object[] key, ByteBuffer value) {
        @Nullable Object[] cells = new Object[kinds.length];
        for (int i = 0; i < key.length; i++) {
            cells[keyColumns[i]] = key[i];
        }
        for (int column : valueColumns) {
            cells[column] = value.get() == 0 ? null : readCell(kinds[column], value);
        }
        return schema.row(cells);
    }

    private static void write(Kind kind, Object cell, ByteBuffer out) {
        switch (kind) {
            case INT -> out.putInt((Integer) cell);
            case LONG -> out.putLong((Long) cell);
            case TIMESTAMP -> out.putLong(((LocalDateTime) cell).toEpochSecond(ZoneOffset.UTC));
            default -> Codec.writeText((String) cell, out);
        }
    }

    private static Object readCell(Kind kind, ByteBuffer in) {
        return switch (kind) {
            case INT -> in.getInt();
            case LONG -> in.getLong();
            case TIMESTAMP -> LocalDateTime.ofEpochSecond(in.getLong(), 0, ZoneOffset.UTC);
            default -> Codec.readText(in);
        };
    }
}
