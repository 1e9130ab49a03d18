package dev.basalt.store.columns;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Keys;
import dev.basalt.model.KeyRange;
import java.util.BitSet;

/**
 * The rows of one block that one newer source overrides, which spares a column scan any merge by key. Values,
 * tombstones, range deletes and expired entries all override alike. Immutable.
 */
final class Mask {
    static final Mask NONE = new Mask(new BitSet());

    /** The rows are in whichever of the two is smaller, and the other is empty. */
    private final int[] rows;

    private final long[] bitmap;

    private Mask(BitSet bits) {
        boolean sparse = (long) bits.cardinality() * Integer.SIZE < bits.length();
        rows = sparse ? bits.stream().toArray() : new int[0];
        bitmap = sparse ? new long[0] : bits.toLongArray();
    }

    static Mask of(Source older, int block, Source newer) {
        int start = older.blockStart(block);
        KeyRange keys = older.keysOf(block);
        BitSet bits = new BitSet();
        for (KeyRange deleted : newer.rangeDeletes().within(keys).ranges()) {
            bits.set(older.positionOf(deleted.start()) - start, older.positionAfter(deleted) - start);
        }
        EntryCursor above = newer.keyCursor(keys);
        if (above.next()) {
            markShared(above, older.keyCursor(keys), start, bits);
        }
        return bits.isEmpty() ? NONE : new Mask(bits);
    }

    /** Each side skips to the other's key, so the work follows the smaller of them. */
    private static void markShared(EntryCursor above, FileCursor below, int start, BitSet bits) {
        boolean more = below.skipTo(above.copyKey());
        while (more) {
            int order = Keys.compare(above.key(), above.keyLength(), below.key(), below.keyLength());
            if (order == 0) {
                bits.set(below.position() - start);
                more = above.next() && below.skipTo(above.copyKey());
            } else {
                more = order < 0 ? above.skipTo(below.copyKey()) : below.skipTo(above.copyKey());
            }
        }
    }

    boolean isEmpty() {
        return rows.length == 0 && bitmap.length == 0;
    }

    long bytes() {
        return (long) Integer.BYTES * rows.length + (long) Long.BYTES * bitmap.length;
    }

    /** Sets the rows' bits in a bitmap of the block. */
    void addTo(long[] masked) {
        for (int row : rows) {
            masked[row >> 6] |= 1L << row;
        }
        for (int word = 0; word < bitmap.length; word++) {
            masked[word] |= bitmap[word];
        }
    }
}
