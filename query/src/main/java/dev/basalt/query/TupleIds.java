package dev.basalt.query;

import dev.basalt.model.Limits;
import java.util.Arrays;

/** Numbers tuples of a fixed number of longs. */
final class TupleIds extends IdTable {
    private static final int MAX_WORDS = Integer.MAX_VALUE - 8;

    private final int width;
    private long[] words = {};
    private long[] sought = {};
    private int soughtOffset;

    TupleIds(int width) {
        this.width = width;
    }

    long word(int id, int index) {
        return words[id * width + index];
    }

    int idOf(long[] tuple) {
        sought = tuple;
        return idAt(0);
    }

    /** For tuples that lie end to end. */
    void idsOf(long[] tuples, int count, int[] ids) {
        sought = tuples;
        for (int i = 0; i < count; i++) {
            ids[i] = idAt(i * width);
        }
    }

    private int idAt(int offset) {
        soughtOffset = offset;
        long hash = seed;
        for (int i = 0; i < width; i++) {
            hash = mix(hash, sought[offset + i]);
        }
        int known = count();
        int id = findOrAdd(hash);
        if (id == known) {
            store(id);
        }
        return id;
    }

    private void store(int id) {
        long needed = (id + 1L) * width;
        if (needed > words.length) {
            Limits.check(needed, MAX_WORDS, "values in a query's group keys");
            words = Arrays.copyOf(words, (int) Math.min(2 * needed, MAX_WORDS));
        }
        System.arraycopy(sought, soughtOffset, words, id * width, width);
    }

    @Override
    boolean isSought(int id) {
        long difference = 0;
        for (int i = 0; i < width; i++) {
            difference |= word(id, i) ^ sought[soughtOffset + i];
        }
        return difference == 0;
    }
}
