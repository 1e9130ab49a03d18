package dev.basalt.memtable;

import static dev.basalt.memtable.KeyShape.number;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.ClosedException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemtableTest {
    private final Memtable memtable = Memtable.offHeap(64 << 20);
    private long sequence;

    @AfterEach
    void close() {
        memtable.close();
    }

    private void put(int table, byte[] key, byte[] value) {
        memtable.apply(new Mutation.Put(table, key, value, Mutation.NEVER), ++sequence);
    }

    private void delete(KeyRange range) {
        memtable.apply(new Mutation.DeleteRange(1, range), ++sequence);
    }

    private byte[] get(int table, byte[] key, long at) {
        Lookup lookup = new Lookup(key);
        return memtable.tree(table).find(lookup, at) && lookup.hasValue() ? lookup.value() : null;
    }

    private byte[] firstKey(boolean reverse) {
        EntryCursor cursor = memtable.tree(1).at(sequence).cursor(KeyRange.all(), reverse);
        return cursor.next() ? cursor.copyKey() : null;
    }

    @Test
    void tablesAreKeptApartWhateverTheirIds() {
        int[] ids = IntStream.concat(IntStream.rangeClosed(1, 200), IntStream.of(1025, 1 << 30, Integer.MAX_VALUE))
                .toArray();
        for (int id : ids) {
            assertNull(memtable.tree(id));
            put(id, number(0), number(id));
        }
        assertArrayEquals(ids, memtable.tableIds());
        for (int id : ids) {
            assertArrayEquals(number(id), get(id, number(0), sequence));
            assertEquals(1, memtable.tree(id).keyCount());
        }
    }

    @Test
    void longestKeysAndLargeValuesComeBackWhole() {
        Random random = new Random(1);
        Entries entries = new Entries().put(new byte[0], new byte[0]);
        for (int valueBytes : new int[] {0, 4096, 128 << 10, 1, 3 << 20, 7}) {
            byte[] key = new byte[Limits.KEY_BYTES];
            key[key.length - 1] = (byte) entries.map.size();
            byte[] value = new byte[valueBytes];
            random.nextBytes(value);
            entries.put(key, value);
        }
        entries.map.forEach((key, entry) -> put(1, key, entry.value()));
        entries.assertHeldBy(memtable.tree(1).at(sequence), random);
    }

    @Test
    void aValueCanBeReadInPartButNotPastItsEnd() {
        put(1, number(1), new byte[] {1, 2, 3, 4});
        EntryCursor cursor = memtable.tree(1).at(sequence).cursor(KeyRange.all(), false);
        assertTrue(cursor.next());
        byte[] part = new byte[3];
        cursor.readValue(2, part, 1, 2);
        assertArrayEquals(new byte[] {0, 3, 4}, part);
        assertThrows(IndexOutOfBoundsException.class, () -> cursor.readValue(2, part, 0, 3));
    }

    @Test
    void theCallerMayReuseItsArrays() {
        byte[] key = number(1);
        byte[] value = number(2);
        put(1, key, value);
        Arrays.fill(key, (byte) 9);
        Arrays.fill(value, (byte) 9);
        assertArrayEquals(number(2), get(1, number(1), sequence));
    }

    @Test
    void everyVersionOfAHotKeyIsWithinReach() {
        int versions = 300_000;
        for (int i = 1; i <= versions; i++) {
            put(1, number(7), number(i));
        }
        assertEquals(1, memtable.tree(1).keyCount());
        assertNull(get(1, number(7), 0));
        for (int i = 1; i <= versions; i++) {
            assertArrayEquals(number(i), get(1, number(7), i));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQueueTrimmedByRangeDeletesShowsOnlyItsLiveEnd(boolean fromTheStart) {
        put(1, number(0), number(0));
        for (int i = 1; i <= 100_000; i++) {
            put(1, number(i), number(i));
            delete(KeyRange.between(number(fromTheStart ? 0 : i - 1), number(i)));
            assertArrayEquals(number(i), firstKey(false));
            assertNull(get(1, number(i / 2), sequence));
        }
        assertArrayEquals(number(500), get(1, number(500), 1001));
        delete(KeyRange.all());
        assertNull(firstKey(true));
        put(1, number(40_000), number(1));
        assertArrayEquals(number(40_000), firstKey(true));
        assertArrayEquals(number(40_000), firstKey(false));
    }

    @Test
    void bytesRiseByLittleMoreThanThePayload() {
        assertEquals(0, memtable.bytes());
        Mutation put = new Mutation.Put(1, new byte[16], new byte[100], Mutation.NEVER);
        memtable.apply(put, 1);
        assertEquals(168, Memtable.bytesFor(put));
        assertEquals(168, memtable.bytes());
    }

    @Test
    void aSequenceThatDoesNotRiseIsRefused() {
        put(1, number(1), number(1));
        assertThrows(IllegalArgumentException.class, () -> memtable.apply(new Mutation.Delete(1, number(1)), 1));
        assertArrayEquals(number(1), get(1, number(1), Long.MAX_VALUE));
    }

    @Test
    void useAfterCloseThrows() {
        put(1, number(1), number(1));
        EntryCursor cursor = memtable.tree(1).at(sequence).cursor(KeyRange.all(), false);
        memtable.close();
        assertThrows(ClosedException.class, () -> get(1, number(1), sequence));
        assertThrows(ClosedException.class, () -> get(1, number(2), sequence));
        assertThrows(ClosedException.class, cursor::next);
        assertThrows(ClosedException.class, () -> put(1, number(1), number(1)));
    }
}
