package dev.basalt.query.rows;

import dev.basalt.core.Keys;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/**
 * Sorts row numbers with no comparator. Each pass packs a digit of the key above the row's number, sorts those longs,
 * and leaves the rows that tie to a later pass on the next digit or the next key. Rows that tie throughout keep their order.
 */
final class Sorter {
    /** A string's digit is this many bytes, then a count of those that it really has. */
    private static final int DIGIT_BYTES = 7;

    /** Rows that tie on all earlier keys, and on this key's nulls and first {@code depth} bytes if it is not negative. */
    private record Ties(int from, int to, int key, int depth) {}

    private final HeldRows rows;
    private final List<SortKey> keys;
    private final int[] order;
    private final long[] packed;
    private final int rowBits;
    private final Deque<Ties> pending = new ArrayDeque<>();
    private long limit;

    Sorter(HeldRows rows, List<SortKey> keys, int[] order, long[] scratch) {
        this.rows = rows;
        this.keys = keys;
        this.order = order;
        this.packed = scratch;
        this.rowBits = Integer.SIZE - Integer.numberOfLeadingZeros(order.length);
    }

    void sort(long limit, Runnable check) {
        this.limit = limit;
        later(0, order.length, 0, -1);
        for (Ties ties = pending.poll(); ties != null; ties = pending.poll()) {
            if (ties.to - ties.from > ColumnBatch.CAPACITY) {
                check.run();
            }
            SortKey key = keys.get(ties.key);
            HeldColumn column = rows.column(key.column());
            if (ties.depth < 0 && column.hasNulls()) {
                separateNulls(ties, key, column);
            } else {
                sortDigits(new Ties(ties.from, ties.to, ties.key, Math.max(0, ties.depth)), key, column);
            }
        }
    }

    private void later(int from, int to, int key, int depth) {
        if (to - from > 1 && from < limit && key < keys.size()) {
            pending.push(new Ties(from, to, key, depth));
        }
    }

    private void separateNulls(Ties ties, SortKey key, HeldColumn column) {
        int front = ties.from;
        int back = ties.from;
        for (int i = ties.from; i < ties.to; i++) {
            if (column.isNull(order[i]) == key.nullsFirst()) {
                order[front++] = order[i];
            } else {
                packed[back++] = order[i];
            }
        }
        for (int i = ties.from; i < back; i++) {
            order[front + i - ties.from] = (int) packed[i];
        }
        boolean first = key.nullsFirst();
        later(ties.from, front, first ? ties.key + 1 : ties.key, first ? -1 : 0);
        later(front, ties.to, first ? ties.key : ties.key + 1, first ? 0 : -1);
    }

    private void sortDigits(Ties ties, SortKey key, HeldColumn column) {
        long flip = key.descending() ? -1 : 0;
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = ties.from; i < ties.to; i++) {
            packed[i] = digit(column, order[i], ties.depth) ^ flip;
            min = Math.min(min, packed[i]);
            max = Math.max(max, packed[i]);
        }
        // What does not fit above the row's number is dropped, and decides in a later pass.
        int dropped = Math.max(0, rowBits + 1 - Long.numberOfLeadingZeros(max - min));
        for (int i = ties.from; i < ties.to; i++) {
            packed[i] = (((packed[i] - min) >>> dropped) << rowBits) | order[i];
        }
        Arrays.parallelSort(packed, ties.from, ties.to);
        int start = ties.from;
        for (int i = ties.from; i < ties.to; i++) {
            order[i] = (int) (packed[i] & ((1L << rowBits) - 1));
            if (i + 1 == ties.to || (packed[i] ^ packed[i + 1]) >>> rowBits != 0) {
                if (dropped > 0) {
                    later(start, i + 1, ties.key, ties.depth);
                } else if (!column.type.isStoredAsLong() && goesOn(((packed[i] >>> rowBits) + min) ^ flip)) {
                    later(start, i + 1, ties.key, ties.depth + DIGIT_BYTES);
                } else {
                    later(start, i + 1, ties.key + 1, -1);
                }
                start = i + 1;
            }
        }
    }

    private static long digit(HeldColumn column, int row, int depth) {
        long value = column.value(row);
        if (column.type.isStoredAsLong()) {
            return column.type.isFloating() ? Values.withOneZero(value) : value;
        }
        return digit(column.type, column.strings(), (int) value, depth);
    }

    /** A long that sorts as some of a string's bytes do. */
    static long digit(ColumnType type, ByteStrings strings, int index, int depth) {
        int from = strings.offset(index) + depth;
        int left = HeldStrings.significantLength(type, strings.length(index)) - depth;
        long head = Keys.head(strings.array(), from, from + left);
        return ((head & ~0xFFL) | Math.min(left, DIGIT_BYTES + 1)) ^ Long.MIN_VALUE;
    }

    private static boolean goesOn(long digit) {
        return (digit & 0xFF) > DIGIT_BYTES;
    }
}
