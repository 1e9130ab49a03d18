package dev.basalt.formats.parquet;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.FileTypes;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ByteStrings;
import java.math.BigInteger;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** The Parquet type that each column type is written as, and its values in the plain encoding. */
final class WrittenTypes {
    private static final int INT_DIGITS = 9;

    private WrittenTypes() {}

    static Type physical(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Type.BOOLEAN;
            case INT, DATE -> Type.INT32;
            case LONG, TIMESTAMP, INSTANT -> Type.INT64;
            case FLOAT -> Type.FLOAT;
            case DOUBLE -> Type.DOUBLE;
            case TEXT, BYTES, JSON -> Type.BYTE_ARRAY;
            case DECIMAL -> {
                if (type.isStoredAsLong()) {
                    yield type.precision() <= INT_DIGITS ? Type.INT32 : Type.INT64;
                }
                yield type.precision() == 0 ? Type.BYTE_ARRAY : Type.FIXED_LEN_BYTE_ARRAY;
            }
        };
    }

    static SchemaElement element(String name, ColumnType type) {
        SchemaElement element =
                new SchemaElement(name).setType(physical(type)).setRepetition_type(FieldRepetitionType.OPTIONAL);
        if (element.getType() == Type.FIXED_LEN_BYTE_ARRAY) {
            element.setType_length(FileTypes.DECIMAL_BYTES);
        }
        return switch (type.equals(ColumnType.DECIMAL) ? ColumnType.Kind.TEXT : type.kind()) {
            case BOOLEAN, INT, LONG, FLOAT, DOUBLE, BYTES -> element;
            case TEXT ->
                element.setLogicalType(LogicalType.STRING(new StringType())).setConverted_type(ConvertedType.UTF8);
            case JSON ->
                element.setLogicalType(LogicalType.JSON(new JsonType())).setConverted_type(ConvertedType.JSON);
            case DATE ->
                element.setLogicalType(LogicalType.DATE(new DateType())).setConverted_type(ConvertedType.DATE);
            case DECIMAL ->
                element.setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())))
                        .setConverted_type(ConvertedType.DECIMAL)
                        .setPrecision(type.precision())
                        .setScale(type.scale());
            case TIMESTAMP, INSTANT -> {
                TimeUnit unit =
                        type.scale() == 6 ? TimeUnit.MICROS(new MicroSeconds()) : TimeUnit.NANOS(new NanoSeconds());
                element.setLogicalType(
                        LogicalType.TIMESTAMP(new TimestampType(type.kind() == ColumnType.Kind.INSTANT, unit)));
                yield type.scale() == 6 ? element.setConverted_type(ConvertedType.TIMESTAMP_MICROS) : element;
            }
        };
    }

    /** Writes stored values, which for a type of strings are indexes into {@code strings}. */
    static void plain(ColumnType type, long[] values, int count, ByteStrings strings, ByteWriter out) {
        Type physical = physical(type);
        if (physical == Type.BOOLEAN) {
            for (int from = 0; from < count; from += Byte.SIZE) {
                long bits = 0;
                for (int i = from; i < Math.min(count, from + Byte.SIZE); i++) {
                    bits |= values[i] << (i - from);
                }
                out.fixedByte((int) bits);
            }
            return;
        }
        for (int i = 0; i < count; i++) {
            long value = values[i];
            switch (physical) {
                case INT32 -> out.fixedInt((int) value);
                case INT64 -> out.fixedLong(value);
                case FLOAT -> out.fixedInt(Float.floatToRawIntBits((float) Values.fromSortable(value)));
                case DOUBLE -> out.fixedLong(Values.turn(value));
                default -> string(type, strings, (int) value, out);
            }
        }
    }

    private static void string(ColumnType type, ByteStrings strings, int index, ByteWriter out) {
        if (type.kind() != ColumnType.Kind.DECIMAL) {
            out.fixedInt(strings.length(index)).raw(strings.array(), strings.offset(index), strings.length(index));
        } else if (type.precision() == 0) {
            byte[] text = FileTypes.spelledDecimal(strings, index);
            out.fixedInt(text.length).raw(text);
        } else {
            BigInteger unscaled = FileTypes.unscaled(strings, index, type);
            out.fixedLong(Long.reverseBytes(unscaled.shiftRight(Long.SIZE).longValue()))
                    .fixedLong(Long.reverseBytes(unscaled.longValue()));
        }
    }
}
