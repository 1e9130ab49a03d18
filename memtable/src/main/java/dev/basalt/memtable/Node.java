package dev.basalt.memtable;

import dev.basalt.core.Keys;
import dev.basalt.model.KeyRange;
import java.util.Arrays;

/**
 * A node of the index: sorted keys that share a prefix, searched by their heads, the eight bytes after that prefix.
 * Whole keys are read only where heads tie.
 */
abstract sealed class Node permits Branch, Leaf {
    static final int MAX_KEYS = 128;
    /** The heads in one cache line. A node's capacity is a multiple of it. */
    static final int GROUP = 8;
    /** The {@link #hiddenSince} of a node with an entry that no range delete covers. */
    static final long NOT_HIDDEN = Long.MAX_VALUE;

    private static final int WHOLE_HEAD_BYTES = 7;
    private static final long UNUSED_HEAD = Long.MAX_VALUE;

    final Versions versions;
    final byte[] prefix;
    final long[] heads;
    /** From this sequence on, range deletes cover every entry below this node, so cursors pass it by. */
    volatile long hiddenSince;

    Node(SortedKeys keys, int capacity) {
        versions = keys.versions;
        prefix = keys.prefix;
        heads = Arrays.copyOf(keys.heads, Math.ceilDiv(capacity, GROUP) * GROUP);
        Arrays.fill(heads, keys.size(), heads.length, UNUSED_HEAD);
    }

    /** Heads give up their lowest bit, so that the sign of a difference compares them without a branch. */
    static long shorten(long head) {
        return head >>> 1;
    }

    final long headOf(byte[] key) {
        return shorten(Keys.head(key, prefix.length, key.length));
    }

    final boolean isHiddenAt(long sequence) {
        long since = hiddenSince;
        return since != NOT_HIDDEN && since <= sequence;
    }

    /** Zero when the key begins with the prefix; otherwise the side of the node on which it lies. */
    final int compareToPrefix(byte[] key) {
        return prefix.length == 0 ? 0 : Keys.compare(key, Math.min(key.length, prefix.length), prefix, prefix.length);
    }

    /** A version of the key with this rank, or {@link Versions#NONE} for a reader that has raced with an insert. */
    abstract long versionAt(int rank);

    /** The key's rank among the first {@code count}, or the complement of the rank that it would take. */
    final int search(byte[] key, int count) {
        int side = compareToPrefix(key);
        if (side != 0) {
            return side < 0 ? ~0 : ~count;
        }
        long head = headOf(key);
        int rank = Math.min(countBelow(head), count);
        return rank < count && heads[rank] == head ? searchTies(key, head, rank, count) : ~rank;
    }

    /** Unlike a binary search, this asks for all its cache lines at once and has no branch to mispredict. */
    private int countBelow(long head) {
        long[] heads = this.heads;
        int groups = 0;
        for (int last = GROUP - 1; last < heads.length - 1; last += GROUP) {
            groups += (int) ((heads[last] - head) >>> 63);
        }
        int first = groups * GROUP;
        int below = first;
        for (int i = 0; i < GROUP; i++) {
            below += (int) ((heads[first + i] - head) >>> 63);
        }
        return below;
    }

    private int searchTies(byte[] key, long head, int first, int count) {
        int low = first;
        int high = first + 1;
        if (high < count && heads[high] == head) {
            high = head == UNUSED_HEAD ? count : Math.min(countBelow(head + 1), count);
        }
        // The last comes first: keys that share a head, as the entries of an index do, mostly arrive in order.
        for (int middle = high - 1; low < high; middle = (low + high) >>> 1) {
            long version = versionAt(middle);
            int order = version == Versions.NONE ? 1 : versions.compare(version, key, prefix.length + WHOLE_HEAD_BYTES);
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return ~low;
    }

    /** Notes that the range delete with this sequence covers the keys in the range. For the writer. */
    abstract void hide(KeyRange range, long sequence);
}
