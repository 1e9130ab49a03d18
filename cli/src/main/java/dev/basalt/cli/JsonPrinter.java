package dev.basalt.cli;

import dev.basalt.cli.text.Escapes;
import dev.basalt.cli.text.ValueText;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Row;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** An array with an object for each row, one to a line. */
final class JsonPrinter implements RowPrinter {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final Output out;
    private boolean begun;

    JsonPrinter(Output out) {
        this.out = out;
    }

    @Override
    public void print(Row row) {
        out.verbatim((begun ? ",\n" : "[\n") + json(row));
        begun = true;
    }

    @Override
    public void finish() {
        out.verbatim(begun ? "\n]\n" : "[]\n");
    }

    /** A row, a map, a list or a column's value, as JSON. */
    static String json(Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(ObjectWriteContext.empty(), text)) {
            write(json, value);
        }
        return Escapes.visibleJson(text.toString());
    }

    private static void write(JsonGenerator json, @Nullable Object value) {
        switch (value) {
            case null -> json.writeNull();
            case Boolean truth -> json.writeBoolean(truth);
            case Number number when Double.isFinite(number.doubleValue()) -> json.writeNumber(ValueText.format(number));
            case Row row -> writeRow(json, row);
            case List<?> list -> {
                json.writeStartArray();
                list.forEach(item -> write(json, item));
                json.writeEndArray();
            }
            case Map<?, ?> map -> {
                json.writeStartObject();
                map.forEach((name, item) -> write(json.writeName(String.valueOf(name)), item));
                json.writeEndObject();
            }
            default -> json.writeString(ValueText.format(value));
        }
    }

    private static void writeRow(JsonGenerator json, Row row) {
        json.writeStartObject();
        List<Column> columns = row.schema().columns();
        for (int i = 0; i < columns.size(); i++) {
            json.writeName(columns.get(i).name());
            if (columns.get(i).type().equals(ColumnType.JSON) && row.get(i) instanceof String document) {
                // Valid JSON has line breaks only between its tokens.
                json.writeRawValue(document.replace('\n', ' ').replace('\r', ' '));
            } else {
                write(json, row.get(i));
            }
        }
        json.writeEndObject();
    }
}
