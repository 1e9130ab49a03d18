package dev.basalt.formats.infer;

import static dev.basalt.formats.infer.TextFiles.as;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowInput;
import dev.basalt.model.ColumnType;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** Real files, cell by cell against what the libraries read with no help from us. */
@EnabledIfEnvironmentVariable(named = "BASALT_DATA", matches = ".+")
class PublicTextTest {
    private final TextFiles files;

    PublicTextTest(@TempDir Path temp) {
        files = new TextFiles(temp);
    }

    private static Path shared(String name) {
        return Path.of(System.getenv("BASALT_DATA"), name);
    }

    private static InputStream bytes(Path file) throws IOException {
        InputStream in = Files.newInputStream(file);
        return file.toString().endsWith(".gz") ? new GZIPInputStream(in) : in;
    }

    private static void assertHolds(String cell, Object value) {
        switch (value) {
            case null -> assertTrue(cell == null || Set.of("", "NA", "-").contains(cell), cell);
            case Number number ->
                assertEquals(0, new BigDecimal(cell).compareTo(new BigDecimal(number.toString())), cell);
            default -> assertEquals(cell, value.toString());
        }
    }

    /** Each object's values as text, a nested one as its tokens. */
    private static List<Map<String, String>> objects(Path file) throws IOException {
        List<Map<String, String>> objects = new ArrayList<>();
        try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), bytes(file))) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.START_OBJECT) {
                    objects.add(new HashMap<>());
                } else if (token == JsonToken.PROPERTY_NAME) {
                    objects.getLast()
                            .put(json.currentName(), json.nextToken() == JsonToken.VALUE_NULL ? null : tokens(json));
                }
            }
        }
        return objects;
    }

    private static String tokens(JsonParser json) {
        StringBuilder text = new StringBuilder(json.getString());
        for (int depth = json.currentToken().isStructStart() ? 1 : 0; depth > 0; ) {
            JsonToken token = json.nextToken();
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            text.append(' ').append(json.getString());
        }
        return text.toString();
    }

    private void assertReads(List<Map<String, String>> expected, Path file, FileFormat format) {
        RowInput input = files.open(file, as(format));
        List<Field> fields = input.fields();
        List<List<Object>> rows = TextFiles.rows(input);
        assertEquals(expected.size(), rows.size(), file.toString());
        assertEquals(
                expected.stream().flatMap(row -> row.keySet().stream()).collect(Collectors.toSet()),
                fields.stream().map(Field::name).collect(Collectors.toSet()));
        for (int row = 0; row < rows.size(); row++) {
            for (int i = 0; i < fields.size(); i++) {
                Object value = rows.get(row).get(i);
                if (value != null && fields.get(i).type().equals(ColumnType.JSON)) {
                    try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), (String) value)) {
                        json.nextToken();
                        value = tokens(json);
                    }
                }
                assertHolds(expected.get(row).get(fields.get(i).name()), value);
            }
        }
    }

    @Test
    void theSpectrumOfCsvReadsAsItsJsonSays() throws IOException {
        try (Stream<Path> listed = Files.list(shared("../formats/csv/csvs"))) {
            List<Path> all = listed.toList();
            assertEquals(11, all.size());
            for (Path csv : all) {
                Path json = shared(
                        "../formats/csv/json/" + csv.getFileName().toString().replace(".csv", ".json"));
                assertReads(objects(json), csv, FileFormat.CSV);
                assertReads(objects(json), json, FileFormat.JSON);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"earthquakes.jsonl.gz", "../formats/avro/weather.json", "../formats/bson/sample.json"})
    void documentsKeepEveryToken(String name) throws IOException {
        assertReads(objects(shared(name)), shared(name), FileFormat.ofName(name));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '>', textBlock = """
        apache_access > long text instant text text text long long text text
        nyc_airlines  > text text
        nyc_airports  > text text decimal decimal long long text text
        nyc_planes    > text long text text text long long long text
        nyc_weather   > text long long long long double double double long double double double double double instant
        us_airports   > text text text text text double double
        """)
    void realTablesKeepEveryCell(String name, String types) throws IOException {
        Path file = shared(name + ".csv.gz");
        try (RowInput input = files.open(file, as(FileFormat.CSV))) {
            assertEquals(
                    types,
                    input.fields().stream()
                            .map(field -> field.type().toString())
                            .collect(Collectors.joining(" ")));
            assertEquals(List.of(), files.notes);
        }
        try (CsvReader<NamedCsvRecord> records = CsvReader.builder().ofNamedCsvRecord(bytes(file))) {
            assertReads(records.stream().map(NamedCsvRecord::getFieldsAsMap).toList(), file, FileFormat.CSV);
        }
    }
}
