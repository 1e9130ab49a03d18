package dev.basalt.core.testing;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.SortedFile;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** Entries in a plain sorted map: the input to a file under test, and the model that it is checked against. */
public final class Entries {
    /** A null value is a tombstone. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Entry(byte[] value, long expiresAt) {}

    public final NavigableMap<byte[], Entry> map = new TreeMap<>(Arrays::compareUnsigned);

    public Entries put(byte[] key, byte[] value, long expiresAt) {
        map.put(key, new Entry(value, expiresAt));
        return this;
    }

    public Entries put(byte[] key, byte[] value) {
        return put(key, value, Mutation.NEVER);
    }

    public void writeTo(SortedFileWriter writer) {
        for (EntryCursor cursor = cursor(KeyRange.all(), false); cursor.next(); ) {
            writer.add(cursor);
        }
    }

    public EntryCursor cursor(KeyRange range, boolean reverse) {
        NavigableMap<byte[], Entry> part = range.isEmpty()
                ? new Entries().map
                : range.end() == null
                        ? map.tailMap(range.start(), true)
                        : map.subMap(range.start(), true, range.end(), false);
        Iterator<Map.Entry<byte[], Entry>> entries =
                (reverse ? part.descendingMap() : part).entrySet().iterator();
        return new EntryCursor() {
            private byte[] value;

            @Override
            public boolean next() {
                if (!entries.hasNext()) {
                    return false;
                }
                Map.Entry<byte[], Entry> entry = entries.next();
                // Longer than the key, to catch a reader that ignores the length.
                key = Arrays.copyOf(entry.getKey(), entry.getKey().length + 3);
                keyLength = entry.getKey().length;
                key[keyLength] = 0x55;
                value = entry.getValue().value();
                valueLength = value == null ? TOMBSTONE : value.length;
                expiresAt = entry.getValue().expiresAt();
                return true;
            }

            @Override
            public boolean skipTo(byte[] boundary) {
                while (next()) {
                    if (Arrays.compareUnsigned(copyKey(), boundary) < 0 == reverse) {
                        return true;
                    }
                }
                return false;
            }

            @Override
            public void readValue(int from, byte[] target, int targetOffset, int length) {
                System.arraycopy(value, from, target, targetOffset, length);
            }
        };
    }

    /** A present key, a neighbour of one, or a mutilated one. */
    public static byte[] keyNear(List<byte[]> keys, Random random) {
        byte[] key = keys.isEmpty() ? new byte[1] : keys.get(random.nextInt(keys.size()));
        byte[] near = Arrays.copyOf(key, random.nextBoolean() ? key.length : random.nextInt(key.length + 2));
        if (near.length > 0 && random.nextInt(4) == 0) {
            near[random.nextInt(near.length)] += (byte) random.nextInt(-2, 3);
        }
        return near;
    }

    /** Checks gets, and cursors that step and skip in both directions, against these entries. */
    public void assertHeldBy(EntrySource source, Random random) {
        List<byte[]> keys = List.copyOf(map.keySet());
        for (int i = 0; i < 500; i++) {
            byte[] key = keyNear(keys, random);
            Entry entry = map.get(key);
            Lookup lookup = new Lookup(key);
            assertEquals(entry != null || source.rangeDeletes().covering(key, key.length) != null, source.find(lookup));
            assertArrayEquals(entry == null ? null : entry.value(), lookup.hasValue() ? lookup.value() : null);
            assertEquals(entry == null ? Mutation.NEVER : entry.expiresAt(), lookup.expiresAt());
        }
        for (int i = 0; i < 40; i++) {
            boolean reverse = i % 2 == 1;
            KeyRange range = i < 4
                    ? KeyRange.all()
                    : KeyRange.between(keyNear(keys, random), i < 8 ? null : keyNear(keys, random));
            EntryCursor expected = cursor(range, reverse);
            EntryCursor actual = source.cursor(range, reverse);
            for (boolean more = true; more; ) {
                byte[] boundary = i >= 2 && random.nextInt(5) == 0 ? keyNear(keys, random) : null;
                more = boundary == null ? expected.next() : expected.skipTo(boundary);
                assertEquals(more, boundary == null ? actual.next() : actual.skipTo(boundary), range::toString);
                if (more) {
                    assertSameEntry(expected, actual, keys);
                }
            }
        }
        if (source instanceof SortedFile file) {
            assertPositions(file, keys, random);
        }
    }

    private static void assertSameEntry(EntryCursor expected, EntryCursor actual, List<byte[]> keys) {
        assertArrayEquals(expected.copyKey(), actual.copyKey());
        assertEquals(expected.valueLength(), actual.valueLength());
        assertEquals(expected.expiresAt(), actual.expiresAt());
        if (!expected.isTombstone()) {
            assertArrayEquals(expected.copyValue(), actual.copyValue());
        }
        if (actual instanceof FileCursor inFile) {
            assertArrayEquals(expected.copyKey(), keys.get(inFile.position()));
        }
    }

    private static void assertPositions(SortedFile file, List<byte[]> keys, Random random) {
        file.verify();
        assertEquals(keys.size(), file.entryCount());
        for (int i = 0; i < 200; i++) {
            byte[] key = keyNear(keys, random);
            int found = Collections.binarySearch(keys, key, Arrays::compareUnsigned);
            assertEquals(found < 0 ? ~found : found, file.positionOf(key));
            if (found >= 0) {
                assertArrayEquals(key, file.keyAt(found));
            }
        }
    }
}
