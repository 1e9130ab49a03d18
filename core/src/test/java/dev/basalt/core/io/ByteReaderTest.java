package dev.basalt.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.model.KeyRange;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ByteReaderTest {
    @Test
    void numbersOfEveryWidthComeBack() {
        long[] numbers = IntStream.range(0, 64)
                .boxed()
                .flatMapToLong(bit -> LongStream.of((1L << bit) - 1, 1L << bit, -(1L << bit), ~(1L << bit)))
                .toArray();
        ByteWriter out = new ByteWriter(0);
        for (long number : numbers) {
            out.unsigned(number)
                    .signed(number)
                    .fixedLong(number)
                    .fixedInt((int) number)
                    .fixedByte((int) number);
        }
        ByteReader in = new ByteReader(out.toArray());
        for (long number : numbers) {
            assertEquals(number, in.unsigned());
            assertEquals(number, in.signed());
            assertEquals(number, in.fixedLong());
            assertEquals((int) number, in.fixedInt());
            assertEquals(number & 0xFF, in.fixedByte());
        }
        assertEquals(0, in.remaining());
    }

    @Test
    void theFormatIsLittleEndianAndLeb128() {
        ByteWriter out =
                new ByteWriter().fixedInt(0x0A0B).unsigned(300).signed(-2).text("é");
        assertEquals("0b0a0000" + "ac02" + "03" + "02c3a9", HexFormat.of().formatHex(out.toArray()));
        assertEquals(
                0xE3069283, new ByteWriter().raw("123456789".getBytes(UTF_8)).checksum());
    }

    @Test
    void aMessageReadsWholeButNotCutShortAnywhere() {
        List<KeyRange> ranges =
                List.of(KeyRange.all(), KeyRange.before(new byte[0]), KeyRange.prefix(new byte[] {1, 2}));
        ByteWriter out = new ByteWriter().fixedByte(99).text("a😀").unsigned(ranges.size());
        ranges.forEach(out::range);
        byte[] bytes = out.signed(-70_000).fixedLong(7).toArray();
        Function<ByteReader, List<Object>> parser =
                in -> List.of(in.text(), in.list(ByteReader::range), in.signed(), in.fixedLong());
        assertEquals(List.of("a😀", ranges, -70_000L, 7L), parser.apply(new ByteReader(bytes, 1, bytes.length - 1)));
        for (int length = 0; length < bytes.length - 1; length++) {
            ByteReader cut = new ByteReader(bytes, 1, length);
            assertThrows(IndexOutOfBoundsException.class, () -> parser.apply(cut));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1L << 31, (1L << 32) + 1, -1, Long.MIN_VALUE})
    void anImpossibleCountIsRefusedBeforeAnythingIsAllocated(long count) {
        byte[] bytes = new ByteWriter().unsigned(count).fixedLong(0).toArray();
        assertThrows(IndexOutOfBoundsException.class, new ByteReader(bytes)::sized);
        assertThrows(IndexOutOfBoundsException.class, new ByteReader(bytes)::unsignedInt);
    }
}
