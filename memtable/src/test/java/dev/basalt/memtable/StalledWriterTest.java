package dev.basalt.memtable;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.Keys;
import dev.basalt.core.Mutation;
import java.lang.invoke.MethodHandles;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class StalledWriterTest {
    /** Leaves a leaf as a writer would that was descheduled in the middle of shifting it. */
    @Test
    void readersFinishWhileAnInsertIsHalfDone() throws ReflectiveOperationException {
        Random random = new Random(1);
        Versions versions = new Versions(Memory.onHeap());
        Leaf leaf = new Leaf(SortedKeys.none(versions), Node.MAX_KEYS, 0);
        NavigableMap<byte[], Long> written = new TreeMap<>(Keys::compare);
        for (int sequence = 1; sequence <= 100; sequence++) {
            byte[] key = KeyShape.RANDOM.key(sequence, random);
            long version = versions.add(key, key, Mutation.NEVER, sequence, Versions.NONE, Versions.NONE);
            leaf.insert(~leaf.search(key), key, version);
            written.put(key, version);
        }
        leaf.hiddenSince = Node.NOT_HIDDEN;
        MethodHandles.Lookup inside = MethodHandles.privateLookupIn(Leaf.class, MethodHandles.lookup());
        inside.findVarHandle(Leaf.class, "stamp", int.class).getAndAdd(leaf, 1);
        byte[] order =
                (byte[]) inside.findVarHandle(Leaf.class, "order", byte[].class).get(leaf);
        System.arraycopy(order, 10, order, 11, 40);
        order[70] = 100;

        written.forEach((key, version) -> assertEquals(version, leaf.find(key)));
        assertEquals(Versions.NONE, leaf.find(new byte[3]));
        IndexWalk walk = new IndexWalk(leaf, 100, false);
        walk.seek(written.firstKey());
        written.values().forEach(version -> assertEquals(version, walk.next()));
        assertEquals(Versions.NONE, walk.next());
    }
}
