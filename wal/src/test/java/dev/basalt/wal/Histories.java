package dev.basalt.wal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.Mutation;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/** Seeded batches, and ways to compare what a log gives back. */
final class Histories {
    static final long FIRST = 7;
    static final int FILE_BYTES = 4096;

    private Histories() {}

    static byte[] bytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static List<Mutation> put(int key, int valueBytes) {
        byte[] value = bytes(new Random(key), valueBytes);
        return List.of(new Mutation.Put(1, ("key" + key).getBytes(UTF_8), value, Mutation.NEVER));
    }

    static List<Mutation> mixed(Random random, int mutations, int maxValueBytes) {
        List<Mutation> batch = new ArrayList<>();
        for (int i = 0; i < mutations; i++) {
            int table = random.nextInt() >> random.nextInt(32);
            byte[] key = bytes(random, random.nextInt(20));
            byte[] value = bytes(random, random.nextInt(maxValueBytes));
            batch.add(
                    switch (random.nextInt(6)) {
                        case 0 -> new Mutation.Delete(table, key);
                        case 1 -> new Mutation.DeleteRange(table, KeyRange.from(key));
                        case 2 -> new Mutation.DeleteRange(table, KeyRange.closed(key, key));
                        case 3 -> new Mutation.Put(table, key, value, random.nextLong() >> random.nextInt(64));
                        default -> new Mutation.Put(table, key, value, Mutation.NEVER);
                    });
        }
        return batch;
    }

    /** Arrays compare by identity in a mutation, so batches are compared as text. */
    static String describe(List<Mutation> batch) {
        StringJoiner text = new StringJoiner("; ");
        for (Mutation mutation : batch) {
            text.add(mutation.table()
                    + switch (mutation) {
                        case Mutation.Put put -> " put " + digest(put.key()) + digest(put.value()) + put.expiresAt();
                        case Mutation.Delete delete -> " delete " + digest(delete.key());
                        case Mutation.DeleteRange delete -> " delete " + delete.range();
                    });
        }
        return text.toString();
    }

    private static String digest(byte[] bytes) {
        return bytes.length + ":" + Arrays.hashCode(bytes) + " ";
    }

    static List<String> replay(Directory directory) {
        return replay(directory, FIRST);
    }

    static List<String> replay(Directory directory, long firstNumber) {
        List<String> found = new ArrayList<>();
        try (LogReplay replay = LogReplay.open(directory, firstNumber)) {
            replay.replay(batch -> found.add(describe(batch)));
        }
        return found;
    }

    static String name(long number) {
        return FileKind.LOG.fileName(number);
    }

    /** What the death of the process would leave. */
    static SimulatedDirectory afterKill(SimulatedDirectory directory) {
        return directory.afterPowerCut(SimulatedDirectory.Loss.KEEP, new Random(0));
    }

    /** Appends the batch as the next of {@code history}, and returns its sequence. */
    static long append(WriteAheadLog log, List<String> history, List<Mutation> batch) {
        history.add(describe(batch));
        log.append(batch, history.size());
        return history.size();
    }
}
