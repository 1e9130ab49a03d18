package dev.basalt.core.io;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.core.testing.SimulatedDirectory;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.UnsupportedFormatException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileFrameTest {
    private static final String NAME = FileKind.SSTABLE.fileName(1);
    private static final ByteWriter BODY = new ByteWriter().text("the body");

    private final SimulatedDirectory directory = new SimulatedDirectory();

    private byte[] write(ByteWriter body) {
        try (FileOutput out = new FileOutput(directory, NAME, FileKind.SSTABLE)) {
            out.write(body);
            assertEquals(FileKind.HEADER_BYTES + body.length(), out.position());
            out.finish(new ByteWriter().text("the footer"));
        }
        return directory.contents(NAME);
    }

    private MappedFile open() {
        return MappedFile.open(directory, NAME, FileKind.SSTABLE);
    }

    private void assertDamaged(byte[] bytes) {
        directory.put(NAME, bytes);
        CorruptionException damage = assertThrows(CorruptionException.class, () -> {
            try (MappedFile file = open()) {
                file.check(FileKind.HEADER_BYTES, BODY.length(), BODY.checksum(), "the body");
            }
        });
        assertEquals(directory.path().resolve(NAME), damage.file());
        assertEquals(0, directory.openCount());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, (256 << 10) - 23, (256 << 10) - 19, (256 << 10) - 8, 700_000})
    void bodyAndFooterComeBackWhereverTheBufferIsFlushed(int bodyBytes) {
        byte[] body = new byte[bodyBytes];
        new Random(1).nextBytes(body);
        write(new ByteWriter().raw(body));
        try (MappedFile file = open()) {
            assertEquals(FileKind.HEADER_BYTES + bodyBytes, file.footerOffset());
            assertArrayEquals(body, file.copy(FileKind.HEADER_BYTES, bodyBytes));
            assertEquals("the footer", file.readFooter(ByteReader::text));
        }
    }

    @Test
    void everyFlippedBitIsDamage() {
        byte[] whole = write(BODY);
        for (int bit = 0; bit < Byte.SIZE * whole.length; bit++) {
            byte[] bytes = whole.clone();
            bytes[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
            assertDamaged(bytes);
        }
    }

    @Test
    void everyOtherLengthIsDamage() {
        byte[] whole = write(BODY);
        IntStream.range(0, whole.length + 20)
                .filter(length -> length != whole.length)
                .forEach(length -> assertDamaged(Arrays.copyOf(whole, length)));
    }

    @Test
    void anotherVersionIsToldFromAnotherKindOfFile() {
        write(BODY);
        assertThrows(CorruptionException.class, () -> MappedFile.open(directory, NAME, FileKind.STRIPES));
        ByteWriter newer = new ByteWriter()
                .raw(FileKind.SSTABLE.header(), 0, 4)
                .fixedInt(FileKind.VERSION + 1)
                .fixedInt(0);
        directory.put(NAME, newer.fixedInt(newer.checksum()).toArray());
        assertThrows(UnsupportedFormatException.class, this::open);
    }

    @Test
    void boundsAndFootersThatMakeNoSenseAreDamage() {
        write(BODY);
        try (MappedFile file = open()) {
            for (long offset : new long[] {-1, 0, file.footerOffset() + 1, Long.MAX_VALUE}) {
                assertThrows(CorruptionException.class, () -> file.check(offset, 0, 0, "a block"));
            }
            assertThrows(CorruptionException.class, () -> file.check(FileKind.HEADER_BYTES, -1, 0, "a block"));
            assertThrows(CorruptionException.class, () -> file.readFooter(in -> in.text() + in.text()));
        }
    }

    @Test
    void useAfterCloseIsNotCalledDamage() {
        write(BODY);
        MappedFile file = open();
        file.close();
        assertThrows(IllegalStateException.class, () -> file.readFooter(ByteReader::text));
    }

    @Test
    void anUnfinishedFileIsDeleted() {
        try (FileOutput out = new FileOutput(directory, NAME, FileKind.SSTABLE)) {
            out.write(BODY);
        }
        assertEquals(List.of(), directory.list());
        assertEquals(0, directory.openCount());
    }

    @Test
    void onlyOurOwnFileNamesHaveNumbers() {
        assertEquals("000001.sst", NAME);
        assertEquals(12_345_678_901L, FileKind.SSTABLE.numberOf("12345678901.sst"));
        for (String name : List.of(
                "",
                ".sst",
                "1.sst",
                "0000001.sst",
                "000001.wal",
                "-00001.sst",
                "000001.sst~",
                "9".repeat(19) + ".sst")) {
            assertEquals(-1, FileKind.SSTABLE.numberOf(name), name);
        }
    }
}
