package dev.basalt.columnar.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.basalt.core.Cache;
import dev.basalt.core.Keys;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Values;
import dev.basalt.core.testing.Entries;
import dev.basalt.scan.ByteStrings;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What every encoding promises, on and off the heap. A new encoding adds a line to one of the two lists. */
class EncodingContractTest {
    private static final int[] LENGTHS = {1, 2, 15, 17, 1023, 1024, 1025, 3000};
    private static final long[] EXTREMES = {Long.MIN_VALUE, Long.MAX_VALUE, -1};
    private static final double[] ODD = {
        Double.NaN,
        -0.0,
        0.0,
        Double.NEGATIVE_INFINITY,
        Double.POSITIVE_INFINITY,
        Double.MIN_VALUE,
        -Double.MAX_VALUE,
        0x1p63,
        0x1p51,
        -0x1p52,
        Math.PI
    };

    /**
     * @param encoder gives null for values that do not suit it
     * @param neighbour gives the numbers of the column on which the values lean
     */
    record Codec<T>(String name, Function<T, byte[]> encoder, Function<T, long[]> neighbour) {
        Codec(String name, Function<T, byte[]> encoder) {
            this(name, encoder, _ -> new long[1]);
        }

        ChunkContext context(T values) {
            long[] numbers = neighbour.apply(values);
            LongValues other = LongValues.read(
                    MemorySegment.ofArray(PackedLongs.encode(numbers)),
                    numbers.length,
                    ChunkContext.alone(new Cache(0)));
            return new ChunkContext(new Cache(200_000), (_, _) -> other);
        }

        @Override
        public String toString() {
            return name;
        }
    }

    private final Random random = new Random(3);
    private final long[] scratch = random.longs(LongValues.SCRATCH_LONGS).toArray();

    static List<Codec<long[]>> longCodecs() {
        return List.of(
                new Codec<>("constant", ConstantLongs::encode),
                new Codec<>("frame of reference", PackedLongs::encode),
                new Codec<>("bit string", BitString::encode),
                new Codec<>("patched", values -> PatchedLongs.encode(values, Aim.SIZE)),
                new Codec<>("line", values -> LineLongs.encode(values, Cascade.direct())),
                new Codec<>("common divisor", values -> DividedLongs.encode(values, Cascade.direct())),
                new Codec<>("ALP", values -> AlpLongs.encode(values, Cascade.direct())),
                new Codec<>("run ends", values -> RunLongs.encode(values, Cascade.direct())),
                new Codec<>("dictionary", byDistinct(distinct -> LongDictionary.encode(distinct, Cascade.direct()))),
                new Codec<>(
                        "shared codes",
                        byDistinct(distinct ->
                                LookupLongs.encodeOwner(distinct.values(), distinct.wideCodes(), Cascade.direct()))),
                new Codec<>(
                        "look-up",
                        byDistinct(distinct -> LookupLongs.encodeFollower(
                                distinct.values(), distinct.codes().length, 0, Cascade.direct())),
                        values -> Distinct.of(values).wideCodes()),
                new Codec<>(
                        "difference",
                        values -> DifferenceLongs.encode(values, new BitSet(), 0, near(values), Cascade.direct()),
                        EncodingContractTest::near),
                new Codec<>(
                        "best for speed", values -> Cascade.of(Aim.SPEED, true).encode(values)),
                new Codec<>(
                        "best for size", values -> Cascade.of(Aim.SIZE, true).encode(values)));
    }

    private static Function<long[], byte[]> byDistinct(Function<Distinct, byte[]> encoder) {
        return values -> Optional.ofNullable(Distinct.of(values)).map(encoder).orElse(null);
    }

    private static long[] near(long[] values) {
        return longs(values.length, row -> values[row] + row % 7 - 3);
    }

    static List<Codec<ByteStrings>> stringCodecs() {
        return List.of(
                new Codec<>("plain", values -> PlainStrings.encode(values, new BitSet())),
                new Codec<>("dictionary", EncodingContractTest::dictionary),
                new Codec<>("FSST", EncodingContractTest::fsst),
                new Codec<>(
                        "front coding",
                        values -> frontCoded(values, blocks -> PlainStrings.encode(blocks, new BitSet()))),
                new Codec<>("front coding and FSST", values -> frontCoded(values, EncodingContractTest::fsst)),
                new Codec<>("light frames", values -> ZstdStrings.encode(values, ZstdStrings.Effort.LIGHT)),
                new Codec<>("dense frames", values -> ZstdStrings.encode(values, ZstdStrings.Effort.DENSE)),
                new Codec<>(
                        "best for speed",
                        values -> Draft.ofStrings(values, new BitSet(), false, Aim.SPEED)
                                .bytes()),
                new Codec<>(
                        "best for size",
                        values -> Draft.ofStrings(values, new BitSet(), false, Aim.SIZE)
                                .bytes()));
    }

    private static byte[] dictionary(ByteStrings values) {
        DistinctStrings distinct = DistinctStrings.of(values, new BitSet());
        return distinct == null
                ? null
                : new ByteWriter()
                        .raw(StringDictionary.encodeEntries(
                                distinct.entries(), 1, new StringEncodings(Aim.SIZE, false)))
                        .raw(Cascade.direct().encode(distinct.places().wideCodes()))
                        .toArray();
    }

    private static byte[] fsst(ByteStrings values) {
        FsstStrings.Trial trial = FsstStrings.tryOn(values);
        return trial == null ? null : FsstStrings.encode(values, new BitSet(), trial.symbols());
    }

    private static byte[] frontCoded(ByteStrings values, Function<ByteStrings, byte[]> encoder) {
        return Optional.ofNullable(FrontCodedStrings.blocks(values, new BitSet(), Double.MAX_VALUE))
                .map(encoder)
                .map(FrontCodedStrings::wrap)
                .orElse(null);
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
            samples.add(longs(length, row -> row % 50 == 7 ? EXTREMES[row % 3] : random.nextInt(100)));
            samples.add(
                    longs(length, row -> EXTREMES[length % 2] + (row % 50 == 7 ? 0x100000L : random.nextInt(-9, 9))));
            samples.add(longs(length, row -> Long.MAX_VALUE - 1000L * row - random.nextInt(3)));
            samples.add(longs(length, _ -> random.nextBoolean() ? Long.MIN_VALUE : 0));
            samples.add(longs(
                    length,
                    row -> Values.sortable(
                            row % 9 == 1 ? ODD[row / 9 % ODD.length] : random.nextInt(-9999, 9999) / 100.0)));
            samples.add(longs(length, _ -> Values.sortable((float) (random.nextInt(-9999, 9999) / 10.0))));
        }
        for (int width = 1; width <= 64; width++) {
            int shift = 64 - width;
            samples.add(longs(1100, _ -> random.nextLong() >> shift));
        }
        samples.add(longs(65_536, row -> row / 8));
        // The vectors on which encodings are tried are unlike the last.
        samples.add(longs(12_000, row -> row < 11_900 ? row % 100 * 1000L : random.nextLong()));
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
                _ -> Long.toString(random.nextLong(), 36).repeat(random.nextInt(3)) + (char) random.nextInt(0x800),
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

    private void assertFinds(int start, int end, IntUnaryOperator order, LongUnaryOperator find) {
        int from = random.nextBoolean() ? start : random.nextInt(start, end);
        int to = random.nextBoolean() ? end : random.nextInt(from, end) + 1;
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
            LongValues read = LongValues.read(place(bytes), values.length, codec.context(values));
            assertArrayEquals(values, longs(values.length, read::get));
            for (int vector = 0; vector < Vectors.count(values.length); vector++) {
                int size = Vectors.size(vector, values.length);
                long[] out = new long[Math.ceilDiv(size, 16) * 16];
                read.decode(vector, out, scratch);
                int from = Vectors.firstRow(vector);
                assertArrayEquals(Arrays.copyOfRange(values, from, from + size), Arrays.copyOf(out, size));
            }
            // A later key column ascends only in stretches.
            for (int i = 0; i < 10; i++) {
                int from = i % 2 == 0 ? 0 : random.nextInt(values.length);
                int to = IntStream.range(from + 1, values.length)
                        .filter(row -> values[row - 1] > values[row])
                        .findFirst()
                        .orElse(values.length);
                long wanted = values[random.nextInt(from, to)] + random.nextInt(-1, 2);
                assertFinds(from, to, row -> Long.compare(values[row], wanted), span -> read.find(wanted, span, false));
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
            StringReader reader = StringValues.read(
                            place(bytes), values.size(), ChunkContext.alone(new Cache(20_000)), PageCheck.NONE)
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
            for (int vector = 0; vector < Vectors.count(values.size()); vector++) {
                assertSelects(values, vector, reader);
            }
            boolean sorted = IntStream.range(1, values.size())
                    .allMatch(row -> Keys.compare(values.get(row - 1), values.get(row)) <= 0);
            for (int i = 0; sorted && i < 20; i++) {
                byte[] wanted = Entries.keyNear(values, random);
                assertFinds(
                        0,
                        values.size(),
                        row -> Arrays.compareUnsigned(values.get(row), wanted),
                        span -> reader.find(wanted, 0, wanted.length, span, false));
            }
        }
        assertTrue(encoded > 10);
    }

    private void assertSelects(List<byte[]> values, int vector, StringReader reader) {
        int period = new int[] {1, 2, 100}[random.nextInt(3)];
        BitSet slots = new BitSet();
        IntStream.range(0, Vectors.size(vector, values.size()))
                .filter(_ -> random.nextInt(period) == 0)
                .forEach(slots::set);
        ByteStrings expected = strings(slots.stream()
                .mapToObj(slot -> values.get(Vectors.firstRow(vector) + slot))
                .toList());
        ByteStrings out = new ByteStrings();
        reader.appendSelected(vector, Arrays.copyOf(slots.toLongArray(), Vectors.WORDS), out);
        assertEquals(expected.count(), out.count());
        for (int i = 0; i < out.count(); i++) {
            assertTrue(Arrays.equals(
                    expected.array(),
                    expected.offset(i),
                    expected.offset(i + 1),
                    out.array(),
                    out.offset(i),
                    out.offset(i + 1)));
        }
    }

    @ParameterizedTest
    @MethodSource("longCodecs")
    void malformedLongsGiveAValueOrAnExceptionInBoundedMemory(Codec<long[]> codec) {
        List<long[]> samples =
                longSamples().stream().filter(values -> values.length <= 1025).toList();
        assertSurvivesDamage(codec, samples, 1 << 20, (bytes, values) -> {
            LongValues read = LongValues.read(bytes, values.length, codec.context(values));
            IntStream.of(0, values.length / 2, values.length - 1).forEach(read::get);
            read.find(values[0], Span.of(0, values.length), false);
            for (int vector = 0; vector < Vectors.count(values.length); vector++) {
                read.decode(vector, new long[Vectors.ROWS], scratch);
            }
        });
    }

    @ParameterizedTest
    @MethodSource("stringCodecs")
    void malformedStringsGiveAValueOrAnExceptionInBoundedMemory(Codec<ByteStrings> codec) {
        List<ByteStrings> samples = stringSamples().stream()
                .filter(values -> values.size() == 17 || values.size() == 1025)
                .map(values -> strings(values))
                .toList();
        // A frame, and a buffer that doubles as it grows.
        assertSurvivesDamage(codec, samples, 4L * StringValues.MAX_BYTES, (bytes, values) -> {
            StringReader reader = StringValues.read(bytes, values.count(), codec.context(values), PageCheck.NONE)
                    .reader();
            reader.find(new byte[] {'k'}, 0, 1, Span.of(0, values.count()), false);
            reader.append(values.count() - 1, new ByteStrings());
            reader.appendSelected(0, new long[] {values.count() < Long.SIZE ? 0xFF : -1L}, new ByteStrings());
        });
    }

    /** Any runtime exception is reported as damage. An error, such as running out of memory or of stack, is not. */
    private <T> void assertSurvivesDamage(
            Codec<T> codec, List<T> samples, long maxBytes, BiConsumer<MemorySegment, T> reading) {
        ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        int refused = 0;
        for (T values : samples) {
            byte[] intact = codec.encoder().apply(values);
            for (int trial = 0; intact != null && trial < 16; trial++) {
                byte[] bytes = Arrays.copyOf(intact, trial == 0 ? random.nextInt(1, intact.length) : intact.length);
                // Most of what steers a reader lies near the start.
                bytes[random.nextInt(Math.min(bytes.length, 16 << (trial / 2)))] ^= (byte) random.nextInt(1, 256);
                long before = thread.getCurrentThreadAllocatedBytes();
                try {
                    reading.accept(MemorySegment.ofArray(bytes), values);
                } catch (RuntimeException damage) {
                    refused++;
                }
                assertTrue(thread.getCurrentThreadAllocatedBytes() - before < maxBytes);
            }
            if (intact != null) {
                reading.accept(MemorySegment.ofArray(intact), values);
            }
        }
        assertTrue(refused > 0);
    }
}
