package dev.basalt.core.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.*;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.json.JsonScanner;
import dev.basalt.core.testing.RandomDocuments;
import dev.basalt.model.JsonField;
import dev.basalt.model.JsonField.Reading;
import dev.basalt.model.JsonPath;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

class FieldReaderTest {
    private static Object read(byte[] document, String path, Reading reading) {
        JsonField field = JsonField.of(path, reading);
        // Its neighbours would complete many a broken document.
        byte[] padded = new ByteWriter()
                .fixedByte('"')
                .raw(document)
                .raw("1\"}]     ".getBytes(UTF_8))
                .toArray();
        Cells cells = new Cells(1);
        new FieldReader(field).read(padded, 1, document.length, cells, 0);
        return cells.get(0, field.type());
    }

    private static Object read(String document, String path, Reading reading) {
        return read(document.getBytes(UTF_8), path, reading);
    }

    private static void assertReadings(String value, String text, Long whole, Double floating, JsonField.Kind kind) {
        String document = "{\"a\": " + value + " }";
        assertEquals(value, read(document, "$.a", Reading.JSON));
        assertEquals(text, read(document, "$.a", Reading.TEXT));
        assertEquals(JsonScanner.opensContainer(value.charAt(0)) ? null : text, read(document, "$.a", Reading.SCALAR));
        assertEquals(whole, read(document, "$.a", Reading.LONG));
        assertEquals(
                whole == null || whole != whole.intValue() ? null : whole.intValue(),
                read(document, "$.a", Reading.INT));
        assertEquals(floating, read(document, "$.a", Reading.DOUBLE));
        assertEquals(whole == null ? text : null, read(document, "$.a", Reading.NOT_LONG));
        assertEquals(floating == null ? text : null, read(document, "$.a", Reading.NOT_DOUBLE));
        assertEquals(kind.code(), read(document, "$.a", Reading.KIND));
    }

    private static void assertNumber(String value, Long whole, Double floating) {
        assertReadings(value, value, whole, floating, JsonField.Kind.NUMBER);
        assertReadings("\" " + value + '"', " " + value, whole, floating, JsonField.Kind.STRING);
    }

    @Test
    void eachReadingOfEachKindOfValue() {
        assertNumber("12", 12L, 12.0);
        assertNumber("2147483648", 1L << 31, 0x1p31);
        assertNumber("-2147483648", -1L << 31, -0x1p31);
        assertNumber("-0", 0L, -0.0);
        assertNumber("1.0", null, 1.0);
        assertNumber("-0.3", null, -0.3);
        assertNumber("0.30000000000000004", null, 0.1 + 0.2);
        assertNumber("1E+2", null, 100.0);
        assertNumber("1e400", null, null);
        assertNumber("9223372036854775807", Long.MAX_VALUE, 0x1p63);
        assertNumber("-9223372036854775808", Long.MIN_VALUE, -0x1p63);
        assertNumber("9223372036854775808", null, 0x1p63);
        assertNumber("-9223372036854775809", null, -0x1p63);
        assertReadings("\"NaN\"", "NaN", null, Double.NaN, JsonField.Kind.STRING);
        for (String word : List.of("", "-", ".", "1d", "0x10", "1 2", "1.2.3", "null")) {
            assertReadings('"' + word + '"', word, null, null, JsonField.Kind.STRING);
        }
        assertReadings("\"\\u0031\"", "1", 1L, 1.0, JsonField.Kind.STRING);
        assertReadings("\"é\\\"\\n\\ud83d\\ude00\\ud800\\/\"", "é\"\n😀\uFFFD/", null, null, JsonField.Kind.STRING);
        assertReadings("true", "true", null, null, JsonField.Kind.BOOLEAN);
        assertReadings("null", null, null, null, JsonField.Kind.NULL);
        assertReadings("[1, 2]", "[1, 2]", null, null, JsonField.Kind.ARRAY);
        assertReadings("{ }", "{ }", null, null, JsonField.Kind.OBJECT);
    }

    @Test
    void pathsFindTheLastOfRepeatedKeysAndCountFromEitherEnd() {
        String document = "{\"a\":{\"x\":1},\"b c\":[1,[2,3],4],\"\\u0061\":{\"y\":5}}";
        assertEquals(5L, read(document, "$.a.y", Reading.LONG));
        assertEquals(3L, read(document, "$.\"b c\"[1][-1]", Reading.LONG));
        assertEquals(1L, read(document, "$.\"b c\"[-3]", Reading.LONG));
        assertEquals(42L, read(" 42\n", "$", Reading.LONG));
        for (String missing : List.of("$.a.x", "$.\"b c\"[3]", "$.\"b c\"[-4]", "$.\"b c\".0", "$[0]", "$.a.y.z")) {
            assertNull(read(document, missing, Reading.JSON), missing);
            assertEquals(JsonField.Kind.MISSING.code(), read(document, missing, Reading.KIND));
        }
    }

    @Test
    void aFaultAnywhereMakesEveryFieldNull() {
        String deepest = "[".repeat(Limits.JSON_DEPTH - 1) + "]".repeat(Limits.JSON_DEPTH - 1);
        assertEquals(1L, read("[1," + deepest + "]", "$[0]", Reading.LONG));
        for (String tail : List.of(
                "",
                ",]",
                "] x",
                "]\0",
                ",01]",
                ",1.]",
                ",+1]",
                ",tru]",
                ",\"\t\"]",
                ",\"\\x\"]",
                ",\"\\u12\"]",
                ",{a:1}]",
                ",\"\u00c0\u0080\"]",
                ",\"\u00ed\u00a0\u0080\"]",
                ",\"\u00f4\u0090\u0080\u0080\"]",
                "}",
                ",[" + deepest + "]]")) {
            byte[] document = ("[1" + tail).getBytes(ISO_8859_1);
            assertNull(read(document, "$[0]", Reading.LONG), tail);
            assertEquals(JsonField.Kind.INVALID.code(), read(document, "$[-1]", Reading.KIND), tail);
        }
    }

    @Test
    void acceptsWhatJacksonDoes() {
        RandomDocuments documents = new RandomDocuments(new Random(1), 0.6);
        JsonFactory jackson = new JsonFactory();
        int accepted = 0;
        for (int i = 0; i < 10_000; i++) {
            byte[] value = documents.value();
            boolean valid;
            try (JsonParser parser = jackson.createParser(
                    ObjectReadContext.empty(),
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(value)).toString())) {
                valid = parser.nextToken() != null && parser.skipChildren().nextToken() == null;
            } catch (JacksonException | CharacterCodingException _) {
                valid = false;
            }
            assertEquals(valid, new JsonScanner().accepts(value, 0, value.length), new String(value, UTF_8));
            assertEquals(valid, read(value, "$", Reading.JSON) != null);
            accepted += valid ? 1 : 0;
        }
        assertTrue(accepted > 3000 && accepted < 7000, "accepted " + accepted);
    }

    @Test
    void aFieldsNameIsReadBack() {
        JsonPath path = new JsonPath(
                List.of(new JsonPath.Key("a\" as long in \\"), new JsonPath.Index(-2), new JsonPath.Key("")));
        for (Reading reading : Reading.values()) {
            JsonField field = new JsonField(path, reading);
            assertEquals(new JsonField.Reference("x in y", field), JsonField.Reference.parse(field.in("x in y")));
        }
        assertNull(JsonField.Reference.parse("value"));
        assertThrows(SchemaException.class, () -> JsonPath.parse("$.a b"));
    }
}
