package dev.basalt.core.filter;

import dev.basalt.core.RangeSet;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A filter on stored values, with columns named by permanent id. Negation has been pushed into the leaves, so a row
 * simply passes or does not, and a null cell passes nothing but {@link IsNull}.
 */
public sealed interface Predicate {
    /** Passes when every part does, or there is none. */
    record And(List<Predicate> parts) implements Predicate {}

    /** Passes when any part does. */
    record Or(List<Predicate> parts) implements Predicate {}

    /** A test of one column. */
    sealed interface Leaf extends Predicate {
        int columnId();
    }

    /** Passes the nulls if {@code wanted}, and otherwise all the rest. */
    record IsNull(int columnId, boolean wanted) implements Leaf {}

    /** For a column stored as longs. */
    record LongIn(int columnId, LongRanges values) implements Leaf {}

    /** For a column stored as byte strings. */
    record BytesIn(int columnId, RangeSet values) implements Leaf {
        public boolean contains(byte[] array, int offset, int length) {
            List<KeyRange> ranges = values.ranges();
            int low = 0;
            int high = ranges.size();
            while (low < high) {
                int middle = (low + high) >>> 1;
                byte[] start = ranges.get(middle).start();
                if (Arrays.compareUnsigned(start, 0, start.length, array, offset, offset + length) <= 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            if (low == 0) {
                return false;
            }
            byte[] end = ranges.get(low - 1).end();
            return end == null || Arrays.compareUnsigned(end, 0, end.length, array, offset, offset + length) > 0;
        }
    }

    /** The leaves, from left to right. */
    default Stream<Leaf> leaves() {
        return switch (this) {
            case And and -> and.parts().stream().flatMap(Predicate::leaves);
            case Or or -> or.parts().stream().flatMap(Predicate::leaves);
            case Leaf leaf -> Stream.of(leaf);
        };
    }
}
