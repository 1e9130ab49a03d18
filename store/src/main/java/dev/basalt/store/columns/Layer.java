package dev.basalt.store.columns;

import dev.basalt.core.Cache;
import dev.basalt.core.FileCursor;
import dev.basalt.core.RangeDeletes;
import dev.basalt.memtable.Changes;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The writes to one table in one memtable whose sequences are in {@code (after, through]}. */
final class Layer extends Source {
    /** Negative, as files go by their numbers. */
    private static final AtomicLong IDS = new AtomicLong();

    final long after;
    final long through;
    private final Changes changes;
    private final KeyRange bounds;

    Layer(MemtableTree tree, long after, long through, KeyRange range, Cache cache) {
        this(tree.changes(after, through, range), after, through, cache);
    }

    private Layer(Changes changes, long after, long through, Cache cache) {
        super(IDS.decrementAndGet(), cache, evenBlocks(changes.count(), MAX_BLOCK_ROWS));
        this.changes = changes;
        this.after = after;
        this.through = through;
        List<KeyRange> parts = new ArrayList<>(changes.rangeDeletes().ranges());
        if (changes.count() > 0) {
            parts.add(KeyRange.closed(changes.keyAt(0), changes.keyAt(changes.count() - 1)));
        }
        this.bounds = parts.stream().reduce(KeyRange::span).orElse(KeyRange.before(new byte[0]));
    }

    @Override
    KeyRange bounds() {
        return bounds;
    }

    @Override
    int positionOf(byte[] key) {
        return changes.positionOf(key);
    }

    @Override
    byte[] keyAt(int position) {
        return changes.keyAt(position);
    }

    @Override
    FileCursor cursor(KeyRange range) {
        return changes.cursor(range);
    }

    @Override
    FileCursor keyCursor(KeyRange range) {
        return cursor(range);
    }

    @Override
    RangeDeletes rangeDeletes() {
        return changes.rangeDeletes();
    }
}
