package dev.basalt.memtable;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Random;

/** Families of keys that stress different parts of the index. */
enum KeyShape {
    RANDOM,
    ASCENDING,
    DESCENDING,
    SHARED_PREFIXES,
    ZEROS_AND_ONES,
    PREFIXES_OF_EACH_OTHER,
    FEW;

    byte[] key(int step, Random random) {
        return switch (this) {
            case RANDOM ->
                ByteBuffer.allocate(16)
                        .putLong(random.nextLong())
                        .putLong(random.nextLong())
                        .array();
            case ASCENDING -> number(step);
            case DESCENDING -> number(-step);
            case SHARED_PREFIXES ->
                ("tenant/" + random.nextInt(12) + "/a/long/way/down/user/" + random.nextInt(3000)).getBytes(UTF_8);
            case ZEROS_AND_ONES -> {
                byte[] key = new byte[random.nextInt(24)];
                int usual = random.nextInt(2);
                for (int i = 0; i < key.length; i++) {
                    key[i] = (byte) (random.nextInt(8) == 0 ? random.nextInt(-2, 2) : -usual);
                }
                yield key;
            }
            case PREFIXES_OF_EACH_OTHER -> new byte[random.nextInt(400)];
            case FEW -> new byte[] {(byte) random.nextInt(5)};
        };
    }

    static byte[] number(long number) {
        return ByteBuffer.allocate(Long.BYTES).putLong(number).array();
    }
}
