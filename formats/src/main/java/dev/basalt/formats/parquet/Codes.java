package dev.basalt.formats.parquet;

import dev.basalt.core.Keys;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Finds the distinct values of a column chunk, in the order in which they first appear. It is reused. */
final class Codes {
    private static final long ODD = 0x9E3779B97F4A7C15L;

    /** The outcome does not depend on it; it keeps chosen values from colliding. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    /** A slot holds a code plus one. */
    private int[] table = {};

    private long[] entries = {};
    private int[] codes = {};
    private int size;
    private int limit;

    long[] entries() {
        return entries;
    }

    int size() {
        return size;
    }

    int[] codes() {
        return codes;
    }

    /** Returns false, at once, if there are more than {@code most}. */
    boolean ofLongs(long[] values, int count, long min, long max, int most) {
        reset(count, most);
        boolean isDense = Long.compareUnsigned(max - min, table.length) < 0;
        // In short steps, so that the compiled loop is used early.
        for (int from = 0; from < count && size <= limit; from += ColumnBatch.CAPACITY) {
            int to = Math.min(count, from + ColumnBatch.CAPACITY);
            if (isDense) {
                index(values, from, to, min);
            } else {
                hash(values, from, to);
            }
        }
        return size <= limit;
    }

    private void index(long[] values, int from, int to, long min) {
        for (int i = from; i < to; i++) {
            codes[i] = code((int) (values[i] - min), values[i]);
        }
    }

    private void hash(long[] values, int from, int to) {
        int mask = table.length - 1;
        for (int i = from; i < to; i++) {
            int slot = (int) mix(mix(values[i] ^ seed)) & mask;
            while (table[slot] != 0 && entries[table[slot] - 1] != values[i]) {
                slot = (slot + 1) & mask;
            }
            codes[i] = code(slot, values[i]);
        }
    }

    /** Numbers the strings themselves. An entry is the index of the first of its kind. */
    boolean ofStrings(ByteStrings strings, int most) {
        reset(strings.count(), most);
        for (int i = 0; i < strings.count() && size <= limit; i++) {
            codes[i] = code(slot(strings, i), i);
        }
        return size <= limit;
    }

    private int slot(ByteStrings strings, int index) {
        int end = strings.offset(index + 1);
        long hash = seed + strings.length(index);
        for (int at = strings.offset(index); at < end; at += Long.BYTES) {
            hash = mix(mix(hash) ^ Keys.head(strings.array(), at, end));
        }
        int slot = (int) hash & (table.length - 1);
        while (table[slot] != 0 && compare(strings, (int) entries[table[slot] - 1], index) != 0) {
            slot = (slot + 1) & (table.length - 1);
        }
        return slot;
    }

    /** After {@link #ofStrings}: makes the codes those of rows, given as indexes of strings. */
    void spread(long[] rows, int count) {
        int[] ofStrings = codes;
        codes = new int[count];
        for (int i = 0; i < count; i++) {
            codes[i] = ofStrings[(int) rows[i]];
        }
    }

    static int compare(ByteStrings strings, int a, int b) {
        byte[] bytes = strings.array();
        return Arrays.compareUnsigned(
                bytes, strings.offset(a), strings.offset(a + 1), bytes, strings.offset(b), strings.offset(b + 1));
    }

    private int code(int slot, long entry) {
        if (table[slot] == 0) {
            entries[size] = entry;
            table[slot] = ++size;
        }
        return table[slot] - 1;
    }

    private void reset(int count, int most) {
        limit = most;
        size = 0;
        int room = most + ColumnBatch.CAPACITY + 1;
        if (entries.length < room) {
            entries = new long[room];
            table = new int[4 * Integer.highestOneBit(room)];
        } else {
            Arrays.fill(table, 0);
        }
        if (codes.length < count) {
            codes = new int[count];
        }
    }

    private static long mix(long word) {
        return (word * ODD) ^ Math.unsignedMultiplyHigh(word, ODD);
    }
}
