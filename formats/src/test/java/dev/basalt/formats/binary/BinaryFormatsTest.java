package dev.basalt.formats.binary;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.arrow.ArrowInput;
import dev.basalt.formats.arrow.ArrowOutput;
import dev.basalt.formats.avro.AvroInput;
import dev.basalt.formats.avro.AvroOutput;
import dev.basalt.formats.bson.BsonInput;
import dev.basalt.formats.bson.BsonOutput;
import dev.basalt.formats.parquet.ParquetInput;
import dev.basalt.formats.parquet.ParquetOutput;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What holds for every binary format. */
class BinaryFormatsTest {
    @TempDir
    Path directory;

    enum Format {
        PARQUET,
        ARROW,
        ARROWS,
        AVRO,
        BSON;

        RowOutput writer(OutputStream out, List<Field> fields) throws IOException {
            return switch (this) {
                case PARQUET -> ParquetOutput.open(out, fields);
                case ARROW -> ArrowOutput.file(out, fields);
                case ARROWS -> ArrowOutput.stream(out, fields);
                case AVRO -> AvroOutput.open(out, fields);
                case BSON -> BsonOutput.open(out, fields);
            };
        }

        RowInput reader(InputFile file) {
            return switch (this) {
                case PARQUET -> ParquetInput.open(file);
                case ARROW, ARROWS -> ArrowInput.open(file);
                case AVRO -> AvroInput.open(file);
                case BSON -> BsonInput.open(file);
            };
        }
    }

    private Path write(Format format, Sample sample) throws IOException {
        return sample.write(format::writer, directory.resolve("file"));
    }

    private static void assertSameValues(Sample expected, Sample actual) {
        assertEquals(expected.rows().size(), actual.rows().size());
        for (int row = 0; row < expected.rows().size(); row++) {
            assertArrayEquals(
                    expected.rows().get(row).stream()
                            .map(BinaryFormatsTest::widened)
                            .toArray(),
                    actual.rows().get(row).stream()
                            .map(BinaryFormatsTest::widened)
                            .toArray(),
                    "row " + row);
        }
    }

    private static Object widened(Object value) {
        return value instanceof Float number ? (Object) number.doubleValue() : value;
    }

    @ParameterizedTest
    @EnumSource
    void everyTypeComesBackUnderAnotherZone(Format format) throws IOException {
        TimeZone before = TimeZone.getDefault();
        try {
            // The smaller is written with dictionaries, and the larger without.
            for (int rows : new int[] {1500, 4100}) {
                Sample sample = Sample.everyType(rows);
                TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
                Path path = write(format, sample);
                TimeZone.setDefault(TimeZone.getTimeZone("Asia/Kathmandu"));
                Sample read = Sample.read(format::reader, path);
                assertSameValues(sample, read);
                assertEquals(
                        sample.fields().stream()
                                .map(field -> format == Format.BSON ? asBsonHasIt(field) : field)
                                .toList(),
                        read.fields());
            }
        } finally {
            TimeZone.setDefault(before);
        }
    }

    private static Field asBsonHasIt(Field field) {
        ColumnType type = field.type();
        return new Field(
                field.name(), type.isFloating() ? ColumnType.DOUBLE : type.precision() > 0 ? ColumnType.DECIMAL : type);
    }

    @ParameterizedTest
    @EnumSource(names = "BSON", mode = EnumSource.Mode.EXCLUDE)
    void aTableOfNoRowsOrOnlyNullsKeepsItsColumns(Format format) throws IOException {
        for (Sample sample : List.of(Sample.everyType(0), Sample.column(ColumnType.TEXT, null, null))) {
            assertEquals(sample, Sample.read(format::reader, write(format, sample)));
        }
    }

    @ParameterizedTest
    @EnumSource
    void repeatedNamesKeepTheirValues(Format format) throws IOException {
        Sample sample = new Sample(
                Stream.of("n", "n", "n_2", "1 ü", "1_ü")
                        .map(name -> new Field(name, ColumnType.INT))
                        .toList(),
                List.of(List.of(1, 2, 3, 4, 5)));
        Sample read = Sample.read(format::reader, write(format, sample));
        assertEquals(
                List.of("n", "n_3", "n_2", "1 ü", "1_ü"),
                read.fields().stream().map(Field::name).toList());
        assertEquals(sample.rows(), read.rows());
    }

    @ParameterizedTest
    @EnumSource
    void codedBatchesAreWrittenAcrossManyBlocks(Format format) throws IOException {
        List<Field> fields = List.of(
                new Field("n", ColumnType.LONG), new Field("i", ColumnType.INT), new Field("word", ColumnType.TEXT));
        ColumnBatch batch = ColumnBatch.of(fields.stream().map(Field::type).toList());
        Path path = directory.resolve("file");
        try (OutputStream out = Files.newOutputStream(path);
                RowOutput output = format.writer(out, fields)) {
            for (int part = 0; part < 3; part++) {
                ByteStrings words = new ByteStrings();
                for (int i = 0; i < 10; i++) {
                    SourceType.add(part + "-" + i, words);
                }
                batch.column(2).useDictionary(words);
                for (int n = part * 50_000; n < (part + 1) * 50_000; n++) {
                    batch.column(0).longs()[n % 1000] = 3L * n;
                    batch.column(1).longs()[n % 1000] = n - 70_000L;
                    batch.column(2).longs()[n % 1000] = n % 7;
                    if (n % 1000 == 999) {
                        batch.setSize(1000);
                        output.write(batch);
                    }
                }
            }
            output.finish();
        }
        Plain.assertSameRows(
                IntStream.range(0, 150_000)
                        .mapToObj(n -> List.of(3L * n, n - 70_000, n / 50_000 + "-" + n % 7))
                        .toList(),
                Sample.read(format::reader, path).rows());
    }

    @ParameterizedTest
    @EnumSource
    void anotherFormatIsRefusedPlainly(Format format) throws IOException {
        for (Format other : Format.values()) {
            if (!other.name().startsWith(format.name().substring(0, 2))) {
                assertRefused(format, write(other, Sample.everyType(3)), "it is not in the ");
            }
        }
        assertRefused(format, Files.writeString(directory.resolve("file"), "name,age\nAda,36\n"), "it is not in the ");
        assertRefused(format, Files.writeString(directory.resolve("file"), ""), "it is empty");
    }

    private static void assertRefused(Format format, Path path, String words) {
        String message = assertThrows(FormatException.class, () -> Sample.read(format::reader, path))
                .getMessage();
        assertTrue(message.startsWith(path.toString()) && message.contains(words), message);
    }

    @ParameterizedTest
    @EnumSource
    void aFileThatIsCutShortIsRefused(Format format) throws IOException {
        Path path = write(format, Sample.everyType(1));
        byte[] whole = Files.readAllBytes(path);
        for (int length = whole.length - 1; length > 12; length -= 37) {
            Files.write(path, Arrays.copyOf(whole, length));
            assertRefused(format, path, "cut short");
        }
    }

    @ParameterizedTest
    @EnumSource
    void damageIsMetPlainlyAndWithLittleMemory(Format format) throws IOException {
        Path path = write(format, Sample.everyType(40));
        Damage.assertMetPlainly(format::reader, path, directory.resolve("damaged"), Integer.getInteger("rounds", 150));
    }
}
