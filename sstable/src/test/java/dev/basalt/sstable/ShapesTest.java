package dev.basalt.sstable;

import static dev.basalt.sstable.Tables.noise;
import static dev.basalt.sstable.Tables.text;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.RangeSet;
import dev.basalt.core.testing.Entries;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ShapesTest {
    enum Shape {
        EMPTY(0, _ -> text(""), _ -> 0),
        ONLY_THE_EMPTY_KEY(1, _ -> text(""), _ -> 0),
        ONE_BLOCK(20, r -> noise(r, 3), r -> r.nextInt(20)),
        RANDOM_KEYS(6000, r -> noise(r, 16), _ -> 100),
        MANY_PARTITIONS(3000, r -> noise(r, 9), _ -> 2000),
        EMPTY_VALUES(10_000, r -> noise(r, r.nextInt(4)), _ -> 0),
        SHARED_PREFIXES(6000, r -> text("tenant/004" + r.nextInt(3) + "/user/000" + r.nextInt(9999)), _ -> 90),
        // Heads are padded with zeros, so these tie in every way.
        ZEROS_AND_ONES(5000, r -> mostly(r, 0, r.nextInt(45)), r -> r.nextInt(200)),
        HIGH_BYTES(3000, r -> mostly(r, 0xFF, r.nextInt(45)), r -> r.nextInt(300)),
        LONGEST_KEYS(80, r -> mostly(r, 7, Limits.KEY_BYTES - r.nextInt(2)), r -> r.nextInt(3) << 14),
        MIXED_KEY_LENGTHS(200, r -> noise(r, 1 << r.nextInt(17)), r -> r.nextInt(50)),
        AROUND_THE_INLINE_LIMITS(150, r -> noise(r, 5), r -> (r.nextBoolean() ? 2047 : 32_767) + r.nextInt(3)),
        LARGE_VALUES(40, r -> noise(r, 5), r -> r.nextInt(1 << r.nextInt(19)));

        final int count;

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
        final Function<Random, byte[]> key;

        @SuppressWarnings("ImmutableEnumChecker") // As above.
        final Function<Random, Integer> valueBytes;

        Shape(int count, Function<Random, byte[]> key, Function<Random, Integer> valueBytes) {
            this.count = count;
            this.key = key;
            this.valueBytes = valueBytes;
        }

        Entries entries(Random random) {
            Entries entries = new Entries();
            for (int i = 0; i < count; i++) {
                int length = valueBytes.apply(random);
                byte[] value = random.nextBoolean() ? noise(random, length) : mostly(random, 'v', length);
                switch (random.nextInt(8)) {
                    case 0 -> entries.put(key.apply(random), null);
                    case 1 -> entries.put(key.apply(random), value, random.nextLong());
                    default -> entries.put(key.apply(random), value);
                }
            }
            return entries;
        }
    }

    private static byte[] mostly(Random random, int filler, int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) filler);
        for (int i = random.nextInt(4); i > 0 && length > 0; i--) {
            bytes[random.nextInt(length)] ^= 1;
        }
        return bytes;
    }

    @ParameterizedTest
    @EnumSource
    void aPlainTableHoldsWhatWasWritten(Shape shape) {
        check(shape, false, shape.name().hashCode());
    }

    @ParameterizedTest
    @EnumSource
    void aCompressedTableHoldsWhatWasWritten(Shape shape) {
        check(shape, true, shape.name().hashCode() + 1);
    }

    private static void check(Shape shape, boolean compress, int seed) {
        Random random = new Random(seed);
        Entries entries = shape.entries(random);
        RangeSet deletes = seed % 2 == 0
                ? RangeSet.EMPTY
                : RangeSet.of(List.of(KeyRange.before(text("a")), KeyRange.from(new byte[] {(byte) 0xE0})));
        assertDoesNotThrow(
                () -> Tables.read(Tables.write(entries, compress, deletes), table -> {
                    assertEquals(deletes, table.rangeDeletes());
                    entries.assertHeldBy(table, random);
                }),
                "seed " + seed);
    }
}
