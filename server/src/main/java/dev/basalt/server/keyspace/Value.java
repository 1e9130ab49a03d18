package dev.basalt.server.keyspace;

import java.nio.ByteBuffer;

/** What a key holds. */
public sealed interface Value {
    /** In milliseconds since 1970, or {@link dev.basalt.core.Mutation#NEVER}. */
    long expiresAt();

    /** The name that {@code TYPE} gives. */
    String type();

    /** A string, which may be any bytes. */
    @SuppressWarnings("ArrayRecordComponent") // The array is a copy already.
    record Text(byte[] bytes, long expiresAt) implements Value {
        static final String TYPE = "string";

        @Override
        public String type() {
            return TYPE;
        }
    }

    /** A hash's header. Its fields lie under its id, so renaming it or changing its expiry leaves them alone. */
    record Hash(long id, long size, long expiresAt) implements Value {
        static final String TYPE = "hash";

        static Hash decode(byte[] header, long expiresAt) {
            ByteBuffer buffer = ByteBuffer.wrap(header);
            return new Hash(buffer.getLong(), buffer.getLong(), expiresAt);
        }

        byte[] encode() {
            return ByteBuffer.allocate(2 * Long.BYTES).putLong(id).putLong(size).array();
        }

        @Override
        public String type() {
            return TYPE;
        }
    }
}
