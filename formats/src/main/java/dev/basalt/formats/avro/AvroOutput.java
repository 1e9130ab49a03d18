package dev.basalt.formats.avro;

import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.FileTypes;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;

/** Writes an Avro container file with Snappy, the one codec that gives every block a checksum and costs little. */
public final class AvroOutput implements RowOutput {
    private static final int BLOCK_BYTES = 256 << 10;

    private final List<Field> fields;
    /** Never closed, as that would close the caller's stream. */
    private final DataFileWriter<ColumnBatch> container = new DataFileWriter<>(new Rows());

    private int row;

    private AvroOutput(List<Field> fields) {
        this.fields = fields;
    }

    public static RowOutput open(OutputStream out, List<Field> fields) throws IOException {
        AvroOutput output = new AvroOutput(fields);
        output.container
                .setCodec(CodecFactory.snappyCodec())
                .setSyncInterval(BLOCK_BYTES)
                .setEncoder(block -> EncoderFactory.get().binaryEncoder(block, null))
                .create(schema(fields), out);
        return output;
    }

    private static Schema schema(List<Field> fields) {
        List<String> names = FileTypes.names(fields);
        List<String> allowed = FileTypes.distinctNames(
                names.stream().map(name -> name.replaceAll("^(?=\\d)|\\W", "_")).toList());
        List<Schema.Field> members = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            Schema nullable = Schema.createUnion(
                    Schema.create(Schema.Type.NULL), schema(fields.get(i).type()));
            members.add(new Schema.Field(allowed.get(i), nullable, null, JsonProperties.NULL_VALUE));
            if (!allowed.get(i).equals(names.get(i))) {
                members.getLast().addProp(AvroInput.NAME_KEY, names.get(i));
            }
        }
        return Schema.createRecord("Row", null, "basalt", false, members);
    }

    private static Schema schema(ColumnType type) {
        boolean isMicros = type.scale() == 6;
        return switch (type.kind()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case INT -> Schema.create(Schema.Type.INT);
            case LONG -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case TEXT -> Schema.create(Schema.Type.STRING);
            case BYTES -> Schema.create(Schema.Type.BYTES);
            case JSON -> markedText(Decoders.SQL_TYPE_KEY, "JSON");
            case DECIMAL ->
                type.precision() == 0
                        ? markedText(FileTypes.TYPE_KEY, FileTypes.DECIMAL_MARK)
                        : logical(Schema.Type.BYTES, LogicalTypes.decimal(type.precision(), type.scale()));
            case DATE -> logical(Schema.Type.INT, LogicalTypes.date());
            case TIMESTAMP ->
                logical(
                        Schema.Type.LONG,
                        isMicros ? LogicalTypes.localTimestampMicros() : LogicalTypes.localTimestampNanos());
            case INSTANT ->
                logical(Schema.Type.LONG, isMicros ? LogicalTypes.timestampMicros() : LogicalTypes.timestampNanos());
        };
    }

    private static Schema logical(Schema.Type plain, LogicalType logical) {
        return logical.addToSchema(Schema.create(plain));
    }

    private static Schema markedText(String key, String value) {
        Schema text = Schema.create(Schema.Type.STRING);
        text.addProp(key, value);
        return text;
    }

    @Override
    public void write(ColumnBatch batch) throws IOException {
        try {
            for (row = 0; row < batch.size(); row++) {
                container.append(batch);
            }
        } catch (DataFileWriter.AppendWriteException e) {
            throw e.getCause() instanceof FormatException refusal ? refusal : e;
        }
    }

    @Override
    public void finish() throws IOException {
        container.flush();
    }

    /** All that it holds is on the heap. */
    @Override
    public void close() {}

    /** Writes the batch's row in hand. */
    private final class Rows implements DatumWriter<ColumnBatch> {
        /** The schema was made from the fields. */
        @Override
        public void setSchema(Schema schema) {}

        @Override
        public void write(ColumnBatch batch, Encoder out) throws IOException {
            for (int column = 0; column < batch.width(); column++) {
                ColumnVector vector = batch.column(column);
                out.writeIndex(vector.isNull(row) ? 0 : 1);
                if (!vector.isNull(row)) {
                    write(fields.get(column), vector.getLong(row), vector.strings(), out);
                }
            }
        }

        private static void write(Field field, long value, ByteStrings strings, Encoder out) throws IOException {
            ColumnType type = field.type();
            switch (type.kind()) {
                case BOOLEAN -> out.writeBoolean(value != 0);
                case INT -> out.writeInt((int) value);
                case DATE -> out.writeInt(FileTypes.days(value, field));
                case LONG, TIMESTAMP, INSTANT -> out.writeLong(value);
                case FLOAT -> out.writeFloat((float) Values.fromSortable(value));
                case DOUBLE -> out.writeDouble(Values.fromSortable(value));
                // A string is encoded as its bytes are.
                case TEXT, BYTES, JSON ->
                    out.writeBytes(strings.array(), strings.offset((int) value), strings.length((int) value));
                case DECIMAL ->
                    out.writeBytes(
                            type.precision() == 0
                                    ? FileTypes.spelledDecimal(strings, (int) value)
                                    : (type.isStoredAsLong()
                                                    ? BigInteger.valueOf(value)
                                                    : FileTypes.unscaled(strings, (int) value, type))
                                            .toByteArray());
            }
        }
    }
}
