package dev.basalt.core;

import java.util.Arrays;

/**
 * Walks entries in one direction, within one key range, with each key once. An entry is a value or a tombstone.
 *
 * <p>A cursor starts before its first entry, serves one thread, and owns nothing that needs closing: whoever made it
 * keeps its source open. The current entry lies in fields, so a merge reads it without a virtual call.
 */
public abstract class EntryCursor {
    /** The {@link #valueLength} of a deleted key. */
    public static final int TOMBSTONE = -1;

    protected byte[] key = {};
    protected int keyLength;
    protected int valueLength;
    protected long expiresAt = Mutation.NEVER;

    /** Moves to the next entry in the cursor's direction. Once it has returned false, the cursor is not used again. */
    public abstract boolean next();

    /**
     * Like {@link #next()}, but passes over the entries on the near side of {@code boundary}: forwards it stops at the
     * first later key at or above it, and in reverse at the first later key below it. It always moves at least one
     * entry, may be the first call, does not keep the array, and takes far less time than stepping when the way is long.
     */
    public abstract boolean skipTo(byte[] boundary);

    /** Copies {@code length} bytes of the value, starting {@code from} bytes into it. */
    public abstract void readValue(int from, byte[] target, int targetOffset, int length);

    /** The key is the first {@link #keyLength()} bytes. The array is lent until the cursor moves. */
    public final byte[] key() {
        return key;
    }

    public final int keyLength() {
        return keyLength;
    }

    public final int valueLength() {
        return valueLength;
    }

    public final boolean isTombstone() {
        return valueLength == TOMBSTONE;
    }

    /** {@link Mutation#NEVER} for a tombstone, and for a value with no expiry. */
    public final long expiresAt() {
        return expiresAt;
    }

    public final boolean isLiveAt(long nowMillis) {
        return valueLength != TOMBSTONE && expiresAt > nowMillis;
    }

    public final byte[] copyKey() {
        return Arrays.copyOf(key, keyLength);
    }

    public final byte[] copyValue() {
        byte[] value = new byte[valueLength];
        readValue(0, value, 0, valueLength);
        return value;
    }

    /** Stands on the entry that {@code other} stands on, for a cursor that passes on another's entries. */
    @SuppressWarnings(
            "ReferenceEquality") // Storing a reference costs a barrier of the collector's, and it rarely differs.
    protected final void mirror(EntryCursor other) {
        if (key != other.key) {
            key = other.key;
        }
        keyLength = other.keyLength;
        valueLength = other.valueLength;
        expiresAt = other.expiresAt;
    }
}
