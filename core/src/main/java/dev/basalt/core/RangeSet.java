package dev.basalt.core;

import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An immutable set of keys, held as sorted ranges that are not empty and do not touch. */
public final class RangeSet implements RangeDeletes {
    public static final RangeSet EMPTY = new RangeSet(List.of());
    public static final RangeSet ALL = new RangeSet(List.of(KeyRange.all()));

    private final List<KeyRange> ranges;

    private RangeSet(List<KeyRange> ranges) {
        this.ranges = ranges;
    }

    /** The union of ranges given in any order. */
    public static RangeSet of(Collection<KeyRange> ranges) {
        List<KeyRange> sorted = new ArrayList<>(ranges);
        sorted.removeIf(KeyRange::isEmpty);
        sorted.sort((a, b) -> Keys.compare(a.start(), b.start()));
        List<KeyRange> merged = new ArrayList<>();
        for (KeyRange range : sorted) {
            if (!merged.isEmpty() && reaches(merged.getLast(), range.start())) {
                merged.add(merged.removeLast().span(range));
            } else {
                merged.add(range);
            }
        }
        return new RangeSet(List.copyOf(merged));
    }

    private static boolean reaches(KeyRange range, byte[] key) {
        byte[] end = range.end();
        return end == null || Keys.compare(end, key) >= 0;
    }

    public List<KeyRange> ranges() {
        return ranges;
    }

    @Override
    public boolean isEmpty() {
        return ranges.isEmpty();
    }

    @Override
    public @Nullable KeyRange covering(byte[] key, int length) {
        int index = firstEndingAfter(key, length);
        return index < ranges.size() && !ranges.get(index).startsAfter(key, length) ? ranges.get(index) : null;
    }

    @Override
    public RangeSet within(KeyRange range) {
        List<KeyRange> clipped = new ArrayList<>();
        for (int i = firstEndingAfter(range.start(), range.start().length); i < ranges.size(); i++) {
            KeyRange part = ranges.get(i).intersect(range);
            if (part.isEmpty()) {
                break;
            }
            clipped.add(part);
        }
        return new RangeSet(List.copyOf(clipped));
    }

    /** Every key that is not in this set. */
    public RangeSet complement() {
        List<KeyRange> gaps = new ArrayList<>();
        byte[] from = {};
        for (KeyRange range : ranges) {
            gaps.add(KeyRange.between(from, range.start()));
            byte[] end = range.end();
            if (end == null) {
                return of(gaps);
            }
            from = end;
        }
        gaps.add(KeyRange.from(from));
        return of(gaps);
    }

    private int firstEndingAfter(byte[] key, int length) {
        int low = 0;
        int high = ranges.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (ranges.get(middle).endsBy(key, length)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RangeSet that && ranges.equals(that.ranges);
    }

    @Override
    public int hashCode() {
        return ranges.hashCode();
    }

    @Override
    public String toString() {
        return ranges.toString();
    }
}
