package dev.basalt.core;

/** One get on its way through the sources: the key, its hash once needed, and the answer. For one thread. */
public final class Lookup {
    private static final byte[] NO_BUFFER = {};

    private final byte[] key;
    private long hash;
    private byte[] value;
    private int valueLength = -1;
    private long expiresAt = Mutation.NEVER;

    /** The value will come in an array of exactly its length. */
    public Lookup(byte[] key) {
        this(key, NO_BUFFER);
    }

    /** The value will come at the start of {@code buffer} if it fits, and otherwise in an array of its own. */
    public Lookup(byte[] key, byte[] buffer) {
        this.key = key;
        this.value = buffer;
    }

    public byte[] key() {
        return key;
    }

    public long hash() {
        if (hash == 0) {
            hash = Keys.hash(key, key.length);
        }
        return hash;
    }

    /** Called by the source that holds the value, which then copies it to the start of the returned array. */
    public byte[] found(int length, long expiresAt) {
        if (value.length < length) {
            value = new byte[length];
        }
        this.valueLength = length;
        this.expiresAt = expiresAt;
        return value;
    }

    /** False until a source has found a value, expired or not; so also false for a deleted key. */
    public boolean hasValue() {
        return valueLength >= 0;
    }

    public byte[] value() {
        return value;
    }

    public int valueLength() {
        return valueLength;
    }

    public long expiresAt() {
        return expiresAt;
    }
}
