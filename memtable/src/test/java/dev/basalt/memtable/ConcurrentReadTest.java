package dev.basalt.memtable;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConcurrentReadTest {
    private static final int WRITES = 3000;

    private volatile int published;

    /** Small trees, so that readers are often in the very leaf that is being shifted or split. */
    @ParameterizedTest
    @EnumSource(names = {"RANDOM", "ASCENDING", "DESCENDING", "SHARED_PREFIXES"})
    void readersSeeExactlyWhatWasPublished(KeyShape shape) throws Exception {
        Random random = new Random(1);
        NavigableMap<byte[], Integer> sequences = new TreeMap<>(Keys::compare);
        List<byte[]> keys = new ArrayList<>();
        for (int step = 0; keys.size() < WRITES; step++) {
            byte[] key = shape.key(step, random);
            if (sequences.putIfAbsent(key, keys.size() + 1) == null) {
                keys.add(key);
            }
        }
        try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
            for (int round = 0; round < 40; round++) {
                Memtable memtable = Memtable.offHeap(1 << 20);
                write(memtable, keys, 1);
                CountDownLatch reading = new CountDownLatch(2);
                Callable<Void> reader = () -> {
                    reading.countDown();
                    do {
                        read(memtable.tree(1), keys, sequences);
                    } while (published < WRITES);
                    return null;
                };
                List<Future<Void>> readers = List.of(threads.submit(reader), threads.submit(reader));
                reading.await();
                try (memtable) {
                    for (int sequence = 2; sequence <= WRITES; sequence++) {
                        write(memtable, keys, sequence);
                    }
                    for (Future<Void> done : readers) {
                        done.get();
                    }
                }
            }
        }
    }

    private void write(Memtable memtable, List<byte[]> keys, int sequence) {
        memtable.apply(
                new Mutation.Put(1, keys.get(sequence - 1), KeyShape.number(sequence), Mutation.NEVER), sequence);
        published = sequence;
    }

    private void read(MemtableTree tree, List<byte[]> keys, NavigableMap<byte[], Integer> sequences) {
        int sequence = published;
        byte[] key = keys.get(sequence - 1);
        Lookup lookup = new Lookup(key);
        assertTrue(tree.find(lookup, sequence));
        assertArrayEquals(KeyShape.number(sequence), lookup.value());
        assertFalse(sequence < WRITES && tree.find(new Lookup(keys.get(sequence)), sequence));

        boolean reverse = sequence % 2 == 0;
        EntryCursor cursor = tree.at(sequence).cursor(reverse ? KeyRange.before(key) : KeyRange.from(key), reverse);
        (reverse ? sequences.headMap(key, false).descendingMap() : sequences.tailMap(key, true))
                .entrySet().stream()
                        .limit(20)
                        .filter(entry -> entry.getValue() <= sequence)
                        .forEach(entry -> {
                            assertTrue(cursor.next());
                            assertArrayEquals(entry.getKey(), cursor.copyKey());
                        });
    }
}
