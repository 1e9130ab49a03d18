package dev.basalt.columnar.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.Cache;
import dev.basalt.core.Keys;
import dev.basalt.core.testing.Entries;
import dev.basalt.scan.ByteStrings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every encoding promises, on and off the heap. A new encoding adds a line to one of the two lists. */
class EncodingContractTest {
    private static final int[] LENGTHS = {1, 2, 15, 17, 1023, 1024, 1025, 3000};

    /** An encoder gives null for values that do not suit it. */
    record Codec<T>(String name, Function<T, byte[]> encoder) {
        @Override
        public String toString() {
            return name;
        }
    }

    private final Random random = new Random(3);

    static List<Codec<long[]>> longCodecs() {
        return List.of(
                new Codec<>("constant", ConstantLongs::encode),
                new Codec<>("frame of reference", PackedLongs::encode),
                new Codec<>("run ends", RunLongs::encode),
                new Codec<>("dictionary", LongDictionary::encode),
                new Codec<>("best", values -> LongValues.encode(values, new BitSet())));
    }

    static List<Codec<ByteStrings>> stringCodecs() {
        return List.of(
                new Codec<>("plain", values -> PlainStrings.encode(values, new BitSet())),
                new Codec<>("dictionary or constant", values -> StringDictionary.encode(values, new BitSet())),
                new Codec<>("light frames", values -> ZstdStrings.encode(values, ZstdStrings.Effort.LIGHT)),
                new Codec<>("dense frames", values -> ZstdStrings.encode(values, ZstdStrings.Effort.DENSE)),
                new Codec<>("best", values -> StringValues.encode(values, new BitSet(), false)));
    }

    private static long[] longs(int length, IntToLongFunction shape) {
        return IntStream.range(0, length).mapToLong(shape).toArray();
    }

    private List<long[]> longSamples() {
        List<long[]> samples = new ArrayList<>();
        for (int length : LENGTHS) {
            samples.add(longs(length, _ -> Long.MIN_VALUE));
            samples.add(longs(length, _ -> random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE));
            samples.add(longs(length, row -> row / 20 * 0x123456789ABCDEFL));
            samples.add(longs(length, row -> row < 1500 ? -1 : row / 9));
        }
        for (int width = 1; width <= 64; width++) {
            int shift = 64 - width;
            samples.add(longs(1100, _ -> random.nextLong() >> shift));
        }
        samples.add(longs(65_536, row -> row / 8));
        samples.addAll(samples.stream()
                .map(values -> Arrays.stream(values).sorted().toArray())
                .toList());
        return samples;
    }

    private List<List<byte[]>> stringSamples() {
        List<IntFunction<String>> shapes = List.of(
                _ -> "",
                _ -> "same".repeat(80),
                _ -> "\0ÿa".substring(random.nextInt(4)),
                row -> "p".repeat(300) + row / 3,
                row -> "key%013d".formatted(row),
                row -> row % 400 == 1 ? "large".repeat(2000) : "x".repeat(random.nextInt(30)));
        List<List<byte[]>> samples = new ArrayList<>();
        for (int length : LENGTHS) {
            for (IntFunction<String> shape : shapes) {
                List<byte[]> values = IntStream.range(0, length)
                        .mapToObj(shape)
                        .map(text -> text.getBytes(UTF_8))
                        .toList();
                samples.add(values);
                samples.add(values.stream().sorted(Arrays::compareUnsigned).toList());
            }
        }
        return samples;
    }

    private static ByteStrings strings(List<byte[]> values) {
        ByteStrings strings = new ByteStrings();
        values.forEach(value -> strings.add(value, 0, value.length));
        return strings;
    }

    /** At an odd address, as chunks are in a file. */
    private MemorySegment place(byte[] bytes) {
        return random.nextBoolean()
                ? MemorySegment.ofArray(bytes)
                : Arena.ofAuto().allocate(bytes.length + 1L).asSlice(1).copyFrom(MemorySegment.ofArray(bytes));
    }

    private void assertFinds(int rows, IntUnaryOperator order, LongUnaryOperator find) {
        int from = random.nextBoolean() ? 0 : random.nextInt(rows);
        int to = random.nextBoolean() ? rows : random.nextInt(from, rows) + 1;
        int below = (int) IntStream.range(from, to)
                .filter(row -> order.applyAsInt(row) < 0)
                .count();
        int above = (int) IntStream.range(from, to)
                .filter(row -> order.applyAsInt(row) > 0)
                .count();
        assertEquals(Span.of(from + below, to - above), find.applyAsLong(Span.of(from, to)));
    }

    @ParameterizedTest
    @MethodSource("longCodecs")
    void longsComeBackSinglyByVectorAndBySearch(Codec<long[]> codec) {
        int encoded = 0;
        for (long[] values : longSamples()) {
            byte[] bytes = codec.encoder().apply(values);
            if (bytes == null) {
                continue;
            }
            encoded++;
            LongValues read = LongValues.read(place(bytes), values.length);
            assertArrayEquals(values, longs(values.length, read::get));
            for (int vector = 0; vector < Vectors.count(values.length); vector++) {
                int size = Vectors.size(vector, values.length);
                long[] out = new long[Math.ceilDiv(size, 16) * 16];
                read.decode(vector, out, new long[out.length]);
                int from = Vectors.firstRow(vector);
                assertArrayEquals(Arrays.copyOfRange(values, from, from + size), Arrays.copyOf(out, size));
            }
            boolean sorted = IntStream.range(1, values.length).allMatch(row -> values[row - 1] <= values[row]);
            for (int i = 0; sorted && i < 10; i++) {
                long wanted = values[random.nextInt(values.length)] + random.nextInt(-1, 2);
                assertFinds(
                        values.length,
                        row -> Long.compare(values[row], wanted),
                        span -> read.find(wanted, span, false));
            }
        }
        assertTrue(encoded > 10);
    }

    @ParameterizedTest
    @MethodSource("stringCodecs")
    void stringsComeBackWholeInPartAndBySearch(Codec<ByteStrings> codec) {
        int encoded = 0;
        for (List<byte[]> values : stringSamples()) {
            byte[] bytes = codec.encoder().apply(strings(values));
            if (bytes == null) {
                continue;
            }
            encoded++;
            StringReader reader = StringValues.read(place(bytes), values.size(), new Cache(20_000), PageCheck.NONE)
                    .reader();
            for (int i = 0; i < values.size() + 100; i++) {
                int row = i < values.size() ? i : random.nextInt(values.size());
                byte[] value = values.get(row);
                assertEquals(value.length, reader.seek(row));
                int from = i < values.size() ? 0 : random.nextInt(value.length + 1);
                int to = i < values.size() ? value.length : random.nextInt(from, value.length + 1);
                byte[] out = new byte[1 + to - from];
                reader.copy(from, out, 1, to - from);
                assertTrue(Arrays.equals(value, from, to, out, 1, out.length), "row " + row);
            }
            boolean sorted = IntStream.range(1, values.size())
                    .allMatch(row -> Keys.compare(values.get(row - 1), values.get(row)) <= 0);
            for (int i = 0; sorted && i < 20; i++) {
                byte[] wanted = Entries.keyNear(values, random);
                assertFinds(
                        values.size(),
                        row -> Arrays.compareUnsigned(values.get(row), wanted),
                        span -> reader.find(wanted, 0, wanted.length, span, false));
            }
        }
        assertTrue(encoded > 10);
    }

    private static Encoding chosen(IntToLongFunction shape) {
        return Encoding.of(LongValues.encode(longs(4096, shape), new BitSet())[0]);
    }

    @Test
    void longsGetTheEncodingThatSuitsThem() {
        assertEquals(Encoding.CONSTANT, chosen(_ -> 5));
        assertEquals(Encoding.FRAME_OF_REFERENCE, chosen(_ -> random.nextInt(100)));
        assertEquals(Encoding.RUN_ENDS, chosen(row -> row / 100 * 1000L));
        assertEquals(Encoding.DICTIONARY, chosen(_ -> random.nextInt(100) * 1_000_003L));
    }

    @Test
    void nullsDoNotWidenAVector() {
        long[] values = longs(2048, row -> row % 1024 < 3 ? 0 : (row / 1024 + 1L) * 1_000_000 + row % 2);
        BitSet nulls = new BitSet();
        IntStream.range(0, 2048).filter(row -> values[row] == 0).forEach(nulls::set);
        assertEquals(1 + 2 * (12 + 128), LongValues.encode(values, nulls).length);
    }

    @Test
    void aSharedPrefixAndEqualLengthsCostNothingPerRow() {
        List<byte[]> keys = IntStream.range(0, 1000)
                .mapToObj(i -> "tenant/0042/user/000%03d".formatted(i).getBytes(UTF_8))
                .toList();
        assertTrue(StringValues.encode(strings(keys), new BitSet(), true).length < 3 * 1000 + 64);
    }
}
