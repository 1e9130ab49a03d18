package dev.basalt.bench.side;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.Basalt;
import dev.basalt.RecordTable;
import java.nio.ByteBuffer;

/** A row type: how Basalt opens a table of it, and the bytes that a user of a plain store would make of it. */
public interface Codec<R> {
    RecordTable<R> open(Basalt db);

    /** The values of the row's key columns. */
    Object[] keyOf(R row);

    void writeKey(Object[] key, ByteBuffer out);

    /** Writes the columns that are not in the key. */
    void writeValue(R row, ByteBuffer out);

    R read(Object[] key, ByteBuffer value);

    /** For text of at most 127 bytes. */
    static void writeText(String text, ByteBuffer out) {
        byte[] bytes = text.getBytes(UTF_8);
        out.put((byte) bytes.length).put(bytes);
    }

    static String readText(ByteBuffer in) {
        int length = in.get();
        int start = in.position();
        in.position(start + length);
        return new String(in.array(), in.arrayOffset() + start, length, UTF_8);
    }
}
