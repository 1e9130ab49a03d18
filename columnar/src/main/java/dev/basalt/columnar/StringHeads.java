package dev.basalt.columnar;

import dev.basalt.core.Keys;
import dev.basalt.core.RangeSet;
import dev.basalt.core.filter.LongRanges;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;

/**
 * Stands for a byte string by the eight bytes that follow a known prefix, as a signed long. Strings in order have heads
 * in order, but different strings may share one: so heads can rule rows out or in, and are never an answer.
 */
final class StringHeads {
    private StringHeads() {}

    /** The head of the string whose bytes after the prefix lie from {@code from} to {@code end}. */
    static long of(byte[] array, int from, int end) {
        return Keys.head(array, from, end) ^ Long.MIN_VALUE;
    }

    /** The heads that some string of the set, beginning with {@code prefix}, may have. */
    static LongRanges possible(RangeSet strings, byte[] prefix) {
        List<LongRanges> heads = new ArrayList<>();
        KeyRange prefixed = KeyRange.prefix(prefix);
        for (KeyRange range : strings.within(prefixed).ranges()) {
            byte[] end = range.end();
            long low = of(range.start(), prefix.length, range.start().length);
            long high = end == null || !prefixed.contains(end) ? Long.MAX_VALUE : of(end, prefix.length, end.length);
            heads.add(LongRanges.between(low, high));
        }
        return LongRanges.union(heads);
    }

    /** The heads that only strings of the set have, among those beginning with {@code prefix}. */
    static LongRanges certain(RangeSet strings, byte[] prefix) {
        return possible(strings.complement(), prefix).complement();
    }
}
