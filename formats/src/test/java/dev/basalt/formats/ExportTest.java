package dev.basalt.formats;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.model.FileCompression;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.Field;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.scan.ColumnBatch;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExportTest {
    private static final List<Field> FIELDS = List.of(new Field("n", ColumnType.LONG));

    @TempDir
    Path dir;

    /** Some batches of zeros, and then the end, after {@code atEnd} has run. */
    private static Export zeros(int batches, Runnable atEnd) {
        ColumnBatch batch = ColumnBatch.of(List.of(ColumnType.LONG));
        batch.setSize(ColumnBatch.CAPACITY);
        AtomicInteger left = new AtomicInteger(batches);
        return Export.of(FIELDS, () -> {
            if (left.getAndDecrement() > 0) {
                return batch;
            }
            atEnd.run();
            return null;
        });
    }

    private static void fail() {
        throw DataException.divisionByZero();
    }

    @ParameterizedTest
    @MethodSource("dev.basalt.formats.RoundTripTest#extensions")
    void aFailureLeavesNoFileAndSpoilsNone(String extension) throws IOException {
        Path old = Files.writeString(dir.resolve("old." + extension), "precious");
        Tables.assertFails(() -> zeros(3, ExportTest::fail).to(old), "division");
        Tables.assertFails(() -> zeros(3, ExportTest::fail).to(dir.resolve("new." + extension)), "division");
        assertEquals("precious", Files.readString(old));
        assertEquals(List.of("old." + extension), Tables.files(dir));
    }

    @Test
    void cancellingRemovesTheDraftAtOnce() {
        AtomicReference<Export> export = new AtomicReference<>();
        export.set(zeros(1, () -> {
            assertEquals(1, Tables.files(dir).size());
            export.get().cancel();
            assertEquals(List.of(), Tables.files(dir));
        }));
        assertThrows(CancellationException.class, () -> export.get().to(dir.resolve("a.csv")));
        assertEquals(List.of(), Tables.files(dir));
    }

    @Test
    void aReplacedFileKeepsItsLinkAndItsPermissions() throws IOException {
        Path real = Files.createFile(dir.resolve("real"));
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
        Path link = Files.createSymbolicLink(dir.resolve("link.csv"), real);
        zeros(0, () -> {}).to(link);
        assertTrue(Files.isSymbolicLink(link));
        assertEquals("n\n", Files.readString(real));
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(real)));
    }

    @Test
    void gzipOfManyBlocksIsOneFileAndAFailedOneHasNoEnding() throws IOException {
        WriteOptions gzip = WriteOptions.defaults().withFormat(FileFormat.CSV).withCompression(FileCompression.GZIP);
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        zeros(1200, () -> {}).options(gzip).to(whole);
        try (InputStream text = new GZIPInputStream(new ByteArrayInputStream(whole.toByteArray()))) {
            assertEquals("n\n" + "0\n".repeat(1200 * 1024), new String(text.readAllBytes(), StandardCharsets.UTF_8));
        }
        ByteArrayOutputStream broken = new ByteArrayOutputStream();
        Tables.assertFails(() -> zeros(6000, ExportTest::fail).options(gzip).to(broken), "division");
        assertThrows(
                EOFException.class,
                () -> new GZIPInputStream(new ByteArrayInputStream(broken.toByteArray())).readAllBytes());
    }
}
