package dev.basalt.formats.bson;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.SourceType;
import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import org.bson.BsonBinaryReader;
import org.bson.BsonBinarySubType;
import org.bson.BsonDocument;
import org.bson.BsonReaderMark;
import org.bson.BsonType;
import org.bson.ByteBufNIO;
import org.bson.codecs.BsonValueCodec;
import org.bson.codecs.DecoderContext;
import org.bson.io.ByteBufferBsonInput;
import org.bson.types.Decimal128;
import org.jspecify.annotations.Nullable;

/** The members of one document, in turn. */
final class Document {
    private static final SourceType JSON = SourceType.json();
    private static final SourceType UUID = SourceType.uuid();
    private static final SourceType DECIMAL = SourceType.spelledDecimal();
    private static final SourceType WHOLE_DECIMAL =
            SourceType.ofLong(ColumnType.DECIMAL, (value, out) -> Decimals.encode(value, 0, out));
    private static final SourceType OBJECT_ID = SourceType.ofBytes(
            ColumnType.TEXT,
            (bytes, at, length, out) -> SourceType.add(HexFormat.of().formatHex(bytes, at, at + length), out));
    private static final byte[] WRAPPER_START = Kind.WRAPPER_PREFIX.getBytes(UTF_8);
    private static final long MAX_EXACT_DOUBLE = 1L << 53;
    private static final long MAX_MILLIS = Long.MAX_VALUE / 1000;
    private static final int UUID_BYTES = 16;

    private final byte[] bytes;
    private final ByteBuffer numbers;
    private final Names names;
    private final Input input;
    private final BsonBinaryReader reader;

    Document(byte[] bytes, int length, Names names) {
        this.names = names;
        this.bytes = bytes;
        numbers = ByteBuffer.wrap(bytes, 0, length).order(ByteOrder.LITTLE_ENDIAN);
        input = new Input(numbers);
        reader = new BsonBinaryReader(input);
        reader.readStartDocument();
    }

    /** The next member's name, or null at the end. Its value must then be written or skipped. */
    @Nullable
    String next() {
        if (reader.readBsonType() == BsonType.END_OF_DOCUMENT) {
            reader.readEndDocument();
            return null;
        }
        return reader.readName();
    }

    void skip() {
        reader.skipValue();
    }

    /** Of the value in hand; null for a null. */
    @Nullable
    Kind kind() {
        int at = input.getPosition();
        return switch (reader.getCurrentBsonType()) {
            case NULL -> null;
            case BOOLEAN -> Kind.BOOLEAN;
            case INT32 -> Kind.INT;
            case INT64 -> isWithin(numbers.getLong(at), MAX_EXACT_DOUBLE) ? Kind.LONG : Kind.LARGE_LONG;
            case DOUBLE -> Kind.DOUBLE;
            case STRING -> Kind.TEXT;
            case OBJECT_ID -> Kind.OBJECT_ID;
            case DATE_TIME -> isWithin(numbers.getLong(at), MAX_MILLIS) ? Kind.INSTANT : Kind.JSON;
            case DECIMAL128 ->
                isDecimal(Decimal128.fromIEEE754BIDEncoding(numbers.getLong(at + Long.BYTES), numbers.getLong(at)))
                        ? Kind.DECIMAL
                        : Kind.JSON;
            case BINARY -> {
                byte subtype = numbers.get(at + Integer.BYTES);
                boolean isUuid =
                        subtype == BsonBinarySubType.UUID_STANDARD.getValue() && numbers.getInt(at) == UUID_BYTES;
                yield isUuid ? Kind.UUID : subtype == BsonBinarySubType.BINARY.getValue() ? Kind.BYTES : Kind.JSON;
            }
            case DOCUMENT -> Objects.requireNonNullElse(wrapped(), Kind.JSON);
            default -> Kind.JSON;
        };
    }

    private static boolean isWithin(long value, long bound) {
        return value >= -bound && value <= bound;
    }

    /** Not NaN, an infinity, minus zero, or too far from 1. */
    private static boolean isDecimal(Decimal128 value) {
        if (!value.isFinite()) {
            return false;
        }
        BigDecimal number = new BigDecimal(value.toString());
        return Math.abs(number.scale()) <= Decimals.MAX_SCALE && !(value.isNegative() && number.signum() == 0);
    }

    /** What the document in hand stands for, if it is a wrapper. */
    private @Nullable Kind wrapped() {
        int name = input.getPosition() + Integer.BYTES + 1;
        int end = name + WRAPPER_START.length;
        if (end > numbers.limit() || !Arrays.equals(bytes, name, end, WRAPPER_START, 0, WRAPPER_START.length)) {
            return null;
        }
        BsonReaderMark mark = reader.getMark();
        reader.readStartDocument();
        BsonType type = reader.readBsonType();
        Kind kind = type == BsonType.STRING || type == BsonType.DATE_TIME ? Kind.ofWrapper(reader.readName()) : null;
        if (kind != null) {
            reader.skipValue();
            kind = reader.readBsonType() == BsonType.END_OF_DOCUMENT ? kind : null;
        }
        mark.reset();
        return kind;
    }

    /** Writes the value in hand to a column whose type was chosen to hold it. */
    void write(Column column, SourceType stored, ValueWriter out) {
        BsonType type = reader.getCurrentBsonType();
        boolean isJson = column.type().kind() == ColumnType.Kind.JSON;
        if (type == BsonType.DOCUMENT && (!isJson || wrapped() == Kind.JSON)) {
            reader.readStartDocument();
            next();
            unwrap(column, stored, out);
            next();
            return;
        }
        switch (isJson ? BsonType.DOCUMENT : type) {
            case INT32, INT64 -> {
                long value = type == BsonType.INT32 ? reader.readInt32() : reader.readInt64();
                out.number(
                        column.type().isStoredAsLong() ? stored : WHOLE_DECIMAL,
                        column.type().isFloating() ? Values.sortable((double) value) : value);
            }
            case DOUBLE -> out.number(stored, Values.sortable(reader.readDouble()));
            case DATE_TIME -> unwrap(column, stored, out);
            case DECIMAL128 -> text(DECIMAL, reader.readDecimal128().toString(), out);
            case OBJECT_ID -> raw(OBJECT_ID, 0, 0, out);
            case BINARY ->
                raw(column.type().equals(ColumnType.TEXT) ? UUID : SourceType.BYTES, Integer.BYTES + 1, 0, out);
            default -> json(out);
        }
    }

    private void unwrap(Column column, SourceType stored, ValueWriter out) {
        ColumnType type = column.type();
        if (!type.isStoredAsLong()) {
            text(type.equals(ColumnType.JSON) ? JSON : DECIMAL, reader.readString(), out);
        } else if (reader.getCurrentBsonType() == BsonType.DATE_TIME) {
            out.number(stored, Millis.toStored(reader.readDateTime(), type));
        } else {
            String text = reader.readString();
            out.number(
                    stored,
                    Values.toLong(
                            column,
                            switch (type.kind()) {
                                case DATE -> LocalDate.parse(text);
                                case TIMESTAMP -> LocalDateTime.parse(text);
                                default -> Instant.parse(text);
                            }));
        }
    }

    /** What JSON has a type for is written as that, and the rest as MongoDB's relaxed Extended JSON. */
    private void json(ValueWriter out) {
        BsonType type = reader.getCurrentBsonType();
        switch (type) {
            case NULL -> {
                reader.readNull();
                out.nothing();
            }
            case BOOLEAN -> out.number(SourceType.BOOLEAN, reader.readBoolean() ? 1 : 0);
            case INT32 -> out.number(SourceType.INT, reader.readInt32());
            case INT64 -> out.number(SourceType.LONG, reader.readInt64());
            case STRING -> raw(SourceType.TEXT, Integer.BYTES, 1, out);
            case DOCUMENT -> {
                out.startObject();
                reader.readStartDocument();
                for (String name = next(); name != null; name = next()) {
                    out.name(name);
                    json(out);
                }
                out.endObject();
            }
            case ARRAY -> {
                out.startArray();
                reader.readStartArray();
                while (reader.readBsonType() != BsonType.END_OF_DOCUMENT) {
                    json(out);
                }
                reader.readEndArray();
                out.endArray();
            }
            default -> {
                if (type == BsonType.DOUBLE && Double.isFinite(numbers.getDouble(input.getPosition()))) {
                    out.number(SourceType.DOUBLE, Values.sortable(reader.readDouble()));
                } else {
                    extended(out);
                }
            }
        }
    }

    private void extended(ValueWriter out) {
        BinaryInput.check(
                reader.getCurrentBsonType() != BsonType.BINARY || numbers.getInt(input.getPosition()) < numbers.limit(),
                "a value is longer than its document");
        String member = new BsonDocument(
                        "",
                        new BsonValueCodec()
                                .decode(reader, DecoderContext.builder().build()))
                .toJson();
        text(
                JSON,
                member.substring(member.indexOf(':') + 1, member.length() - 1).strip(),
                out);
    }

    /** The value's own bytes, without those that frame it. */
    private void raw(SourceType source, int head, int tail, ValueWriter out) {
        int start = input.getPosition() + head;
        reader.skipValue();
        int end = input.getPosition() - tail;
        BinaryInput.check(end >= start && (tail == 0 || bytes[end] == 0), "a value has the wrong length");
        out.bytes(source, bytes, start, end - start);
    }

    private static void text(SourceType source, String text, ValueWriter out) {
        byte[] utf8 = text.getBytes(UTF_8);
        out.bytes(source, utf8, 0, utf8.length);
    }

    /** The library would put a replacement character for bytes that are not UTF-8. */
    private final class Input extends ByteBufferBsonInput {
        Input(ByteBuffer buffer) {
            super(new ByteBufNIO(buffer));
        }

        @Override
        public String readString() {
            int start = getPosition() + Integer.BYTES;
            String text = super.readString();
            SourceType.checkText(bytes, start, getPosition() - start);
            return text;
        }

        @Override
        public String readCString() {
            int start = getPosition();
            int end = start;
            int hash = 0;
            for (; bytes[end] != 0; end++) {
                hash = 31 * hash + bytes[end];
            }
            skip(end + 1 - start);
            return names.of(bytes, start, end, hash);
        }
    }
}
