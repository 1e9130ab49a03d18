package dev.basalt.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.formats.text.Lookalikes;
import dev.basalt.formats.text.Names;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.JsonStringEncoder;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes an object a line, in an array or not. Dates and times are strings, so text that looks like one has its first
 * character escaped: every reader gets the same string, and ours knows to leave it as text.
 */
public final class JsonOutput implements RowOutput {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .rootValueSeparator("")
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .build();

    private final JsonGenerator json;
    private final SerializedString[] names;
    private final boolean array;
    private final ByteWriter cell = new ByteWriter();
    private final Lookalikes lookalikes = new Lookalikes();
    private boolean begun;

    private JsonOutput(OutputStream out, List<Field> fields, boolean array) {
        this.array = array;
        json = FACTORY.createGenerator(ObjectWriteContext.empty(), out);
        names = Names.distinct(fields.stream().map(Field::name).toList()).stream()
                .map(SerializedString::new)
                .toArray(SerializedString[]::new);
    }

    public static RowOutput open(OutputStream out, List<Field> fields, WriteOptions options) {
        return new JsonOutput(out, fields, options.format() == FileFormat.JSON);
    }

    @Override
    public void write(ColumnBatch batch) throws IOException {
        try {
            for (int row = 0; row < batch.size(); row++) {
                writeRow(batch, row);
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private void writeRow(ColumnBatch batch, int row) {
        if (array) {
            json.writeRaw(begun ? ',' : '[').writeRaw('\n');
        }
        begun = true;
        json.writeStartObject();
        for (int i = 0; i < names.length; i++) {
            json.writeName(names[i]);
            if (batch.column(i).isNull(row)) {
                json.writeNull();
            } else {
                writeValue(batch.column(i), row);
            }
        }
        json.writeEndObject();
        if (!array) {
            json.writeRaw('\n');
        }
    }

    private void writeValue(ColumnVector column, int row) {
        switch (column.type().kind()) {
            case BOOLEAN -> json.writeBoolean(column.getLong(row) != 0);
            case INT, LONG -> json.writeNumber(column.getLong(row));
            case TEXT -> {
                ByteStrings strings = column.strings();
                int code = (int) column.getLong(row);
                writeText(strings.array(), strings.offset(code), strings.length(code));
            }
            // Valid JSON has line breaks only between its tokens.
            case JSON ->
                json.writeRawValue(
                        String.valueOf(column.get(row)).replace('\n', ' ').replace('\r', ' '));
            default -> {
                cell.clear();
                ValueText.write(cell, column, row);
                ColumnType type = column.type();
                if (type.kind() == ColumnType.Kind.BYTES) {
                    writeText(cell.array(), 0, cell.length());
                } else if (type.isFloating()
                        ? Double.isFinite(column.getDouble(row))
                        : type.kind() == ColumnType.Kind.DECIMAL) {
                    json.writeNumber(new String(cell.array(), 0, cell.length(), UTF_8));
                } else {
                    json.writeRawUTF8String(cell.array(), 0, cell.length());
                }
            }
        }
    }

    private void writeText(byte[] text, int offset, int length) {
        if (lookalikes.looksLikeTime(text, offset, length)) {
            String time = new String(text, offset, length, UTF_8);
            StringBuilder marked =
                    new StringBuilder("\"\\u").append(HexFormat.of().toHexDigits(time.charAt(0)));
            JsonStringEncoder.getInstance().quoteAsString(time.substring(1), marked);
            json.writeRawValue(marked.append('"').toString());
        } else {
            json.writeUTF8String(text, offset, length);
        }
    }

    @Override
    public void finish() throws IOException {
        try {
            if (array) {
                json.writeRaw(begun ? "\n]\n" : "[]\n");
            }
            json.close();
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void close() {}
}
