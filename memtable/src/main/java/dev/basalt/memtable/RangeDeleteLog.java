package dev.basalt.memtable;

import dev.basalt.core.RangeDeletes;
import dev.basalt.core.RangeSet;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A tree's range deletes up to and including one of them. Immutable, so each state stays readable at its sequence.
 *
 * <p>The log is a Fenwick tree: delete number {@code n} also holds the union of the last {@code lowestOneBit(n)}
 * deletes. Any state is thus a logarithmic number of sorted sets, and each delete is merged a logarithmic number of
 * times.
 */
final class RangeDeleteLog implements RangeDeletes {
    final KeyRange range;
    final long sequence;
    final @Nullable RangeDeleteLog previous;

    private final long number;
    private final RangeSet union;
    /** The newest delete that is not part of {@link #union}. */
    private final @Nullable RangeDeleteLog beforeUnion;

    RangeDeleteLog(@Nullable RangeDeleteLog previous, KeyRange range, long sequence) {
        this.range = range;
        this.sequence = sequence;
        this.previous = previous;
        number = previous == null ? 1 : previous.number + 1;
        List<KeyRange> ranges = new ArrayList<>(List.of(range));
        RangeDeleteLog older = previous;
        for (; older != null && older.number > number - Long.lowestOneBit(number); older = older.beforeUnion) {
            ranges.addAll(older.union.ranges());
        }
        union = RangeSet.of(ranges);
        beforeUnion = older;
    }

    /** The state at {@code sequence}, or null if no range had been deleted by then. */
    static @Nullable RangeDeleteLog asOf(@Nullable RangeDeleteLog newest, long sequence) {
        RangeDeleteLog log = newest;
        while (log != null && log.sequence > sequence) {
            RangeDeleteLog far = log.beforeUnion;
            log = far != null && far.sequence > sequence ? far : log.previous;
        }
        return log;
    }

    /** Whether a delete newer than {@code after} covers the key. */
    boolean coversSince(byte[] key, long after) {
        RangeDeleteLog log = this;
        while (log != null && log.sequence > after) {
            RangeDeleteLog far = log.beforeUnion;
            if (log.union.covering(key, key.length) == null) {
                log = far;
            } else if ((far == null ? 0 : far.sequence) >= after || log.range.contains(key)) {
                return true;
            } else {
                log = log.previous;
            }
        }
        return false;
    }

    @Override
    public boolean isEmpty() {
        return false;
    }

    @Override
    public @Nullable KeyRange covering(byte[] key, int length) {
        for (RangeDeleteLog log = this; log != null; log = log.beforeUnion) {
            KeyRange found = log.union.covering(key, length);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    @Override
    public RangeSet within(KeyRange bounds) {
        List<KeyRange> ranges = new ArrayList<>();
        for (RangeDeleteLog log = this; log != null; log = log.beforeUnion) {
            ranges.addAll(log.union.within(bounds).ranges());
        }
        return RangeSet.of(ranges);
    }
}
