package dev.basalt.cli;

import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.Names;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Row;
import dev.basalt.sql.model.ResultColumn;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.json.JsonFactory;

/** An array with an object for each row, one to a line. */
final class JsonPrinter implements RowPrinter {
    private static final JsonFactory FACTORY = new JsonFactory();

    private final Output out;
    private final List<ResultColumn> columns;
    private boolean begun;

    private record Fields(List<ResultColumn> columns, List<@Nullable Object> values) {}

    JsonPrinter(Output out, List<ResultColumn> columns) {
        this.out = out;
        this.columns = distinctlyNamed(columns);
    }

    /** A query can repeat a name, and a reader of JSON would keep only one of the values. */
    private static List<ResultColumn> distinctlyNamed(List<ResultColumn> columns) {
        List<String> names =
                Names.distinct(columns.stream().map(ResultColumn::name).toList());
        return IntStream.range(0, names.size())
                .mapToObj(i -> new ResultColumn(
                        names.get(i), columns.get(i).type(), columns.get(i).nullable()))
                .toList();
    }

    @Override
    public void add(@Nullable Object... values) {
        out.verbatim(begun ? ",\n" : "[\n");
        out.verbatim(json(new Fields(columns, Arrays.asList(values))));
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
            case Row row ->
                writeFields(json, new Fields(Format.columnsOf(row.schema()), Arrays.asList(RowPrinter.valuesOf(row))));
            case Fields fields -> writeFields(json, fields);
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

    private static void writeFields(JsonGenerator json, Fields row) {
        json.writeStartObject();
        List<ResultColumn> columns = row.columns();
        for (int i = 0; i < columns.size(); i++) {
            json.writeName(columns.get(i).name());
            if (columns.get(i).type().equals(ColumnType.JSON) && row.values().get(i) instanceof String document) {
                // Valid JSON has line breaks only between its tokens.
                json.writeRawValue(document.replace('\n', ' ').replace('\r', ' '));
            } else {
                write(json, row.values().get(i));
            }
        }
        json.writeEndObject();
    }
}
