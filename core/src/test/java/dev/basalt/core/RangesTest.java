package dev.basalt.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Ranges are compared with the sets of keys that they hold, in a small universe that has every awkward neighbour. */
class RangesTest {
    private static final List<byte[]> KEYS = keysUpTo(3);
    private static final List<byte[]> BOUNDS = keysUpTo(2);

    private final Random random = new Random(1);

    private static List<byte[]> keysUpTo(int length) {
        List<byte[]> keys = new ArrayList<>();
        keys.add(new byte[0]);
        for (int i = 0; keys.get(i).length < length; i++) {
            for (int last : new int[] {0, 1, 0x7F, 0x80, 0xFF}) {
                keys.add(new ByteWriter().raw(keys.get(i)).fixedByte(last).toArray());
            }
        }
        return keys;
    }

    private KeyRange anyRange() {
        return KeyRange.between(anyBound(), random.nextInt(8) == 0 ? null : anyBound());
    }

    private byte[] anyBound() {
        return BOUNDS.get(random.nextInt(BOUNDS.size()));
    }

    @Test
    void factoriesHoldTheKeysThatTheyName() {
        for (byte[] bound : BOUNDS) {
            for (byte[] key : KEYS) {
                int order = Arrays.compareUnsigned(key, bound);
                boolean begins = key.length >= bound.length && Arrays.equals(bound, Arrays.copyOf(key, bound.length));
                assertEquals(order >= 0, KeyRange.from(bound).contains(key));
                assertEquals(order < 0, KeyRange.before(bound).contains(key));
                assertEquals(order == 0, KeyRange.closed(bound, bound).contains(key));
                assertEquals(begins, KeyRange.prefix(bound).contains(key));
            }
        }
    }

    @Test
    void aRangeKeepsCopiesOfItsBounds() {
        byte[] bound = {5};
        List<KeyRange> ranges = List.of(
                KeyRange.from(bound), KeyRange.prefix(bound), KeyRange.between(bound, bound), KeyRange.before(bound));
        bound[0] = 9;
        assertEquals("[[05, end), [05, 06), [05, 05), [, 05)]", ranges.toString());
    }

    @Test
    void twoRangesCombineAsTheirKeysDo() {
        for (int i = 0; i < 2000; i++) {
            KeyRange a = anyRange();
            KeyRange b = anyRange();
            assertEquals(KEYS.stream().noneMatch(a::contains), a.isEmpty());
            assertEquals(KEYS.stream().filter(a::contains).anyMatch(b::contains), a.overlaps(b));
            assertEquals(
                    KEYS.stream().filter(a::contains).filter(b::contains).toList(),
                    KEYS.stream().filter(a.intersect(b)::contains).toList());
            assertTrue(a.span(b).encloses(a) && a.span(b).encloses(b));
            if (!b.isEmpty()) {
                assertEquals(KEYS.stream().filter(b::contains).allMatch(a::contains), a.encloses(b));
            }
        }
    }

    @Test
    void aSetHoldsTheUnionOfItsRanges() {
        for (int i = 0; i < 1000; i++) {
            List<KeyRange> ranges =
                    Stream.generate(this::anyRange).limit(random.nextInt(6)).toList();
            KeyRange bounds = anyRange();
            RangeSet set = RangeSet.of(ranges);
            RangeSet complement = set.complement();
            RangeSet within = set.within(bounds);
            assertEquals(set, complement.complement());
            for (byte[] key : KEYS) {
                boolean held = ranges.stream().anyMatch(range -> range.contains(key));
                assertEquals(held, holds(set, key), ranges::toString);
                assertEquals(!held, holds(complement, key), ranges::toString);
                assertEquals(held && bounds.contains(key), holds(within, key), ranges::toString);
            }
            for (int next = 1; next < set.ranges().size(); next++) {
                assertTrue(Keys.compare(
                                set.ranges().get(next - 1).end(),
                                set.ranges().get(next).start())
                        < 0);
            }
        }
    }

    private static boolean holds(RangeSet set, byte[] key) {
        KeyRange covering = set.covering(Keys.successor(key), key.length);
        assertTrue(covering == null || covering.contains(key));
        return covering != null;
    }
}
