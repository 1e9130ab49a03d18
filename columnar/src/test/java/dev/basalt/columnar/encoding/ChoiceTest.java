package dev.basalt.columnar.encoding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.row.Values;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Values of each shape get the encoding that suits them, and take the room that they should. */
class ChoiceTest {
    private static final int ROWS = 16_384;
    private static final String[] WORDS = {"north", "south", "field", "county", "lake", "regional", "municipal", "city"
    };

    private final Random random = new Random(3);

    private static Draft longs(boolean floating, IntToLongFunction shape) {
        return Draft.ofLongs(
                IntStream.range(0, ROWS).mapToLong(shape).toArray(), new BitSet(), floating, false, Aim.SPEED);
    }

    private static Draft strings(boolean isKey, Stream<String> texts) {
        ByteStrings values = new ByteStrings();
        texts.map(text -> text.getBytes(UTF_8)).forEach(bytes -> values.add(bytes, 0, bytes.length));
        return Draft.ofStrings(values, new BitSet(), isKey, Aim.SPEED);
    }

    private static Stream<String> texts(IntFunction<String> shape) {
        return IntStream.range(0, ROWS).mapToObj(shape);
    }

    private String word() {
        return WORDS[random.nextInt(WORDS.length)];
    }

    private static void assertTakes(Encoding expected, double maxBitsPerRow, Draft draft) {
        assertEquals(expected, draft.encoding());
        double bits = 8.0 * draft.bytes().length / ROWS;
        assertTrue(bits < maxBitsPerRow, expected + " took " + bits + " bits a row");
    }

    @Test
    void wholeNumbers() {
        assertTakes(Encoding.CONSTANT, 0.01, longs(false, _ -> 5));
        assertTakes(Encoding.FRAME_OF_REFERENCE, 7.2, longs(false, _ -> random.nextInt(100)));
        assertTakes(
                Encoding.PATCHED, 6, longs(false, row -> row % 100 == 0 ? random.nextLong() : random.nextInt(-8, 8)));
        assertTakes(Encoding.LINE, 0.2, longs(false, row -> 7L * row));
        assertTakes(Encoding.LINE, 5.5, longs(false, row -> 1000L * row + random.nextInt(10)));
        assertTakes(Encoding.COMMON_DIVISOR, 12.2, longs(false, _ -> 17 + 60_000L * random.nextInt(4000)));
        assertTakes(Encoding.RUN_ENDS, 0.5, longs(false, row -> row / 100 * 1000L));
        assertTakes(Encoding.DICTIONARY, 7.6, longs(false, _ -> Distinct.mix(random.nextInt(100))));
    }

    @Test
    void floatingPointNumbers() {
        assertTakes(Encoding.ALP, 20.2, longs(true, _ -> Values.sortable(random.nextInt(1_000_000) / 100.0)));
        assertTakes(Encoding.ALP, 20.2, longs(true, _ -> Values.sortable((float) (random.nextInt(1_000_000) / 100.0))));
        assertTakes(
                Encoding.ALP,
                21.2,
                longs(true, row -> Values.sortable(row % 100 == 1 ? Double.NaN : random.nextInt(1_000_000) / 1e3)));
    }

    @Test
    void text() {
        assertTakes(Encoding.DICTIONARY, 3.3, strings(false, texts(_ -> word())));
        assertTakes(Encoding.FSST, 80, strings(false, texts(row -> word() + " " + word() + " " + row)));
        assertTakes(
                Encoding.PLAIN,
                113,
                strings(true, texts(_ -> Long.toString(random.nextLong(), 36)).sorted()));
        assertTakes(
                Encoding.FRONT_CODING,
                72,
                strings(
                        true,
                        texts(row -> "/" + word() + "/" + word() + "/" + word() + "/" + row)
                                .sorted()));
    }

    @Test
    void aSharedPrefixAndEqualLengthsCostNothingPerRow() {
        Stream<String> keys = texts("tenant/0042/user/000%03d"::formatted).limit(1000);
        assertTrue(strings(true, keys).bytes().length < 3 * 1000 + 64);
    }

    @Test
    void nullsDoNotWidenAVector() {
        long[] values = IntStream.range(0, 2048)
                .mapToLong(row -> row % 1024 < 3 ? 0 : (row / 1024 + 1L) * 1_000_000 + row % 2)
                .toArray();
        BitSet nulls = new BitSet();
        IntStream.range(0, 2048).filter(row -> values[row] == 0).forEach(nulls::set);
        assertEquals(
                1 + 2 * (12 + 128),
                Draft.ofLongs(values, nulls, false, false, Aim.SPEED).bytes().length);
    }

    @Test
    void columnsThatGoTogetherShareCodes() {
        int[] routes = random.ints(ROWS, 0, 500).toArray();
        Draft[] columns = {
            longs(false, row -> Distinct.mix(routes[row] / 3) & 0xFFFF),
            strings(false, texts(row -> "airport " + routes[row] % 97)),
            longs(false, _ -> random.nextInt(50)),
            null
        };
        Draft.relate(columns);
        assertTakes(Encoding.SHARED_CODES, 9.7, columns[0]);
        assertTakes(Encoding.LOOKUP, 0.6, columns[1]);
        assertTakes(Encoding.FRAME_OF_REFERENCE, 6.2, columns[2]);
    }

    @Test
    void differencesDoNotChain() {
        long[] starts = random.longs(ROWS).toArray();
        Draft[] columns = new Draft[3];
        Arrays.setAll(columns, _ -> longs(false, row -> starts[row] + random.nextInt(16)));
        Draft.relate(columns);
        assertTakes(
                Encoding.FRAME_OF_REFERENCE,
                64.2,
                Stream.of(columns)
                        .max(Comparator.comparingInt(draft -> draft.bytes().length))
                        .orElseThrow());
        assertEquals(
                2,
                Stream.of(columns)
                        .filter(draft -> draft.encoding() == Encoding.DIFFERENCE)
                        .count());
    }
}
