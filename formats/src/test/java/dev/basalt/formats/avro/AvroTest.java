package dev.basalt.formats.avro;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.formats.binary.Damage;
import dev.basalt.formats.binary.Plain;
import dev.basalt.formats.binary.Sample;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Avro in both directions, with the library's generic reader and its conversions as the witness. */
class AvroTest {
    @TempDir
    Path directory;

    private static Sample read(Path path) {
        return Sample.read(AvroInput::open, path);
    }

    private static List<Object> readByAvro(Path path) throws IOException {
        GenericData data = new GenericData();
        data.setFastReaderEnabled(false);
        Stream.of(
                        new Conversions.DecimalConversion(),
                        new Conversions.UUIDConversion(),
                        new Conversions.DurationConversion(),
                        new TimeConversions.DateConversion(),
                        new TimeConversions.TimeMillisConversion(),
                        new TimeConversions.TimeMicrosConversion(),
                        new TimeConversions.TimestampMillisConversion(),
                        new TimeConversions.TimestampMicrosConversion(),
                        new TimeConversions.TimestampNanosConversion(),
                        new TimeConversions.LocalTimestampMillisConversion(),
                        new TimeConversions.LocalTimestampMicrosConversion(),
                        new TimeConversions.LocalTimestampNanosConversion())
                .forEach(data::addLogicalTypeConversion);
        List<Object> rows = new ArrayList<>();
        try (DataFileStream<Object> in =
                new DataFileStream<>(Files.newInputStream(path), new GenericDatumReader<>(null, null, data))) {
            in.forEach(row -> rows.add(new ArrayList<>(((Map<?, ?>) plain(row)).values())));
        }
        return rows;
    }

    private static Object plain(Object value) {
        Map<String, Object> members = new LinkedHashMap<>();
        return switch (value) {
            case GenericRecord record -> {
                record.getSchema()
                        .getFields()
                        .forEach(field -> members.put(field.name(), plain(record.get(field.pos()))));
                yield members;
            }
            case Map<?, ?> map -> {
                map.forEach((key, member) -> members.put(key.toString(), plain(member)));
                yield members;
            }
            case List<?> list -> list.stream().map(AvroTest::plain).toList();
            case GenericFixed fixed -> Plain.of(fixed.bytes());
            case ByteBuffer buffer -> {
                byte[] bytes = new byte[buffer.remaining()];
                buffer.get(bytes);
                yield Plain.of(bytes);
            }
            case org.apache.avro.util.TimePeriod period ->
                "P" + period.getMonths() + "M" + period.getDays() + "DT"
                        + BigDecimal.valueOf(period.getMillis(), 3)
                                .stripTrailingZeros()
                                .toPlainString() + "S";
            case null, default -> Plain.of(value);
        };
    }

    @TestFactory
    Stream<DynamicTest> publicFiles() throws IOException {
        return Sample.rowCounts("avro").entrySet().stream()
                .map(file -> DynamicTest.dynamicTest(file.getKey().toString(), () -> {
                    Sample read = read(file.getKey());
                    assertEquals(file.getValue(), read.rows().size());
                    Plain.assertSameRows(readByAvro(file.getKey()), read.plain());
                }));
    }

    @Test
    void theWeatherMatchesItsJson() throws IOException {
        Path folder = Sample.publicFiles().resolve("avro");
        assertEquals(
                Files.readAllLines(folder.resolve("weather.json")).stream()
                        .map(line -> List.copyOf(((Map<?, ?>) Plain.json(line)).values()))
                        .toList(),
                read(folder.resolve("weather.avro")).plain());
    }

    @Test
    void avroReadsEveryTypeThatWeWrite() throws IOException {
        Sample sample = Sample.everyType(300);
        List<Object> found = readByAvro(sample.write(AvroOutput::open, directory.resolve("ours")));
        for (int i = 0; i < sample.fields().size(); i++) {
            int column = i;
            boolean isSpelled = sample.types().get(i).equals(ColumnType.DECIMAL);
            Plain.assertSameRows(
                    sample.values(i).stream().map(Plain::of).toList(),
                    found.stream()
                            .<Object>map(row -> ((List<?>) row).get(column))
                            .map(value -> isSpelled && value != null ? Plain.of(new BigDecimal((String) value)) : value)
                            .toList());
        }
    }

    private Path madeByAvro(String codec, String schemaText, String... rows) throws IOException {
        Schema schema = new Schema.Parser().parse(schemaText.replace('\'', '"'));
        Path path = directory.resolve("theirs");
        try (DataFileWriter<Object> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
            out.setCodec(CodecFactory.fromString(codec)).create(schema, path.toFile());
            for (String row : rows) {
                out.append(new GenericDatumReader<>(schema)
                        .read(null, DecoderFactory.get().jsonDecoder(schema, row.replace('\'', '"'))));
                out.sync();
            }
        }
        return path;
    }

    @Test
    void nestedValuesAndUnionsAreJsonUnderEveryCodec() throws IOException {
        for (String codec : List.of("null", "deflate", "snappy", "zstandard", "bzip2", "xz")) {
            Path path = madeByAvro(
                    codec,
                    """
                    {'type': 'record', 'name': 'R', 'fields': [
                      {'name': 'u', 'type': ['null', 'int', 'string']},
                      {'name': 'm', 'type': {'type': 'map', 'values': {'type': 'array', 'items': 'double'}}},
                      {'name': 'next', 'type': ['null', 'R']}]}""",
                    "{'u': {'int': 1}, 'm': {'k': [0.0001, 2]}, 'next': {'R': {'u': null, 'm': {}, 'next': null}}}",
                    "{'u': {'string': '1'}, 'm': {}, 'next': null}");
            assertEquals(
                    List.of(
                            List.of("1", "{\"k\":[0.0001,2.0]}", "{\"u\":null,\"m\":{},\"next\":null}"),
                            Arrays.asList("\"1\"", "{}", null)),
                    read(path).rows());
            Damage.assertMetPlainly(
                    AvroInput::open,
                    path,
                    directory.resolve("damaged"),
                    Integer.getInteger("rounds", codec.equals("xz") ? 10 : 40));
        }
    }

    @Test
    void oneInstantInThreeUnitsIsOneValue() throws IOException {
        for (var unit : Map.of("millis", "-250", "micros", "-250000", "nanos", "-250000000")
                .entrySet()) {
            Path path = madeByAvro(
                    "null", "{'type': 'long', 'logicalType': 'timestamp-" + unit.getKey() + "'}", unit.getValue());
            assertEquals(List.of(Instant.ofEpochMilli(-250)), read(path).values(0));
        }
    }

    @Test
    void aBlockOfNoRowsDoesNotEndTheFile() throws IOException {
        byte[] header = Files.readAllBytes(madeByAvro("null", "'int'"));
        byte[] sync = Arrays.copyOfRange(header, header.length - 16, header.length);
        Path path = Files.write(
                directory.resolve("gap"),
                new ByteWriter()
                        .raw(header)
                        .signed(0)
                        .signed(0)
                        .raw(sync)
                        .signed(1)
                        .signed(1)
                        .signed(7)
                        .raw(sync)
                        .toArray());
        assertEquals(List.of(7), read(path).values(0));
    }

    @Test
    void aBigDecimalKeepsItsScale() throws IOException {
        assertEquals(
                List.of(new BigDecimal("0.50")),
                read(madeByAvro("null", "{'type': 'bytes', 'logicalType': 'big-decimal'}", "'\\u00022\\u0004'"))
                        .values(0));
    }

    @Test
    void nestingPastTheLimitIsRefused() throws IOException {
        Path path = madeByAvro(
                "null",
                "{'type': 'record', 'name': 'R', 'fields': [{'name': 'n', 'type': ['null', 'R']}]}",
                "{'n': {'R': ".repeat(260) + "{'n': null}" + "}}".repeat(260));
        String message = assertThrows(FormatException.class, () -> read(path)).getMessage();
        assertTrue(message.contains("row 1, column n: 257 levels of nesting"), message);
    }
}
