package dev.basalt.spark;

import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Column types, between Basalt and Spark. */
final class SparkTypes {
    /** In a string field's metadata, so that a JSON column is one again when it is written. */
    private static final String JSON_MARK = "basalt.json";

    private SparkTypes() {}

    static StructType of(Schema schema) {
        return new StructType(RowNumbers.visible(schema).stream()
                .map(column -> new StructField(
                        column.name(),
                        of(column.type()),
                        true,
                        column.type().equals(ColumnType.JSON)
                                ? new MetadataBuilder()
                                        .putBoolean(JSON_MARK, true)
                                        .build()
                                : Metadata.empty()))
                .toArray(StructField[]::new));
    }

    private static DataType of(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> DataTypes.BooleanType;
            case INT -> DataTypes.IntegerType;
            case LONG -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
            case DECIMAL ->
                type.equals(ColumnType.DECIMAL)
                        ? DecimalType.SYSTEM_DEFAULT()
                        : new DecimalType(type.precision(), type.scale());
            case TEXT, JSON -> DataTypes.StringType;
            case BYTES -> DataTypes.BinaryType;
            case DATE -> DataTypes.DateType;
            case TIMESTAMP -> DataTypes.TimestampNTZType;
            case INSTANT -> DataTypes.TimestampType;
        };
    }

    /** A decimal may be read at any precision and scale: each value is checked. */
    static void checkReadable(StructField field, Schema schema, Object store) {
        if (!schema.has(field.name())) {
            throw new SchemaException(store + " has no column " + field.name());
        }
        ColumnType type = schema.column(field.name()).type();
        if (!of(type).equals(field.dataType())
                && !(type.kind() == ColumnType.Kind.DECIMAL && field.dataType() instanceof DecimalType)) {
            throw new SchemaException("in " + store + ", column " + field.name() + " is " + type + ", not "
                    + field.dataType().simpleString());
        }
    }

    static boolean hasNanos(ColumnType type) {
        return type.equals(ColumnType.TIMESTAMP_NANOS) || type.equals(ColumnType.INSTANT_NANOS);
    }

    static ColumnType stored(StructField field) {
        return switch (field.dataType()) {
            case BooleanType _ -> ColumnType.BOOLEAN;
            case ByteType _, ShortType _, IntegerType _ -> ColumnType.INT;
            case LongType _ -> ColumnType.LONG;
            case FloatType _ -> ColumnType.FLOAT;
            case DoubleType _ -> ColumnType.DOUBLE;
            case DecimalType decimal -> ColumnType.decimal(decimal.precision(), decimal.scale());
            case StringType _ -> field.metadata().contains(JSON_MARK) ? ColumnType.JSON : ColumnType.TEXT;
            case BinaryType _ -> ColumnType.BYTES;
            case DateType _ -> ColumnType.DATE;
            case TimestampNTZType _ -> ColumnType.TIMESTAMP;
            case TimestampType _ -> ColumnType.INSTANT;
            default ->
                throw new SchemaException("Basalt cannot hold column " + field.name() + " of type "
                        + field.dataType().simpleString() + ": convert it first, with to_json if it is nested");
        };
    }
}
