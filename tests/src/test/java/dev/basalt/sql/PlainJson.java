package dev.basalt.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.json.JsonFactory;

/**
 * Rewrites a document, as Jackson reads it, without what DuckDB reads otherwise than Basalt: it takes the first of
 * repeated keys, refuses lone surrogates, accepts some text that is not JSON, and spells numbers its own way.
 */
final class PlainJson {
    private static final JsonFactory FACTORY = new JsonFactory();

    private PlainJson() {}

    /** Null if it is not JSON. */
    static String of(byte[] document, boolean numbersAsStrings) {
        try (JsonParser parser = FACTORY.createParser(
                ObjectReadContext.empty(),
                UTF_8.newDecoder().decode(ByteBuffer.wrap(document)).toString())) {
            String plain = parser.nextToken() == null ? null : value(parser, numbersAsStrings);
            return parser.nextToken() == null ? plain : null;
        } catch (JacksonException | CharacterCodingException _) {
            return null;
        }
    }

    private static String value(JsonParser parser, boolean numbersAsStrings) {
        JsonToken first = parser.currentToken();
        if (first.isScalarValue()) {
            return first == JsonToken.VALUE_STRING || (first.isNumeric() && numbersAsStrings)
                    ? quoted(parser.getString())
                    : parser.getString();
        }
        Map<Object, String> parts = new LinkedHashMap<>();
        while (!parser.nextToken().isStructEnd()) {
            if (first == JsonToken.START_ARRAY) {
                parts.put(parts.size(), value(parser, numbersAsStrings));
            } else {
                String key = quoted(parser.currentName());
                parser.nextToken();
                parts.put(key, key + ":" + value(parser, numbersAsStrings));
            }
        }
        return (first == JsonToken.START_ARRAY ? "[%s]" : "{%s}").formatted(String.join(",", parts.values()));
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        JsonStringEncoder.getInstance().quoteAsString(text.replaceAll("\\p{Cs}", "\uFFFD"), out);
        return out.append('"').toString();
    }
}
