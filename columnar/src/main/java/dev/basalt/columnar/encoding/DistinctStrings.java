package dev.basalt.columnar.encoding;

import dev.basalt.core.Keys;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The distinct strings of some rows.
 */
public final class DistinctStrings {
    private static final int MIN_MEAN_USES = 2;

    private final ByteStrings entries;
    private final Distinct places;

    private DistinctStrings(ByteStrings entries, Distinct places) {
        this.entries = entries;
        this.places = places;
    }

    /** The strings, ascending. */
    public ByteStrings entries() {
        return entries;
    }

    /** Each row's place among the entries, in an array that is lent. A null row has a neighbour's. */
    public char[] codes() {
        return places.codes();
    }

    /** The codes, with the places themselves as the values. */
    Distinct places() {
        return places;
    }

    /** Null if strings are used less than twice on average. Of up to 65,536 rows, at least one is not null. */
    public static @Nullable DistinctStrings of(ByteStrings values, BitSet nulls) {
        int limit = Math.max(1, (values.count() - nulls.cardinality()) / MIN_MEAN_USES);
        Distinct hashed = Distinct.unsorted(Cascade.fillGaps(hashes(values), nulls), limit);
        if (hashed == null) {
            return null;
        }
        char[] codes = hashed.codes();
        int[] examples = new int[hashed.size()];
        Arrays.fill(examples, -1);
        boolean hasNulls = !nulls.isEmpty();
        for (int row = nulls.nextClearBit(0);
                row < codes.length;
                row = hasNulls ? nulls.nextClearBit(row + 1) : row + 1) {
            if (examples[codes[row]] < 0) {
                examples[codes[row]] = row;
            } else if (values.length(row) >= Long.BYTES && compare(values, examples[codes[row]], row) != 0) {
                // Two strings share a seeded hash. That is so rare that they can go without a
                // dictionary.
                return null;
            }
        }
        Integer[] sorted = Arrays.stream(examples).boxed().toArray(Integer[]::new);
        Arrays.sort(sorted, (row, other) -> compare(values, row, other));
        ByteStrings entries = new ByteStrings();
        int[] ranks = new int[sorted.length];
        for (int row : sorted) {
            ranks[codes[row]] = entries.add(values.array(), values.offset(row), values.length(row));
        }
        return new DistinctStrings(
                entries, hashed.renumbered(LongStream.range(0, ranks.length).toArray(), ranks));
    }

    /** A string of under eight bytes is its own hash, with its length in the low byte. No longer one shares that. */
    private static long[] hashes(ByteStrings values) {
        long seed = ThreadLocalRandom.current().nextLong();
        byte[] array = values.array();
        long[] hashes = new long[values.count()];
        for (int row = 0; row < hashes.length; row++) {
            int end = values.offset(row + 1);
            if (values.length(row) < Long.BYTES) {
                long word = 0;
                for (int at = values.offset(row); at < end; at++) {
                    word = (word | (array[at] & 0xFF)) << Byte.SIZE;
                }
                hashes[row] = word | values.length(row);
                continue;
            }
            long hash = Distinct.mix(seed + values.length(row));
            for (int at = values.offset(row); at < end; at += Long.BYTES) {
                hash = Distinct.mix(hash ^ Keys.head(array, at, end));
            }
            hashes[row] = hash | Long.BYTES;
        }
        return hashes;
    }

    private static int compare(ByteStrings values, int row, int other) {
        byte[] array = values.array();
        return Arrays.compareUnsigned(
                array,
                values.offset(row),
                values.offset(row + 1),
                array,
                values.offset(other),
                values.offset(other + 1));
    }
}
