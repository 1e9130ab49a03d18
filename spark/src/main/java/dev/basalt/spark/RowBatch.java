package dev.basalt.spark;

import dev.basalt.bulk.BulkWriter;
import dev.basalt.core.row.Values;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Collects Spark's rows as a batch, and refuses a key that comes twice. */
final class RowBatch {
    private final Schema schema;
    private final DataType[] types;
    private final ColumnBatch batch;
    private final int[] key;
    private final long[] lastNumbers;
    private final byte[][] lastBytes;
    private boolean isFirst = true;

    RowBatch(Schema schema, StructType fields) {
        this.schema = schema;
        this.types = Stream.of(fields.fields()).map(StructField::dataType).toArray(DataType[]::new);
        this.batch = new ColumnBatch(schema.columns());
        this.key = schema.key().stream()
                .mapToInt(column -> schema.indexOf(column.name()))
                .toArray();
        this.lastNumbers = new long[key.length];
        this.lastBytes = new byte[key.length][0];
    }

    /** Returns about how many bytes the row has. */
    long add(InternalRow row) {
        int at = batch.size();
        long bytes = (long) Long.BYTES * types.length;
        for (int i = 0; i < types.length; i++) {
            Column column = schema.columns().get(i);
            ColumnVector vector = batch.column(i);
            if (row.isNullAt(i)) {
                if (!column.nullable()) {
                    throw new SchemaException("column " + column.name() + " cannot be null");
                }
                vector.setNull(at);
            } else if (column.type().isStoredAsLong()) {
                vector.longs()[at] = number(row, i);
            } else {
                byte[] value = bytes(row, i, column);
                vector.longs()[at] = vector.strings().add(value, 0, value.length);
                bytes += value.length;
            }
        }
        checkNewKey(at);
        batch.setSize(at + 1);
        return bytes;
    }

    private long number(InternalRow row, int i) {
        return switch (types[i]) {
            case IntegerType _, DateType _ -> row.getInt(i);
            case DoubleType _ -> Values.sortable(row.getDouble(i));
            case FloatType _ -> Values.sortable(row.getFloat(i));
            case BooleanType _ -> row.getBoolean(i) ? 1 : 0;
            case ByteType _ -> row.getByte(i);
            case ShortType _ -> row.getShort(i);
            case DecimalType decimal ->
                row.getDecimal(i, decimal.precision(), decimal.scale()).toUnscaledLong();
            default -> row.getLong(i);
        };
    }

    private byte[] bytes(InternalRow row, int i, Column column) {
        if (types[i] instanceof DecimalType decimal) {
            return Values.toBytes(
                    column,
                    row.getDecimal(i, decimal.precision(), decimal.scale()).toJavaBigDecimal());
        } else if (types[i] instanceof BinaryType) {
            return row.getBinary(i);
        }
        UTF8String text = row.getUTF8String(i);
        if (column.type().kind() != ColumnType.Kind.BYTES && !text.isValid()) {
            throw new SchemaException(
                    "column " + column.name() + " holds a string that is not UTF-8: cast it to binary");
        }
        return column.type().equals(ColumnType.JSON) ? Values.toBytes(column, text.toString()) : text.getBytes();
    }

    /** The writer checks the order too, but only within one file, and cannot name the key. */
    private void checkNewKey(int at) {
        boolean same = !isFirst;
        isFirst = false;
        for (int i = 0; i < key.length; i++) {
            ColumnVector vector = batch.column(key[i]);
            if (vector.type().isStoredAsLong()) {
                same &= lastNumbers[i] == vector.getLong(at);
                lastNumbers[i] = vector.getLong(at);
            } else {
                ByteStrings strings = vector.strings();
                int index = (int) vector.getLong(at);
                byte[] value = Arrays.copyOfRange(
                        strings.array(), strings.offset(index), strings.offset(index) + strings.length(index));
                same &= Arrays.equals(lastBytes[i], value);
                lastBytes[i] = value;
            }
        }
        if (same) {
            Object[] values = IntStream.of(key)
                    .mapToObj(column -> batch.column(column).get(at))
                    .toArray();
            throw new SchemaException(
                    "two rows have the key " + Arrays.deepToString(values) + ": keep one, as with dropDuplicates");
        }
    }

    boolean isFull() {
        return batch.size() == ColumnBatch.CAPACITY;
    }

    void moveTo(BulkWriter file) {
        if (batch.size() > 0) {
            file.add(batch);
        }
        batch.clear();
    }
}
