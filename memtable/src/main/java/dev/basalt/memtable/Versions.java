package dev.basalt.memtable;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Every put and delete, as a record that never changes once written. A version is named by its address.
 *
 * <pre>
 *  -24     -16    -8      0          8                 16      24
 *  [ depth | skip | older ] sequence | previous change | shape | key | [ expiry ] | value
 *    only on an overwrite
 *
 *  shape: value length or -1 (32 bits) | has older (1) | has expiry (1) | key length (30)
 * </pre>
 *
 * <p>{@code previous change} chains all of a tree's versions, and {@code older} those of one key. A key's versions are
 * numbered by {@code depth}, and {@code skip} leads to the one whose number lacks this one's lowest set bit, so an old
 * snapshot finds its version of a hot key in a few steps.
 */
final class Versions {
    static final long NONE = 0;
    static final int HISTORY_BYTES = 24;

    private static final int CACHE_LINE_BYTES = 64;

    private static final int DEPTH = -24;
    private static final int SKIP = -16;
    private static final int OLDER = -8;
    private static final int SEQUENCE = 0;
    private static final int PREVIOUS_CHANGE = 8;
    private static final int SHAPE = 16;
    private static final int KEY = 24;

    private static final long HAS_OLDER = 1L << 31;
    private static final long HAS_EXPIRY = 1L << 30;

    private final Memory memory;

    Versions(Memory memory) {
        this.memory = memory;
    }

    /** The size of a record without its history. */
    static long bytesFor(long payloadBytes, long expiresAt) {
        return KEY + payloadBytes + (expiresAt == Mutation.NEVER ? 0 : Long.BYTES);
    }

    /** A null value is a tombstone. */
    long add(byte[] key, byte @Nullable [] value, long expiresAt, long sequence, long older, long previousChange) {
        int historyBytes = older == NONE ? 0 : HISTORY_BYTES;
        long bytes = bytesFor((long) key.length + (value == null ? 0 : value.length), expiresAt);
        long version = memory.allocate(Math.toIntExact(historyBytes + bytes)) + historyBytes;
        long shape = (long) (value == null ? EntryCursor.TOMBSTONE : value.length) << Integer.SIZE | key.length;
        if (older != NONE) {
            shape |= HAS_OLDER;
            writeHistory(version, older);
        }
        if (expiresAt != Mutation.NEVER) {
            shape |= HAS_EXPIRY;
            memory.putLong(version + KEY + key.length, expiresAt);
        }
        memory.putLong(version + SEQUENCE, sequence);
        memory.putLong(version + PREVIOUS_CHANGE, previousChange);
        memory.putLong(version + SHAPE, shape);
        memory.write(version + KEY, key);
        if (value != null) {
            memory.write(valueAddress(version, shape), value);
        }
        return version;
    }

    private void writeHistory(long version, long older) {
        long depth = hasOlder(older) ? memory.getLong(older + DEPTH) + 1 : 1;
        long skip = older;
        for (int hops = Long.numberOfTrailingZeros(depth); hops > 0; hops--) {
            skip = memory.getLong(skip + SKIP);
        }
        memory.putLong(version + DEPTH, depth);
        memory.putLong(version + SKIP, skip);
        memory.putLong(version + OLDER, older);
    }

    private boolean hasOlder(long version) {
        return (shape(version) & HAS_OLDER) != 0;
    }

    /** The newest of {@code newest} and its older versions that is visible at {@code sequence}, or {@link #NONE}. */
    long asOf(long newest, long sequence) {
        long version = newest;
        while (sequence(version) > sequence) {
            if (!hasOlder(version)) {
                return NONE;
            }
            long skip = memory.getLong(version + SKIP);
            version = sequence(skip) > sequence ? skip : memory.getLong(version + OLDER);
        }
        return version;
    }

    long sequence(long version) {
        return memory.getLong(version + SEQUENCE);
    }

    long previousChange(long version) {
        return memory.getLong(version + PREVIOUS_CHANGE);
    }

    long shape(long version) {
        return memory.getLong(version + SHAPE);
    }

    static int keyLength(long shape) {
        return (int) (shape & (HAS_EXPIRY - 1));
    }

    static int valueLength(long shape) {
        return (int) (shape >> Integer.SIZE);
    }

    long expiresAt(long version, long shape) {
        return (shape & HAS_EXPIRY) == 0 ? Mutation.NEVER : memory.getLong(version + KEY + keyLength(shape));
    }

    private static long valueAddress(long version, long shape) {
        return version + KEY + keyLength(shape) + ((shape & HAS_EXPIRY) == 0 ? 0 : Long.BYTES);
    }

    void readValue(long version, long shape, int from, byte[] target, int targetOffset, int length) {
        Objects.checkFromIndexSize(from, length, valueLength(shape));
        memory.read(valueAddress(version, shape) + from, target, targetOffset, length);
    }

    /** Reads the middle and the end of the record's first few cache lines, so that they are on their way. */
    long touchValue(long version, long shape) {
        int last = Math.min(KEY + keyLength(shape) + valueLength(shape) - Long.BYTES, SHAPE + 2 * CACHE_LINE_BYTES);
        return memory.getLong(version + (SHAPE + last) / 2) + memory.getLong(version + last);
    }

    /** Returns the array that begins with the key: {@code reusable}, unless that is too short. */
    byte[] readKey(long version, int length, byte[] reusable) {
        byte[] target = reusable.length < length ? new byte[Math.max(length, 2 * reusable.length)] : reusable;
        memory.read(version + KEY, target, 0, length);
        return target;
    }

    byte[] key(long version) {
        int length = keyLength(shape(version));
        return readKey(version, length, new byte[length]);
    }

    /** {@link Keys#head} of the version's key. */
    long head(long version, int from) {
        return head(version, from, keyLength(shape(version)));
    }

    private long head(long version, int from, int end) {
        int available = Math.min(end - from, Long.BYTES);
        if (available <= 0) {
            return 0;
        }
        // A short head is read backwards from its end, where the record's own header keeps the read in bounds.
        int missing = Long.BYTES - available;
        return Long.reverseBytes(memory.getLong(version + KEY + from - missing)) << (Byte.SIZE * missing);
    }

    /** Compares the version's key with {@code key}, given that their first {@code equalBytes} match. */
    int compare(long version, byte[] key, int equalBytes) {
        int length = keyLength(shape(version));
        int shared = Math.min(length, key.length);
        for (int at = equalBytes; at < shared; at += Long.BYTES) {
            long mine = head(version, at, shared);
            long theirs = Keys.head(key, at, shared);
            if (mine != theirs) {
                return Long.compareUnsigned(mine, theirs);
            }
        }
        return Integer.compare(length, key.length);
    }

    void checkOpen() {
        memory.checkOpen();
    }
}
