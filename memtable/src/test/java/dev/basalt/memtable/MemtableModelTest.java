package dev.basalt.memtable;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.Mutation;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MemtableModelTest {
    @ParameterizedTest
    @EnumSource
    void everySequenceKeepsItsState(KeyShape shape) {
        try (Memtable memtable = Memtable.offHeap(1 << 20)) {
            check(memtable, shape, 1, 2500, 0, 6);
        }
    }

    @ParameterizedTest
    @EnumSource
    void rangeDeletesHideOnlyOlderEntries(KeyShape shape) {
        try (Memtable memtable = Memtable.offHeap(4096)) {
            check(memtable, shape, 2, 2500, 30, 10);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theHeapFormBehavesTheSame(KeyShape shape) {
        check(Memtable.onHeap(), shape, 3, 40, 100, 5);
        check(Memtable.onHeap(), shape, 4, 1500, 4, 5);
    }

    @ParameterizedTest
    @EnumSource(names = {"RANDOM", "ASCENDING", "DESCENDING", "SHARED_PREFIXES"})
    void branchesSplitWithoutLosingKeys(KeyShape shape) {
        try (Memtable memtable = Memtable.offHeap(1 << 20)) {
            check(memtable, shape, 5, 30_000, 1, 1);
        }
    }

    private static void check(
            Memtable memtable, KeyShape shape, long seed, int steps, int rangesPerThousand, int checks) {
        Random random = new Random(seed);
        History history = new History();
        List<byte[]> keys = new ArrayList<>();
        long sequence = 0;
        for (int step = 0; step < steps; step++) {
            byte[] key = random.nextInt(8) == 0 ? Entries.keyNear(keys, random) : shape.key(step, random);
            keys.add(key);
            Mutation mutation = random.nextInt(1000) < rangesPerThousand
                    ? new Mutation.DeleteRange(1, rangeFrom(key, keys, random))
                    : write(key, random);
            sequence += 1 + random.nextInt(2);
            memtable.apply(mutation, sequence);
            history.add(mutation, sequence);
            if (step % (steps / checks) == steps / checks / 2) {
                history.assertHeldBy(memtable.tree(1), sequence, random);
            }
        }
        MemtableTree tree = memtable.tree(1);
        assertEquals(sequence, tree.lastSequence());
        history.assertHeldBy(tree, Long.MAX_VALUE, random);
        history.assertHeldBy(tree, 0, random);
        for (int i = 0; i < checks; i++) {
            long then = random.nextLong(sequence);
            history.assertHeldBy(tree, then, random);
            history.assertChangesHeldBy(tree, random.nextLong(then + 1), then);
        }
    }

    private static Mutation write(byte[] key, Random random) {
        if (random.nextInt(6) == 0) {
            return new Mutation.Delete(1, key);
        }
        byte[] value = new byte[random.nextInt(random.nextInt(200) == 0 ? 10_000 : 20)];
        random.nextBytes(value);
        return new Mutation.Put(1, key, value, random.nextInt(4) == 0 ? random.nextLong() : Mutation.NEVER);
    }

    private static KeyRange rangeFrom(byte[] key, List<byte[]> keys, Random random) {
        byte[] other = Entries.keyNear(keys, random);
        return switch (random.nextInt(12)) {
            case 0 -> KeyRange.from(key);
            case 1 -> KeyRange.closed(new byte[0], key);
            case 2, 3, 4 -> KeyRange.closed(key, key).span(KeyRange.closed(other, other));
            default -> KeyRange.prefix(Arrays.copyOf(key, Math.max(0, key.length - random.nextInt(2))));
        };
    }
}
