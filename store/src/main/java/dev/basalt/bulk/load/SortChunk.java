package dev.basalt.bulk.load;

import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.Directory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/**
 * Entries gathered in memory, to be written out in order of their keys, and equal keys in the order they came.
 *
 * <pre>
 * keyLength:4  valueLength:4  number:8  [expiresAt:8]  key  value       keyLength's top bit is set if it expires
 * </pre>
 */
final class SortChunk {
    static final int HEADER_BYTES = 16;
    static final int EXPIRES = Integer.MIN_VALUE;

    // One long sorts by five bytes of key, then how many of them exist, then the entry's index.
    private static final int DIGIT_BYTES = 5;
    private static final int INDEX_BITS = 20;
    private static final int LENGTH_BITS = 3;
    private static final int MAX_ENTRIES = 1 << INDEX_BITS;
    /** An entry's start, key start, key end and place in the order. */
    private static final int INDEX_BYTES = 20;

    private static final int WRITE_BYTES = 256 << 10;

    private final ByteWriter records = new ByteWriter(1 << 12);
    private int[] starts = new int[1 << 8];
    private int[] keyStarts = new int[starts.length];
    private int[] keyEnds = new int[starts.length];
    private int count;

    void add(ByteWriter key, ByteWriter value, long expiresAt, long number) {
        if (count + 1 == starts.length) {
            starts = Arrays.copyOf(starts, 2 * starts.length);
            keyStarts = Arrays.copyOf(keyStarts, starts.length);
            keyEnds = Arrays.copyOf(keyEnds, starts.length);
        }
        boolean expires = expiresAt != Mutation.NEVER;
        records.fixedInt(key.length() | (expires ? EXPIRES : 0))
                .fixedInt(value.length())
                .fixedLong(number);
        if (expires) {
            records.fixedLong(expiresAt);
        }
        keyStarts[count] = records.length();
        keyEnds[count] = records.raw(key.array(), 0, key.length()).length();
        starts[++count] = records.raw(value.array(), 0, value.length()).length();
    }

    boolean isEmpty() {
        return count == 0;
    }

    boolean fills(long memoryBytes) {
        return count == MAX_ENTRIES - 1 || records.length() + (long) INDEX_BYTES * count >= memoryBytes;
    }

    int recordBytes() {
        return records.length();
    }

    /** Sorts by the first bytes that tell keys apart, then each group that ties by its next. */
    long[] sort() {
        long[] order = new long[count];
        Arrays.setAll(order, index -> index);
        Deque<int[]> groups = new ArrayDeque<>();
        groups.push(new int[] {0, count, 0});
        while (!groups.isEmpty()) {
            int[] group = groups.pop();
            int depth = group[2] + sharedBytes(order, group[0], group[1], group[2]);
            sortByDigit(order, group[0], group[1], depth);
            findTies(order, group[0], group[1], depth + DIGIT_BYTES, groups);
        }
        return order;
    }

    private static int index(long sortable) {
        return (int) sortable & (MAX_ENTRIES - 1);
    }

    private int sharedBytes(long[] order, int from, int to, int depth) {
        byte[] bytes = records.array();
        int first = keyStarts[index(order[from])] + depth;
        int shared = keyEnds[index(order[from])] - first;
        for (int i = from + 1; i < to && shared > 0; i++) {
            int start = keyStarts[index(order[i])] + depth;
            int differs = Arrays.mismatch(bytes, first, first + shared, bytes, start, keyEnds[index(order[i])]);
            shared = differs < 0 ? shared : differs;
        }
        return shared;
    }

    private void sortByDigit(long[] order, int from, int to, int depth) {
        for (int i = from; i < to; i++) {
            int index = index(order[i]);
            int start = keyStarts[index] + depth;
            long digit = Keys.head(records.array(), start, keyEnds[index]) >>> (Long.SIZE - DIGIT_BYTES * Byte.SIZE);
            order[i] = (digit << LENGTH_BITS | Math.min(keyEnds[index] - start, DIGIT_BYTES + 1)) << INDEX_BITS | index;
        }
        Arrays.sort(order, from, to);
    }

    private static void findTies(long[] order, int from, int to, int nextDepth, Deque<int[]> groups) {
        for (int start = from, end; start < to; start = end) {
            long digit = order[start] >>> INDEX_BITS;
            end = start + 1;
            while (end < to && order[end] >>> INDEX_BITS == digit) {
                end++;
            }
            if (end - start > 1 && (digit & ((1 << LENGTH_BITS) - 1)) > DIGIT_BYTES) {
                groups.push(new int[] {start, end, nextDepth});
            }
        }
    }

    /** Writes the entries in the order that {@link #sort} gave, and forgets them. */
    void drainTo(Directory.AppendFile file, long[] order) {
        ByteWriter buffer = new ByteWriter();
        for (long sortable : order) {
            int index = index(sortable);
            int length = starts[index + 1] - starts[index];
            if (buffer.length() + length > WRITE_BYTES) {
                file.append(buffer.array(), 0, buffer.length());
                buffer.clear();
            }
            if (length > WRITE_BYTES) {
                file.append(records.array(), starts[index], length);
            } else {
                buffer.raw(records.array(), starts[index], length);
            }
        }
        file.append(buffer.array(), 0, buffer.length());
        records.clear();
        count = 0;
    }
}
