package dev.basalt.memtable;

/**
 * A Bloom filter over the keys of all a memtable's trees, with each key's bits in one word, so that a get for a key
 * that is not there costs one read. Bits are only ever set, so plain reads see all that was published before them.
 */
final class KeyFilter {
    /** About ten bits for a key with a 100-byte value. A fuller filter is slower, but still right. */
    private static final int MEMTABLE_BYTES_PER_WORD = 1 << 10;

    private static final int MAX_WORDS = 1 << 22;

    private final long[] words;

    KeyFilter(long expectedBytes) {
        words = new long[Math.clamp(expectedBytes / MEMTABLE_BYTES_PER_WORD, 4, MAX_WORDS)];
    }

    void add(int tableId, long hash) {
        words[index(tableId, hash)] |= bits(hash);
    }

    boolean mayHold(int tableId, long hash) {
        long bits = bits(hash);
        return (words[index(tableId, hash)] & bits) == bits;
    }

    private int index(int tableId, long hash) {
        long mixed = (hash + tableId * 0x9E3779B97F4A7C15L) >>> Integer.SIZE;
        return (int) ((mixed * words.length) >>> Integer.SIZE);
    }

    private static long bits(long hash) {
        int low = (int) hash;
        return 1L << low | 1L << (low >>> 6) | 1L << (low >>> 12) | 1L << (low >>> 18);
    }
}
