package dev.basalt.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheTest {
    /** With each entry's overhead, three of these fill the cache. */
    private static final int BYTES = 936;

    private final Cache cache = new Cache(3000);
    private final Cache.Slots<Integer> slots = cache.slots(10);

    private List<Integer> held() {
        return IntStream.range(0, 10)
                .mapToObj(slots::get)
                .filter(Objects::nonNull)
                .toList();
    }

    private void load(int... indexes) {
        IntStream.of(indexes).forEach(index -> slots.put(index, index, BYTES));
    }

    @Test
    void theOldestUnusedEntryGoesFirst() {
        load(0, 1, 2);
        assertEquals(0, slots.get(0));
        load(3);
        assertEquals(List.of(0, 2, 3), held());
        assertEquals(new Cache.Usage(3000, 3000, 4, 1), cache.usage());
        load(4);
        assertEquals(List.of(0, 3, 4), held());
    }

    @Test
    void aValueLargerThanTheCacheIsReturnedButDisplacesOnlyItsOwnSlot() {
        load(0, 1);
        assertEquals(7, slots.put(1, 7, 3000));
        assertEquals(List.of(0), held());
    }

    @Test
    void replacingAndClearingGiveBackTheirBytes() {
        cache.slots(1).put(0, "another owner's", BYTES);
        load(0, 0, 0);
        assertEquals(2000, cache.usage().usedBytes());
        slots.clear();
        assertEquals(List.of(), held());
        assertEquals(1000, cache.usage().usedBytes());
    }

    @Test
    void threadsKeepTheBudgetAndTheirValues() {
        IntStream.range(0, 100_000).parallel().forEach(turn -> {
            int index = turn % 10;
            Integer value = slots.get(index);
            assertEquals(index, value == null ? slots.put(index, index, turn % 1500) : value);
            assertTrue(cache.usage().usedBytes() <= 3000);
        });
        slots.clear();
        assertEquals(0, cache.usage().usedBytes());
    }
}
