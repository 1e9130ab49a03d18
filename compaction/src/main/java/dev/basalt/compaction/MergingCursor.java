package dev.basalt.compaction;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.Keys;
import dev.basalt.core.RangeDeletes;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sources into one sequence in which the newest entry of each key wins, and entries under a newer source's
 * range deletes are left out. Tombstones and expired values come through: what they mean is up to the caller.
 */
public final class MergingCursor extends EntryCursor {
    /** Newest first, so a lower index wins. */
    private final EntryCursor[] cursors;

    private final RangeDeletes[] deletes;
    /** The newest source with range deletes; it and those before it can have nothing hidden. */
    private final int firstWithDeletes;

    private final boolean reverse;
    /**
     * The sources that stand on an entry, nearest key first, with no two on the same key. Runs are few and one usually
     * holds most of the rows, so a sorted array beats a heap: the common step costs one comparison.
     */
    private final int[] order;

    private int live;
    private boolean started;

    MergingCursor(EntryCursor[] cursors, RangeDeletes[] deletes, boolean reverse) {
        this.cursors = cursors;
        this.deletes = deletes;
        this.reverse = reverse;
        this.order = new int[cursors.length];
        int first = 0;
        while (first < deletes.length && deletes[first].isEmpty()) {
            first++;
        }
        this.firstWithDeletes = first;
    }

    /** Merges sources that are given newest first. */
    public static EntryCursor of(List<? extends EntrySource> sources, KeyRange range, boolean reverse) {
        if (sources.size() == 1) {
            return sources.getFirst().cursor(range, reverse);
        }
        EntryCursor[] cursors = new EntryCursor[sources.size()];
        RangeDeletes[] deletes = new RangeDeletes[sources.size()];
        for (int i = 0; i < cursors.length; i++) {
            cursors[i] = sources.get(i).cursor(range, reverse);
            deletes[i] = sources.get(i).rangeDeletes();
        }
        return new MergingCursor(cursors, deletes, reverse);
    }

    @Override
    public boolean next() {
        if (!started) {
            start(null);
        } else if (cursors[order[0]].next()) {
            sinkFirst();
        } else {
            remove(0);
        }
        return standOnVisible();
    }

    @Override
    public boolean skipTo(byte[] boundary) {
        if (!started) {
            start(boundary);
        } else if (isBefore(cursors[order[0]], boundary)) {
            skipSources(0, boundary);
        } else {
            return next();
        }
        return standOnVisible();
    }

    @Override
    public void readValue(int from, byte[] target, int targetOffset, int length) {
        cursors[order[0]].readValue(from, target, targetOffset, length);
    }

    private void start(byte @Nullable [] boundary) {
        started = true;
        for (int source = 0; source < cursors.length; source++) {
            if (boundary == null ? cursors[source].next() : cursors[source].skipTo(boundary)) {
                add(source);
            }
        }
    }

    private boolean standOnVisible() {
        while (live > 0) {
            int source = order[0];
            if (source <= firstWithDeletes || !skipDeleted(source)) {
                mirror(cursors[source]);
                return true;
            }
        }
        return false;
    }

    /** If a newer source has deleted the key that this one stands on, moves every older source past that range. */
    private boolean skipDeleted(int source) {
        EntryCursor cursor = cursors[source];
        for (int newer = firstWithDeletes; newer < source; newer++) {
            KeyRange deleted = deletes[newer].covering(cursor.key(), cursor.keyLength());
            if (deleted != null) {
                skipSources(newer + 1, reverse ? deleted.start() : deleted.end());
                return true;
            }
        }
        return false;
    }

    /** Moves the sources from {@code oldestFrom} on to the boundary; a null one lies past every key. */
    private void skipSources(int oldestFrom, byte @Nullable [] boundary) {
        int[] standing = Arrays.copyOf(order, live);
        live = 0;
        for (int source : standing) {
            EntryCursor cursor = cursors[source];
            if (source < oldestFrom || (boundary != null && (!isBefore(cursor, boundary) || cursor.skipTo(boundary)))) {
                add(source);
            }
        }
    }

    private boolean isBefore(EntryCursor cursor, byte[] boundary) {
        return (Keys.compare(cursor.key(), cursor.keyLength(), boundary, boundary.length) < 0) != reverse;
    }

    private void add(int source) {
        System.arraycopy(order, 0, order, 1, live++);
        order[0] = source;
        sinkFirst();
    }

    /** Moves the first source to its place. Where two meet on one key, the older steps on and sinks in its turn. */
    private void sinkFirst() {
        for (int at = 0; at + 1 < live; at++) {
            int source = order[at];
            int other = order[at + 1];
            EntryCursor a = cursors[source];
            EntryCursor b = cursors[other];
            int comparison = Keys.compare(a.key(), a.keyLength(), b.key(), b.keyLength());
            if (comparison == 0) {
                order[at] = Math.min(source, other);
                order[at + 1] = Math.max(source, other);
                if (!cursors[order[at + 1]].next()) {
                    remove(at + 1);
                    return;
                }
            } else if ((comparison < 0) != reverse) {
                return;
            } else {
                order[at] = other;
                order[at + 1] = source;
            }
        }
    }

    private void remove(int at) {
        System.arraycopy(order, at + 1, order, at, --live - at);
    }
}
