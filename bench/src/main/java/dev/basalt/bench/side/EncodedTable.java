package dev.basalt.bench.side;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows kept in a table of bytes. */
final class EncodedTable<R> implements TypedTable<R> {
    private static final int MAX_ROW_BYTES = 4096;

    private final Keyspace table;
    private final Codec<R> codec;
    private final ByteBuffer buffer = ByteBuffer.allocate(MAX_ROW_BYTES);

    EncodedTable(Keyspace table, Codec<R> codec) {
        this.table = table;
        this.codec = codec;
    }

    @Override
    public void put(R row) {
        table.put(key(codec.keyOf(row)), value(row));
    }

    @Override
    public void putAll(List<R> rows) {
        for (R row : rows) {
            table.stage(key(codec.keyOf(row)), value(row));
        }
        table.commit();
    }

    @Override
    public @Nullable R get(Object... key) {
        int length = table.get(key(key), array());
        return length == Keyspace.ABSENT ? null : codec.read(key, buffer.clear().limit(length));
    }

    private byte[] key(Object[] key) {
        codec.writeKey(key, buffer.clear());
        return Arrays.copyOf(array(), buffer.position());
    }

    private byte[] value(R row) {
        codec.writeValue(row, buffer.clear());
        return Arrays.copyOf(array(), buffer.position());
    }

    private byte[] array() {
        return buffer.array();
    }
}
