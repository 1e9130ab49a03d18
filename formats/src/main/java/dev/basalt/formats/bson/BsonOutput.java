package dev.basalt.formats.bson;

import static java.util.Objects.requireNonNull;

import dev.basalt.formats.binary.FileTypes;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalLong;
import org.bson.BsonBinary;
import org.bson.BsonBinaryWriter;
import org.bson.io.BasicOutputBuffer;
import org.bson.types.Decimal128;

/** Writes a BSON document for each row. A value that BSON has no type for goes in a document that names its type. */
public final class BsonOutput implements RowOutput {
    private static final int DECIMAL128_DIGITS = 34;
    private static final int BUFFER_BYTES = 64 << 10;

    private final OutputStream out;
    private final List<String> names;
    private final List<String> wrappers;
    private final BasicOutputBuffer buffer = new BasicOutputBuffer(2 * BUFFER_BYTES);
    private final BsonBinaryWriter writer = new BsonBinaryWriter(buffer);

    private BsonOutput(OutputStream out, List<Field> fields) {
        this.out = out;
        names = FileTypes.names(fields);
        wrappers = fields.stream()
                .map(field -> Kind.WRAPPER_PREFIX + (field.type().precision() > 0 ? ColumnType.DECIMAL : field.type()))
                .toList();
    }

    public static RowOutput open(OutputStream out, List<Field> fields) {
        if (fields.stream().anyMatch(field -> field.name().contains("\0"))) {
            throw new FormatException("BSON cannot hold a column name with a zero byte; give it another with AS", null);
        }
        return new BsonOutput(out, fields);
    }

    @Override
    public void write(ColumnBatch batch) throws IOException {
        for (int row = 0; row < batch.size(); row++) {
            writer.writeStartDocument();
            for (int column = 0; column < batch.width(); column++) {
                writer.writeName(names.get(column));
                if (batch.column(column).isNull(row)) {
                    writer.writeNull();
                } else {
                    write(batch.column(column), row, wrappers.get(column));
                }
            }
            writer.writeEndDocument();
            if (buffer.getSize() >= BUFFER_BYTES) {
                flush();
            }
        }
    }

    private void write(ColumnVector vector, int row, String wrapper) {
        switch (vector.type().kind()) {
            case BOOLEAN -> writer.writeBoolean(vector.getLong(row) != 0);
            case INT -> writer.writeInt32((int) vector.getLong(row));
            case LONG -> writer.writeInt64(vector.getLong(row));
            case FLOAT, DOUBLE -> writer.writeDouble(vector.getDouble(row));
            case TEXT -> writer.writeString((String) vector.get(row));
            case BYTES -> writer.writeBinaryData(new BsonBinary((byte[]) vector.get(row)));
            case DECIMAL -> {
                BigDecimal value = (BigDecimal) requireNonNull(vector.get(row));
                if (value.precision() <= DECIMAL128_DIGITS) {
                    writer.writeDecimal128(new Decimal128(value));
                } else {
                    wrap(wrapper, value);
                }
            }
            case JSON -> {
                String json = (String) requireNonNull(vector.get(row));
                if (JsonAsBson.comesBack(json)) {
                    JsonAsBson.write(json, writer);
                } else {
                    wrap(wrapper, json);
                }
            }
            case DATE, TIMESTAMP, INSTANT -> writeTime(vector, row, wrapper);
        }
    }

    private void writeTime(ColumnVector vector, int row, String wrapper) {
        OptionalLong millis = Millis.of(vector.getLong(row), vector.type());
        if (millis.isEmpty()) {
            wrap(wrapper, requireNonNull(vector.get(row)));
        } else if (vector.type().kind() == ColumnType.Kind.INSTANT) {
            writer.writeDateTime(millis.getAsLong());
        } else {
            writer.writeStartDocument();
            writer.writeDateTime(wrapper, millis.getAsLong());
            writer.writeEndDocument();
        }
    }

    private void wrap(String wrapper, Object value) {
        writer.writeStartDocument();
        writer.writeString(wrapper, value.toString());
        writer.writeEndDocument();
    }

    private void flush() throws IOException {
        buffer.pipe(out);
        buffer.truncateToPosition(0);
    }

    @Override
    public void finish() throws IOException {
        flush();
    }

    @Override
    public void close() {
        buffer.close();
    }
}
