package dev.basalt.sstable;

import dev.basalt.core.Keys;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.Limits;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/**
 * Sorted entries, searched where they lie. Data blocks and both levels of the index are blocks. Any thread may read one.
 *
 * <pre>
 * block   count:4  prefixLength:4  slot*count  prefix  entry*count
 * slot    head:4  start:2        in a data block
 *         head:8  start:4        in the index
 * entry   tag:1  [suffixLength:4]  tail  payload
 * </pre>
 *
 * <p>A key is the prefix and a suffix. The suffix begins in the slot's head, padded with zeros, and the rest of it is
 * the tail. So a search reads the slots, which lie together, and then one entry. An entry starts {@code start} bytes
 * after the prefix and ends where the next starts.
 */
final class Block {
    static final int HEADER_BYTES = 8;
    static final int DATA_HEAD_BYTES = 4;
    static final int INDEX_HEAD_BYTES = 8;
    /** Keys are read and written a word at a time, so a segment or a key buffer runs on this far beyond the last. */
    static final int SLACK_BYTES = Long.BYTES;
    /** The tag's low bits hold the suffix's length, or this when the length follows. */
    static final int LONG_SUFFIX = 0x1F;

    static final VarHandle WORD_IN_ARRAY = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.BIG_ENDIAN);

    final MemorySegment segment;
    final int count;
    final int prefixLength;
    private final int headBytes;
    private final int slotBytes;
    private final long slotsAt;
    private final long entriesAt;
    private final long end;

    @SuppressWarnings("UnusedVariable") // Keeps the compiler from dropping the reads of fetch.
    private int fetched;

    /** The count comes from the parent, so that the slots can be fetched from memory without waiting for the header. */
    Block(MemorySegment segment, long offset, int length, int count, int headBytes) {
        this.segment = segment;
        this.count = count;
        this.headBytes = headBytes;
        slotBytes = slotBytes(headBytes);
        slotsAt = offset + HEADER_BYTES;
        end = offset + length;
        prefixLength = segment.get(MappedFile.INT, offset + Integer.BYTES);
        entriesAt = slotAt(count) + prefixLength;
        require(count > 0 && count == segment.get(MappedFile.INT, offset), "a block's count differs from the index's");
        require(prefixLength >= 0 && prefixLength <= Limits.KEY_BYTES && entriesAt < end, "a block is too short");
    }

    /** In its segment. */
    long offset() {
        return slotsAt - HEADER_BYTES;
    }

    static int slotBytes(int headBytes) {
        return headBytes + headBytes / 2;
    }

    /** For bytes that passed their checksum. {@link MappedFile#malformed} turns the failure into a report of damage. */
    static void require(boolean condition, String problem) {
        if (!condition) {
            throw new IllegalStateException(problem);
        }
    }

    /** The entry that has the key, or else the complement of how many sort below it. */
    int search(byte[] key) {
        int outside = compare(entriesAt - prefixLength, prefixLength, key, 0, Math.min(prefixLength, key.length));
        if (outside != 0) {
            return outside > 0 ? ~0 : ~count;
        }
        long head = Keys.head(key, prefixLength, key.length) & headMask();
        int low = 0;
        int high = count;
        int stepsFetched = 0;
        while (low < high) {
            int probe = (low + high) >>> 1;
            long other = head(probe);
            if (other == head
                    && headBytes == DATA_HEAD_BYTES
                    && --stepsFetched < 0
                    && high - low > 2
                    && head(probe - 1) == head) {
                fetch(low, high);
                stepsFetched = 2;
            }
            int order = other == head ? compareTail(probe, key) : Long.compareUnsigned(other, head);
            if (order == 0) {
                return probe;
            } else if (order < 0) {
                low = probe + 1;
            } else {
                high = probe;
            }
        }
        return ~low;
    }

    /** How many entries sort below the key. */
    int countBelow(byte[] key) {
        int found = search(key);
        return found < 0 ? ~found : found;
    }

    /** The last entry at or below the key, or -1. */
    int floor(byte[] key) {
        int found = search(key);
        return found < 0 ? ~found - 1 : found;
    }

    /** Asks at once for the entries that the next three steps may compare, which would otherwise each miss the cache in turn. */
    private void fetch(int low, int high) {
        int tags = 0;
        for (int eighth = 1; eighth < 8; eighth++) {
            tags |= tag(entryAt(low + (high - low) * eighth / 8));
        }
        fetched = tags;
    }

    private int compareTail(int index, byte[] key) {
        long entry = entryAt(index);
        int tag = tag(entry);
        int suffixLength = suffixLength(entry, tag);
        long tail = tailAt(entry, tag);
        int tailLength = tailLength(suffixLength);
        require(tail + tailLength <= end, "a key runs out of its block");
        int order = compare(tail, tailLength, key, prefixLength + headBytes, key.length);
        return order != 0 ? order : Integer.compare(prefixLength + suffixLength, key.length);
    }

    /** Compares stored bytes with the part of the key between two offsets, which is empty if they cross. */
    private int compare(long at, int length, byte[] key, int from, int to) {
        int keyLength = Math.max(0, to - from);
        int shared = Math.min(length, keyLength);
        for (int done = 0; done < shared; done += Long.BYTES) {
            int unwantedBits = Byte.SIZE * Math.max(0, Long.BYTES - (shared - done));
            long stored = segment.get(WORD, at + done) >>> unwantedBits;
            long sought = Keys.head(key, from + done, key.length) >>> unwantedBits;
            if (stored != sought) {
                return Long.compareUnsigned(stored, sought);
            }
        }
        return length - keyLength;
    }

    byte[] key(int index) {
        long entry = entryAt(index);
        int tag = tag(entry);
        int suffixLength = suffixLength(entry, tag);
        require(tailAt(entry, tag) + tailLength(suffixLength) <= end, "a key runs out of its block");
        byte[] key = new byte[prefixLength + suffixLength + SLACK_BYTES];
        copyPrefix(key);
        copySuffix(index, tailAt(entry, tag), suffixLength, key);
        return Arrays.copyOf(key, prefixLength + suffixLength);
    }

    void copyPrefix(byte[] key) {
        copyWords(entriesAt - prefixLength, key, 0, prefixLength);
    }

    void copySuffix(int index, long tailAt, int suffixLength, byte[] key) {
        WORD_IN_ARRAY.set(key, prefixLength, segment.get(WORD, slotAt(index)));
        copyWords(tailAt, key, prefixLength + headBytes, suffixLength - headBytes);
    }

    private void copyWords(long from, byte[] key, int at, int length) {
        if (length > 2 * Long.BYTES) {
            MemorySegment.copy(segment, ValueLayout.JAVA_BYTE, from, key, at, length);
        } else if (length > 0) {
            WORD_IN_ARRAY.set(key, at, segment.get(WORD, from));
            if (length > Long.BYTES) {
                WORD_IN_ARRAY.set(key, at + Long.BYTES, segment.get(WORD, from + Long.BYTES));
            }
        }
    }

    long entryAt(int index) {
        long field = slotAt(index) + headBytes;
        long at = entriesAt
                + (headBytes == DATA_HEAD_BYTES
                        ? Short.toUnsignedLong(segment.get(MappedFile.SHORT, field))
                        : Integer.toUnsignedLong(segment.get(MappedFile.INT, field)));
        require(at < end, "an entry starts outside its block");
        return at;
    }

    long entryEnd(int index) {
        return index + 1 < count ? entryAt(index + 1) : end;
    }

    int tag(long entry) {
        return segment.get(ValueLayout.JAVA_BYTE, entry);
    }

    int suffixLength(long entry, int tag) {
        if ((tag & LONG_SUFFIX) != LONG_SUFFIX) {
            return tag & LONG_SUFFIX;
        }
        return Objects.checkIndex(segment.get(MappedFile.INT, entry + 1), Limits.KEY_BYTES - prefixLength + 1);
    }

    static long tailAt(long entry, int tag) {
        return entry + ((tag & LONG_SUFFIX) == LONG_SUFFIX ? 1 + Integer.BYTES : 1);
    }

    int tailLength(int suffixLength) {
        return Math.max(0, suffixLength - headBytes);
    }

    private long slotAt(int index) {
        return slotsAt + (long) index * slotBytes;
    }

    private long head(int index) {
        return segment.get(WORD, slotAt(index)) & headMask();
    }

    private long headMask() {
        return -1L << (Long.SIZE - Byte.SIZE * headBytes);
    }
}
