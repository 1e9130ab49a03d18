package dev.basalt.query.group;

import java.util.Arrays;

/**
 * Counts rows and sums a column in one step, as most grouped queries do both. A row is a single addition to its group's
 * word, and the words are moved to the real totals before either part can overflow.
 *
 * <pre>
 * word   sum:48, signed   rows:16
 * </pre>
 */
final class Tally {
    private static final int ROW_BITS = 16;
    private static final int MAX_ROWS = (1 << ROW_BITS) - 1;
    /** With more, moving the words would cost more than they save. */
    private static final int MAX_GROUPS = 8192;

    private final Totals totals;
    private final Counts rows;
    private long[] words = {};
    private boolean fewGroups;
    private int pendingRows;

    Tally(Totals totals, Counts rows) {
        this.totals = totals;
        this.rows = rows;
    }

    void grow(int capacity) {
        fewGroups = capacity <= MAX_GROUPS;
        if (fewGroups) {
            words = Arrays.copyOf(words, capacity);
        }
    }

    /** For values that fit an int. Returns false, having added nothing, if there are too many groups. */
    boolean add(long[] values, int size, int[] groups) {
        if (!fewGroups) {
            return false;
        }
        if (pendingRows + size > MAX_ROWS) {
            settle();
        }
        pendingRows += size;
        count(words, values, size, groups);
        return true;
    }

    private static void count(long[] words, long[] values, int size, int[] groups) {
        for (int row = 0; row < size; row++) {
            words[groups[row]] += (values[row] << ROW_BITS) + 1;
        }
    }

    void settle() {
        if (pendingRows == 0) {
            return;
        }
        for (int group = 0; group < words.length; group++) {
            totals.add(group, words[group] >> ROW_BITS);
            rows.add(group, words[group] & MAX_ROWS);
        }
        Arrays.fill(words, 0);
        pendingRows = 0;
    }
}
