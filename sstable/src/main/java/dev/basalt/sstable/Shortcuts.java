package dev.basalt.sstable;

import dev.basalt.core.Keys;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A file's index, boiled down to one word a block for a file that is read often. The stored index is five times the
 * size, and a search of it waits for memory four times rather than once. Partitions are added as they are first read.
 * What a word cannot tell is left to the stored index. Any thread may call.
 *
 * <pre>
 * a partition    where its first block starts: 48 bits   the length of the prefix that its keys share: 16
 * a block        its separator's head after that prefix: 32   where it ends, from that start: 24   its entries: 8
 * </pre>
 */
final class Shortcuts {
    static final int UNKNOWN = -1;

    private static final long NOT_ADDED = 0;
    private static final long UNSUITED = -1;
    private static final int MAX_PREFIX = 0xFFFF;
    private static final int MAX_END = 0xFFFFFF;

    /** Set after the partition's blocks, which never change afterwards. */
    private final AtomicLongArray partitions;

    private final long[] blocks;

    Shortcuts(int partitionCount, int blockCount) {
        partitions = new AtomicLongArray(partitionCount);
        blocks = new long[blockCount];
    }

    long heapBytes() {
        return ((long) partitions.length() + blocks.length) * Long.BYTES;
    }

    boolean lacks(int partition) {
        return partitions.get(partition) == NOT_ADDED;
    }

    /** Every key that the root leads to this partition lies from its first separator up to {@code limit}, if known. */
    void add(int partition, Block stored, byte[] limit) {
        int prefix = Math.clamp(Arrays.mismatch(stored.key(0), limit), 0, MAX_PREFIX);
        int first = partition * Index.BLOCKS_PER_PARTITION;
        long start = Child.read(stored, 0).extent().offset();
        long end = 0;
        long lastHead = -1;
        for (int i = 0; i < stored.count; i++) {
            Child child = Child.read(stored, i);
            long head = head(stored.key(i), prefix);
            boolean adjoins = child.extent().offset() == start + end;
            end += child.extent().length();
            if (!adjoins || end > MAX_END || head <= lastHead) {
                partitions.set(partition, UNSUITED);
                return;
            }
            blocks[first + i] = (head << Integer.SIZE) | (end << Byte.SIZE) | child.count();
            lastHead = head;
        }
        partitions.set(partition, (start << Short.SIZE) | prefix);
    }

    private static long head(byte[] key, int prefix) {
        return Keys.head(key, prefix, key.length) >>> Integer.SIZE;
    }

    /** The number of the only block that can hold a key which the root leads to this partition, or {@link #UNKNOWN}. */
    int blockOf(int partition, byte[] key) {
        long word = partitions.get(partition);
        if (word == NOT_ADDED || word == UNSUITED) {
            return UNKNOWN;
        }
        long head = head(key, (int) word & MAX_PREFIX);
        int first = partition * Index.BLOCKS_PER_PARTITION;
        int end = Math.min(first + Index.BLOCKS_PER_PARTITION, blocks.length);
        // Counting asks for all its cache lines at once, and has no branch to mispredict.
        long below = 0;
        for (int i = first; i < end; i++) {
            below += ((blocks[i] >>> Integer.SIZE) - head) >>> 63;
        }
        int next = first + (int) below;
        return below == 0 || (next < end && blocks[next] >>> Integer.SIZE == head) ? UNKNOWN : next - 1;
    }

    /** Where a block starts in the file, or {@link #UNKNOWN}. */
    long offset(int block) {
        long word = partitions.get(block / Index.BLOCKS_PER_PARTITION);
        return word == NOT_ADDED || word == UNSUITED ? UNKNOWN : (word >>> Short.SIZE) + start(block);
    }

    /** For a block whose offset is known, as is {@link #count}. */
    int length(int block) {
        return end(block) - start(block);
    }

    int count(int block) {
        return (int) blocks[block] & 0xFF;
    }

    private int start(int block) {
        return block % Index.BLOCKS_PER_PARTITION == 0 ? 0 : end(block - 1);
    }

    private int end(int block) {
        return (int) blocks[block] >>> Byte.SIZE;
    }
}
