package dev.basalt.formats.bson;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.formats.binary.CompactJson;
import java.io.ByteArrayOutputStream;
import java.util.regex.Pattern;
import org.bson.BsonWriter;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamConstraintsException;

/** Writes a JSON object or array as BSON's own, where reading it back gives the very same text. */
final class JsonAsBson {
    /** A name cannot hold a zero byte, nor a string half a surrogate pair; and a wrapper would be unwrapped. */
    private static final Pattern UNFIT = Pattern.compile("\\\\u(0000|[dD])|" + Kind.WRAPPER_PREFIX);

    private JsonAsBson() {}

    static boolean comesBack(String json) {
        if (!(json.startsWith("{") || json.startsWith("["))
                || UNFIT.matcher(json).find()) {
            return false;
        }
        ByteArrayOutputStream back = new ByteArrayOutputStream(json.length());
        try (JsonParser in = parser(json);
                JsonGenerator out = CompactJson.generator(back)) {
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                switch (token) {
                    case VALUE_NUMBER_INT -> out.writeNumber(in.getNumberValue().longValue());
                    case VALUE_NUMBER_FLOAT -> out.writeNumber(CompactJson.spell(in.getDoubleValue()));
                    default -> out.copyCurrentEvent(in);
                }
            }
        } catch (StreamConstraintsException tooLong) {
            return false;
        }
        return back.toString(UTF_8).equals(json);
    }

    static void write(String json, BsonWriter out) {
        try (JsonParser in = parser(json)) {
            for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
                switch (token) {
                    case START_OBJECT -> out.writeStartDocument();
                    case END_OBJECT -> out.writeEndDocument();
                    case START_ARRAY -> out.writeStartArray();
                    case END_ARRAY -> out.writeEndArray();
                    case PROPERTY_NAME -> out.writeName(in.currentName());
                    case VALUE_NUMBER_INT -> {
                        if (in.getNumberType() == JsonParser.NumberType.INT) {
                            out.writeInt32(in.getIntValue());
                        } else {
                            out.writeInt64(in.getLongValue());
                        }
                    }
                    case VALUE_NUMBER_FLOAT -> out.writeDouble(in.getDoubleValue());
                    case VALUE_TRUE, VALUE_FALSE -> out.writeBoolean(in.getBooleanValue());
                    case VALUE_NULL -> out.writeNull();
                    default -> out.writeString(in.getString());
                }
            }
        }
    }

    private static JsonParser parser(String json) {
        return CompactJson.FACTORY.createParser(ObjectReadContext.empty(), json);
    }
}
