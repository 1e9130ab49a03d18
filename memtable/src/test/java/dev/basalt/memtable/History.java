package dev.basalt.memtable;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.EntrySource;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.RangeSet;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** The mutations applied to one table, from which its state at any sequence is worked out the slow way. */
final class History {
    private final NavigableMap<Long, Mutation> mutations = new TreeMap<>();

    void add(Mutation mutation, long sequence) {
        mutations.put(sequence, mutation);
    }

    void assertHeldBy(MemtableTree tree, long sequence, Random random) {
        Entries entries = new Entries();
        List<KeyRange> ranges = new ArrayList<>();
        List<byte[]> everWritten = new ArrayList<>();
        for (Mutation mutation : mutations.headMap(sequence, true).values()) {
            switch (mutation) {
                case Mutation.Put put -> {
                    entries.put(put.key(), put.value(), put.expiresAt());
                    everWritten.add(put.key());
                }
                case Mutation.Delete delete -> entries.put(delete.key(), null);
                case Mutation.DeleteRange(int _, KeyRange range) -> {
                    ranges.add(range);
                    (range.end() == null
                                    ? entries.map.tailMap(range.start())
                                    : entries.map.subMap(range.start(), range.end()))
                            .clear();
                }
            }
        }
        EntrySource source = tree.at(sequence);
        RangeSet deleted = RangeSet.of(ranges);
        assertEquals(deleted, source.rangeDeletes().within(KeyRange.all()));
        entries.assertHeldBy(source, random);
        for (int i = 0; i < 200; i++) {
            byte[] key = Entries.keyNear(everWritten, random);
            Entries.Entry entry = entries.map.get(key);
            Lookup lookup = new Lookup(key);
            boolean covered = deleted.covering(key, key.length) != null;
            assertEquals(entry != null || covered, tree.find(lookup, sequence));
            assertArrayEquals(entry == null ? null : entry.value(), lookup.hasValue() ? lookup.value() : null);
            KeyRange covering = source.rangeDeletes().covering(key, key.length);
            assertEquals(covered, covering != null);
            assertTrue(!covered
                    || (covering.contains(key)
                            && deleted.covering(key, key.length).encloses(covering)));
        }
    }

    void assertChangesHeldBy(MemtableTree tree, long after, long through) {
        List<String> expected = new ArrayList<>();
        for (Mutation mutation : mutations.subMap(after, false, through, true).values()) {
            expected.add(
                    switch (mutation) {
                        case Mutation.Put put -> HexFormat.of().formatHex(put.key());
                        case Mutation.Delete delete -> HexFormat.of().formatHex(delete.key());
                        case Mutation.DeleteRange delete -> delete.range().toString();
                    });
        }
        List<String> actual = new ArrayList<>();
        tree.forEachChange(
                after,
                through,
                key -> actual.add(HexFormat.of().formatHex(key)),
                range -> actual.add(range.toString()));
        Collections.sort(expected);
        Collections.sort(actual);
        assertEquals(expected, actual);
    }
}
