package dev.basalt.formats.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.FileTypes;
import dev.basalt.formats.binary.SourceType;
import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.model.ColumnType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;

/** Turns an Avro schema into decoders that put each value straight into its cell. */
final class Decoders {
    /** The mark that BigQuery gives JSON text. */
    static final String SQL_TYPE_KEY = "sqlType";

    /** Records can refer to themselves. */
    private final IdentityHashMap<Schema, Decoder> records = new IdentityHashMap<>();

    private byte[] scratch = {};

    interface Step {
        void read(BinaryDecoder in, ValueWriter out) throws IOException;
    }

    record Decoder(ColumnType type, Step step) {}

    Decoder of(Schema schema) {
        return switch (schema.getType()) {
            case NULL -> new Decoder(ColumnType.TEXT, (_, out) -> out.nothing());
            case BOOLEAN ->
                new Decoder(ColumnType.BOOLEAN, (in, out) -> out.number(SourceType.BOOLEAN, in.readBoolean() ? 1 : 0));
            case INT -> {
                SourceType source = source(schema, SourceType.INT);
                yield new Decoder(source.type(), (in, out) -> out.number(source, in.readInt()));
            }
            case LONG -> {
                SourceType source = source(schema, SourceType.LONG);
                yield new Decoder(source.type(), (in, out) -> out.number(source, in.readLong()));
            }
            case FLOAT ->
                new Decoder(
                        ColumnType.FLOAT, (in, out) -> out.number(SourceType.FLOAT, Values.sortable(in.readFloat())));
            case DOUBLE ->
                new Decoder(
                        ColumnType.DOUBLE,
                        (in, out) -> out.number(SourceType.DOUBLE, Values.sortable(in.readDouble())));
            case STRING, BYTES -> {
                SourceType source =
                        schema.getType() == Schema.Type.STRING ? text(schema) : source(schema, SourceType.BYTES);
                yield new Decoder(source.type(), (in, out) -> bytes(in, in.readLong(), source, out));
            }
            case FIXED -> {
                SourceType source = source(schema, SourceType.BYTES);
                yield new Decoder(source.type(), (in, out) -> bytes(in, schema.getFixedSize(), source, out));
            }
            case ENUM -> {
                List<byte[]> symbols = schema.getEnumSymbols().stream()
                        .map(symbol -> symbol.getBytes(UTF_8))
                        .toList();
                yield new Decoder(ColumnType.TEXT, (in, out) -> {
                    byte[] symbol = symbols.get(in.readEnum());
                    out.bytes(SourceType.TEXT, symbol, 0, symbol.length);
                });
            }
            case UNION -> union(schema.getTypes());
            case ARRAY -> array(of(schema.getElementType()).step);
            case MAP -> map(of(schema.getValueType()).step);
            case RECORD -> records.containsKey(schema) ? records.get(schema) : record(schema);
        };
    }

    private static SourceType text(Schema schema) {
        if ("JSON".equals(schema.getProp(SQL_TYPE_KEY))) {
            return SourceType.json();
        }
        return FileTypes.DECIMAL_MARK.equals(schema.getProp(FileTypes.TYPE_KEY))
                ? SourceType.spelledDecimal()
                : SourceType.TEXT;
    }

    /** Avro's rule is that a logical type which is unknown or misapplied leaves the plain one. */
    private static SourceType source(Schema schema, SourceType plain) {
        LogicalType logical = schema.getLogicalType();
        if (logical instanceof LogicalTypes.Decimal decimal) {
            return SourceType.decimal(decimal.getPrecision(), decimal.getScale());
        }
        return switch (logical == null ? "" : logical.getName()) {
            case "date" -> SourceType.DATE;
            case "time-millis" -> SourceType.time(3);
            case "time-micros" -> SourceType.time(6);
            case "timestamp-millis" -> SourceType.timestamp(3, true);
            case "timestamp-micros" -> SourceType.timestamp(6, true);
            case "timestamp-nanos" -> SourceType.timestamp(9, true);
            case "local-timestamp-millis" -> SourceType.timestamp(3, false);
            case "local-timestamp-micros" -> SourceType.timestamp(6, false);
            case "local-timestamp-nanos" -> SourceType.timestamp(9, false);
            case "uuid" -> SourceType.uuid();
            case "duration" -> SourceType.interval();
            case "big-decimal" ->
                SourceType.ofBytes(
                        ColumnType.DECIMAL,
                        (bytes, at, length, out) -> SourceType.store(
                                new Conversions.BigDecimalConversion()
                                        .fromBytes(
                                                ByteBuffer.wrap(Arrays.copyOfRange(bytes, at, at + length)),
                                                schema,
                                                logical),
                                "big-decimal",
                                out));
            default -> plain;
        };
    }

    private void bytes(BinaryDecoder in, long length, SourceType source, ValueWriter out) throws IOException {
        if (length < 0 || length > scratch.length) {
            BinaryInput.check(
                    length >= 0 && length <= in.inputStream().available(), "a value is longer than its block");
            scratch = new byte[(int) length];
        }
        in.readFixed(scratch, 0, (int) length);
        out.bytes(source, scratch, 0, (int) length);
    }

    /** Branches of one type, null aside, make a column of that type; others make JSON. */
    private Decoder union(List<Schema> branches) {
        Step[] steps = new Step[branches.size()];
        Set<ColumnType> types = new HashSet<>();
        for (int i = 0; i < steps.length; i++) {
            Decoder branch = of(branches.get(i));
            steps[i] = branch.step;
            if (branches.get(i).getType() != Schema.Type.NULL) {
                types.add(branch.type);
            }
        }
        return new Decoder(
                types.size() == 1 ? types.iterator().next() : ColumnType.JSON,
                (in, out) -> steps[in.readIndex()].read(in, out));
    }

    private static Decoder array(Step item) {
        return new Decoder(ColumnType.JSON, (in, out) -> {
            out.startArray();
            for (long count = in.readArrayStart(); count > 0; count = count > 1 ? count - 1 : in.arrayNext()) {
                item.read(in, out);
            }
            out.endArray();
        });
    }

    private Decoder map(Step value) {
        return new Decoder(ColumnType.JSON, (in, out) -> {
            out.startObject();
            for (long count = in.readMapStart(); count > 0; count = count > 1 ? count - 1 : in.mapNext()) {
                out.key();
                bytes(in, in.readLong(), SourceType.TEXT, out);
                value.read(in, out);
            }
            out.endObject();
        });
    }

    private Decoder record(Schema schema) {
        List<Schema.Field> fields = schema.getFields();
        Step[] steps = new Step[fields.size()];
        Decoder decoder = new Decoder(ColumnType.JSON, (in, out) -> {
            out.startObject();
            for (int i = 0; i < steps.length; i++) {
                out.name(fields.get(i).name());
                steps[i].read(in, out);
            }
            out.endObject();
        });
        records.put(schema, decoder);
        Arrays.setAll(steps, i -> of(fields.get(i).schema()).step);
        return decoder;
    }
}
