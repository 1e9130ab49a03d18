package dev.basalt.core.row;

import dev.basalt.core.json.JsonScanner;
import dev.basalt.model.Column;
import dev.basalt.model.LimitException;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;

/** Keeps anything but one JSON value out of a JSON column. The text itself is stored as it came. */
final class JsonText {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_PROPERTY_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.JSON_DEPTH)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonText() {}

    static byte[] checked(Column column, byte[] json) {
        if (new JsonScanner().accepts(json, 0, json.length)) {
            return json;
        }
        // Jackson words the refusal.
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json)) {
            parser.nextToken();
            parser.skipChildren().nextToken();
            throw new SchemaException("column " + column.name() + " needs exactly one JSON value");
        } catch (StreamConstraintsException tooDeep) {
            throw new LimitException("the JSON for column " + column.name() + " is nested deeper than the limit of "
                    + Limits.JSON_DEPTH);
        } catch (JacksonException e) {
            throw new SchemaException("column " + column.name() + " needs JSON: " + e.getOriginalMessage(), e);
        }
    }
}
