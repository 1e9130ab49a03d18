package dev.basalt.spark;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Shows Spark a vector of a scan's, with no copy. */
final class SparkVector extends org.apache.spark.sql.vectorized.ColumnVector {
    private static final int NANOS_PER_MICRO = 1000;

    private final String name;
    private final boolean truncatesNanos;
    private ColumnVector vector = new ColumnVector(ColumnType.LONG);
    private long[] longs = vector.longs();
    private long[] micros = {};
    private @Nullable ByteStrings dictionary;
    private UTF8String[] entries = {};
    private boolean hasNull;
    private int size;

    SparkVector(StructField field, boolean truncatesNanos) {
        super(field.dataType());
        this.name = field.name();
        this.truncatesNanos = truncatesNanos;
    }

    void show(ColumnVector next, int rows) {
        vector = next;
        size = rows;
        hasNull = next.hasNulls();
        longs = SparkTypes.hasNanos(next.type()) ? inMicros() : next.longs();
        if (next.isCoded() && !next.strings().equals(dictionary)) {
            dictionary = next.strings();
            entries = new UTF8String[dictionary.count()];
            Arrays.setAll(entries, code -> text(next.strings(), code));
        }
    }

    private long[] inMicros() {
        if (micros.length == 0) {
            micros = new long[ColumnBatch.CAPACITY];
        }
        for (int row = 0; row < size; row++) {
            long nanos = vector.getLong(row);
            if (nanos % NANOS_PER_MICRO != 0 && !truncatesNanos && !vector.isNull(row)) {
                throw new SchemaException("column " + name + " holds " + vector.get(row)
                        + ", and Spark's timestamps end at microseconds: set the option truncateNanos to cut it");
            }
            micros[row] = Math.floorDiv(nanos, NANOS_PER_MICRO);
        }
        return micros;
    }

    @Override
    public boolean hasNull() {
        return hasNull;
    }

    @Override
    public int numNulls() {
        return (int) IntStream.range(0, size).filter(vector::isNull).count();
    }

    @Override
    public boolean isNullAt(int row) {
        return hasNull && vector.isNull(row);
    }

    @Override
    public boolean getBoolean(int row) {
        return longs[row] != 0;
    }

    @Override
    public int getInt(int row) {
        return Math.toIntExact(longs[row]);
    }

    @Override
    public long getLong(int row) {
        return longs[row];
    }

    @Override
    public float getFloat(int row) {
        return (float) getDouble(row);
    }

    @Override
    public double getDouble(int row) {
        return vector.getDouble(row);
    }

    @Override
    public @Nullable Decimal getDecimal(int row, int precision, int scale) {
        ColumnType stored = vector.type();
        if (isNullAt(row)) {
            return null;
        } else if (stored.isStoredAsLong() && stored.scale() == scale && stored.precision() <= precision) {
            return Decimal.createUnsafe(longs[row], precision, scale);
        }
        BigDecimal value = (BigDecimal) requireNonNull(vector.get(row));
        Decimal decimal = Decimal.apply(value);
        if (value.stripTrailingZeros().scale() > scale || !decimal.changePrecision(precision, scale)) {
            throw new SchemaException("column " + name + " holds " + value + ", which does not fit "
                    + dataType().simpleString() + ": give the reader a schema with a decimal type that it fits");
        }
        return decimal;
    }

    @Override
    public @Nullable UTF8String getUTF8String(int row) {
        if (isNullAt(row)) {
            return null;
        }
        return vector.isCoded() ? entries[(int) longs[row]] : text(vector.strings(), (int) longs[row]);
    }

    private static UTF8String text(ByteStrings strings, int index) {
        return UTF8String.fromBytes(strings.array(), strings.offset(index), strings.length(index));
    }

    @Override
    public byte @Nullable [] getBinary(int row) {
        return (byte[]) vector.get(row);
    }

    @Override
    public byte getByte(int row) {
        throw noSuchType();
    }

    @Override
    public short getShort(int row) {
        throw noSuchType();
    }

    @Override
    public ColumnarArray getArray(int row) {
        throw noSuchType();
    }

    @Override
    public ColumnarMap getMap(int row) {
        throw noSuchType();
    }

    @Override
    public org.apache.spark.sql.vectorized.ColumnVector getChild(int ordinal) {
        throw noSuchType();
    }

    private UnsupportedOperationException noSuchType() {
        return new UnsupportedOperationException("column " + name + " is " + vector.type());
    }

    @Override
    public void close() {}
}
