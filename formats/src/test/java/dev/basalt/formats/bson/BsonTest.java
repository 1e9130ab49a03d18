package dev.basalt.formats.bson;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.formats.binary.Damage;
import dev.basalt.formats.binary.Plain;
import dev.basalt.formats.binary.Sample;
import dev.basalt.formats.spi.Field;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.bson.BsonBinaryReader;
import org.bson.BsonDocument;
import org.bson.BsonValue;
import org.bson.ByteBuf;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.bson.codecs.DecoderContext;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** BSON in both directions, with the driver's own documents as the witness. */
class BsonTest {
    @TempDir
    Path directory;

    private static Sample read(Path path) {
        return Sample.read(BsonInput::open, path);
    }

    private static List<BsonDocument> documents(Path path) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path));
        List<BsonDocument> documents = new ArrayList<>();
        while (bytes.hasRemaining()) {
            documents.add(new BsonDocumentCodec()
                    .decode(
                            new BsonBinaryReader(bytes),
                            DecoderContext.builder().build()));
        }
        return documents;
    }

    private static void assertHolds(List<BsonDocument> documents, Sample read) {
        assertEquals(
                documents.stream()
                        .flatMap(document -> document.keySet().stream())
                        .distinct()
                        .toList(),
                read.fields().stream().map(Field::name).toList());
        Plain.assertSameRows(
                documents.stream()
                        .map(document -> read.fields().stream()
                                .map(field -> plain(document.get(field.name()), field.type()))
                                .toList())
                        .toList(),
                read.plain());
    }

    private static Object plain(BsonValue value, ColumnType type) {
        if (value == null || value.isNull()) {
            return null;
        }
        Object extended = ((Map<?, ?>) Plain.json(new BsonDocument("v", value).toJson())).get("v");
        return type.equals(ColumnType.JSON)
                ? extended
                : Plain.of(
                        switch (value.getBsonType()) {
                            case OBJECT_ID -> value.asObjectId().getValue().toHexString();
                            case DATE_TIME ->
                                Instant.ofEpochMilli(value.asDateTime().getValue());
                            case DECIMAL128 -> value.asDecimal128().getValue().bigDecimalValue();
                            case DOUBLE -> value.asDouble().getValue();
                            case BINARY ->
                                type.equals(ColumnType.TEXT)
                                        ? value.asBinary().asUuid()
                                        : value.asBinary().getData();
                            default -> extended;
                        });
    }

    @TestFactory
    Stream<DynamicTest> publicFiles() throws IOException {
        return Sample.rowCounts("bson").entrySet().stream()
                .map(file -> DynamicTest.dynamicTest(file.getKey().toString(), () -> {
                    if (file.getKey().endsWith("deep_nested.bson")) {
                        assertRefused(
                                file.getKey(),
                                "column sub: 257 levels of nesting in a JSON value is over the limit of 256");
                        return;
                    }
                    Sample read = read(file.getKey());
                    assertEquals(file.getValue(), read.rows().size());
                    assertHolds(documents(file.getKey()), read);
                    Damage.assertMetPlainly(
                            BsonInput::open,
                            file.getKey(),
                            directory.resolve("damaged"),
                            Integer.getInteger("rounds", 20));
                }));
    }

    @Test
    void theSampleMatchesItsJson() throws IOException {
        Path folder = Sample.publicFiles().resolve("bson");
        assertHolds(
                Files.readAllLines(folder.resolve("sample.json")).stream()
                        .map(BsonDocument::parse)
                        .toList(),
                read(folder.resolve("sample.bson")));
    }

    private Path madeByDriver(String... documents) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (String document : documents) {
            ByteBuf buffer = RawBsonDocument.parse(document).getByteBuffer();
            out.write(buffer.array(), buffer.position(), buffer.remaining());
        }
        return Files.write(directory.resolve("theirs"), out.toByteArray());
    }

    private void assertColumn(ColumnType type, List<?> expected, String... values) throws IOException {
        Sample read = read(madeByDriver(
                Arrays.stream(values).map(value -> "{v: " + value + "}").toArray(String[]::new)));
        assertEquals(List.of(type), read.types());
        assertEquals(expected, read.values(0));
    }

    @Test
    void aColumnTakesTheTypeThatHoldsAllItsValues() throws IOException {
        assertColumn(ColumnType.LONG, List.of(1L, 9007199254740993L), "1", "9007199254740993");
        assertColumn(ColumnType.DOUBLE, List.of(1.0, 5e9, 0.5), "1", "5000000000", "0.5");
        assertColumn(ColumnType.JSON, List.of("9007199254740993", "0.5"), "9007199254740993", "0.5");
        assertColumn(ColumnType.DECIMAL, List.of(BigDecimal.ONE, new BigDecimal("0.10")), "1", "NumberDecimal('0.10')");
        assertColumn(ColumnType.JSON, Arrays.asList("1", "\"1\"", null), "1", "'1'", "null");
        assertColumn(ColumnType.JSON, List.of("{\"$numberDecimal\": \"NaN\"}"), "NumberDecimal('NaN')");
        assertColumn(
                ColumnType.JSON,
                List.of("{\"$date\": {\"$numberLong\": \"9223372036854775807\"}}"),
                "{$date: {$numberLong: '9223372036854775807'}}");
        assertColumn(ColumnType.INSTANT, List.of(Instant.ofEpochMilli(-250)), "{$date: {$numberLong: '-250'}}");
        assertColumn(ColumnType.TEXT, List.of("546651e74bf6e4cb017c5312"), "ObjectId('546651e74bf6e4cb017c5312')");
        assertColumn(
                ColumnType.TEXT,
                List.of("ffe1d2c3-0000-4000-8000-000000000001"),
                "UUID('ffe1d2c3-0000-4000-8000-000000000001')");
    }

    @Test
    void fieldsMayBeAbsentOrInAnyOrder() throws IOException {
        assertEquals(
                List.of(Arrays.asList(1, null), List.of(3, 2), Arrays.asList(null, null)),
                read(madeByDriver("{a: 1}", "{b: 2, a: 3}", "{}")).rows());
    }

    @Test
    void aRepeatedFieldAndBrokenTextAreRefused() throws IOException {
        Path path = madeByDriver("{a: 1}", "{a: 1, b: 2}");
        replace(path, 'b', 'a');
        assertRefused(path, "document 2: it has two fields named a");
        replace(madeByDriver("{a: 'x'}"), 'x', 0xE9);
        assertRefused(path, "document 1, column a: a value that is marked as text is not UTF-8");
        replace(madeByDriver("{a: {x: 1}}"), 'x', 0xE9);
        assertRefused(path, "document 1, column a: a value that is marked as text is not UTF-8");
    }

    private static void replace(Path path, int from, int to) throws IOException {
        byte[] bytes = Files.readAllBytes(path);
        bytes[com.google.common.primitives.Bytes.indexOf(bytes, (byte) from)] = (byte) to;
        Files.write(path, bytes);
    }

    private static void assertRefused(Path path, String words) {
        String message = assertThrows(FormatException.class, () -> read(path)).getMessage();
        assertTrue(message.contains(words), message);
    }

    @Test
    void bsonsOwnTypesAreWrittenWhereTheyAreExact() throws IOException {
        Sample sample = new Sample(
                List.of(
                        new Field("j", ColumnType.JSON),
                        new Field("t", ColumnType.INSTANT),
                        new Field("d", ColumnType.DATE)),
                List.of(
                        List.of("{\"a\":[1,0.0001,5000000000,\"é\"]}", Instant.ofEpochMilli(-1), LocalDate.EPOCH),
                        Arrays.asList("[1.10]", Instant.EPOCH.plusNanos(1000), null)));
        assertEquals(
                List.of(
                        BsonDocument.parse(
                                "{j: {a: [1, 0.0001, 5000000000, 'é']}, t: {$date: -1}, d: {_basalt_date: {$date: 0}}}"),
                        BsonDocument.parse(
                                "{j: {_basalt_json: '[1.10]'}, t: {_basalt_instant: '1970-01-01T00:00:00.000001Z'}, d: null}")),
                documents(sample.write(BsonOutput::open, directory.resolve("ours"))));
    }
}
