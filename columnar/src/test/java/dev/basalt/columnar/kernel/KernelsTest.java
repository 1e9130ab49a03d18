package dev.basalt.columnar.kernel;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Both forms are held to the same plainly computed answers. */
class KernelsTest {
    private static final long[] EXTREMES = {Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, 1, 0xFFFFFFFFL, Long.MAX_VALUE};

    private final Random random = new Random(1);

    static List<Kernels> forms() {
        return List.of(new PlainKernels(), VectorKernels.create());
    }

    private long awkward() {
        return random.nextBoolean()
                ? EXTREMES[random.nextInt(EXTREMES.length)]
                : random.nextLong() >> random.nextInt(64);
    }

    private long[] awkward(int count) {
        return LongStream.generate(this::awkward).limit(count).toArray();
    }

    @Test
    void theVectorFormIsChosenWhenItsModuleIsPresent() {
        assertEquals("vector", Kernels.best().name());
    }

    @ParameterizedTest
    @MethodSource("forms")
    void aggregatesAreExactAtEveryLength(Kernels kernels) {
        for (int count : IntStream.concat(IntStream.range(0, 70), IntStream.of(1023, 1024))
                .toArray()) {
            long[] values = count % 2 == 0 ? awkward(1024) : random.longs(1024).toArray();
            long[] used = Arrays.copyOf(values, count);
            int from = count / 3;
            long[] part = Arrays.copyOfRange(values, from, count);
            assertEquals(Arrays.stream(part).min().orElse(Long.MAX_VALUE), kernels.min(values, from, count));
            assertEquals(Arrays.stream(part).max().orElse(Long.MIN_VALUE), kernels.max(values, from, count));
            assertEquals(Arrays.stream(part).sum(), kernels.sum(values, from, count));
            assertEquals(
                    Arrays.stream(used).map(v -> v < 0 ? ~v : v).reduce(0, (a, b) -> a | b),
                    kernels.magnitude(values, count));
            long[] changes = new long[16];
            kernels.markChanges(values, count, changes);
            assertArrayEquals(
                    IntStream.range(1, count)
                            .filter(i -> values[i] != values[i - 1])
                            .toArray(),
                    BitSet.valueOf(changes).stream().toArray());
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    void unpacksEveryWidth(Kernels kernels) {
        for (int width = 1; width <= 64; width++) {
            for (int depth : new int[] {1, 7, 63, 64}) {
                long[] words = random.longs((long) Math.ceilDiv(depth * width, 64) * Kernels.LANES)
                        .toArray();
                long base = awkward();
                long[] expected = new long[depth * Kernels.LANES];
                for (int i = 0; i < expected.length; i++) {
                    for (int bit = 0; bit < width; bit++) {
                        int inLane = i / Kernels.LANES * width + bit;
                        expected[i] |= ((words[inLane / 64 * Kernels.LANES + i % Kernels.LANES] >>> inLane) & 1) << bit;
                    }
                    expected[i] += base;
                }
                long[] actual = new long[expected.length];
                kernels.unpack(words, width, base, depth, actual);
                assertArrayEquals(expected, actual, "width " + width);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    void marksAndCompactsTheValuesBetweenAnyBounds(Kernels kernels) {
        for (int round = 0; round < 300; round++) {
            int words = round % 17;
            long[] values = awkward(64 * words);
            long[] bounds = Arrays.stream(awkward(2)).sorted().toArray();
            long[] bitmap = new long[words];
            Arrays.fill(bitmap, 1L << 9);
            kernels.markBetween(values, words, bounds[0], bounds[1], bitmap);
            int[] wanted = IntStream.range(0, values.length)
                    .filter(i -> i % 64 == 9 || (values[i] >= bounds[0] && values[i] <= bounds[1]))
                    .toArray();
            assertArrayEquals(wanted, BitSet.valueOf(bitmap).stream().toArray());
            long[] out = new long[values.length];
            kernels.compact(values, words, bitmap, out);
            assertArrayEquals(
                    Arrays.stream(wanted).mapToLong(i -> values[i]).toArray(), Arrays.copyOf(out, wanted.length));
        }
    }

    @ParameterizedTest
    @MethodSource("forms")
    void appendsDigitsAndSaysWhenOneDoesNotFit(Kernels kernels) {
        for (int count = 1; count < 70; count++) {
            long low = awkward();
            long[] values = random.longs(count, 0, 32).map(digit -> low + digit).toArray();
            int[] numbers = IntStream.range(0, count).toArray();
            assertTrue(kernels.appendDigits(values, count, low, 5, numbers));
            assertArrayEquals(
                    IntStream.range(0, count)
                            .map(i -> i * 32 + (int) (values[i] - low))
                            .toArray(),
                    numbers);
            values[random.nextInt(count)] = low + (count % 2 == 0 ? 32 : -1);
            assertFalse(kernels.appendDigits(values, count, low, 5, numbers));
        }
    }
}
