package dev.basalt.core;

import dev.basalt.model.KeyRange;

/** One write to one table. It borrows its arrays, which nobody may change until the write has been applied. */
@SuppressWarnings("ArrayRecordComponent") // Copying every key and value here would slow every write.
public sealed interface Mutation {
    /** The expiry of an entry that has none. Expiries are milliseconds since 1970, and are reached at that instant. */
    long NEVER = Long.MAX_VALUE;

    int table();

    /** The bytes of keys and values. */
    long payloadBytes();

    /** Sets a key's value. */
    record Put(int table, byte[] key, byte[] value, long expiresAt) implements Mutation {
        @Override
        public long payloadBytes() {
            return (long) key.length + value.length;
        }
    }

    /** Removes a key. */
    record Delete(int table, byte[] key) implements Mutation {
        @Override
        public long payloadBytes() {
            return key.length;
        }
    }

    /** Removes every key in a range, which is not empty. */
    record DeleteRange(int table, KeyRange range) implements Mutation {
        @Override
        public long payloadBytes() {
            byte[] end = range.end();
            return (long) range.start().length + (end == null ? 0 : end.length);
        }
    }
}
