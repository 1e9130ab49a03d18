package dev.basalt.formats.arrow;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Values;
import dev.basalt.formats.binary.BinaryInput;
import dev.basalt.formats.binary.FileTypes;
import dev.basalt.formats.spi.Field;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** Gathers our small batches into Arrow's larger ones. */
final class RecordBatches {
    private static final int FULL_ROWS = 1 << 16;

    private final List<Field> fields;
    private final List<Buffers> columns;
    private int rows;

    RecordBatches(List<Field> fields) {
        this.fields = fields;
        columns = fields.stream().map(Buffers::new).toList();
    }

    Schema schema() {
        List<String> names = FileTypes.names(fields);
        return new Schema(IntStream.range(0, names.size())
                .mapToObj(i -> new org.apache.arrow.vector.types.pojo.Field(
                        names.get(i), type(fields.get(i).type()), null))
                .toList());
    }

    private static FieldType type(ColumnType type) {
        TimeUnit unit = type.scale() == 6 ? TimeUnit.MICROSECOND : TimeUnit.NANOSECOND;
        return switch (type.kind()) {
            case BOOLEAN -> FieldType.nullable(ArrowType.Bool.INSTANCE);
            case INT -> FieldType.nullable(new ArrowType.Int(Integer.SIZE, true));
            case LONG -> FieldType.nullable(new ArrowType.Int(Long.SIZE, true));
            case FLOAT -> FieldType.nullable(new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
            case DOUBLE -> FieldType.nullable(new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE));
            case DECIMAL ->
                type.precision() == 0
                        ? markedText(Map.of(FileTypes.TYPE_KEY, FileTypes.DECIMAL_MARK))
                        : FieldType.nullable(new ArrowType.Decimal(
                                type.precision(), type.scale(), FileTypes.DECIMAL_BYTES * Byte.SIZE));
            case TEXT -> FieldType.nullable(ArrowType.Utf8.INSTANCE);
            case BYTES -> FieldType.nullable(ArrowType.Binary.INSTANCE);
            case JSON ->
                markedText(com.google.common.collect.ImmutableMap.of(
                        Shape.EXTENSION_KEY, Shape.JSON_EXTENSION, "ARROW:extension:metadata", ""));
            case DATE -> FieldType.nullable(new ArrowType.Date(DateUnit.DAY));
            case TIMESTAMP -> FieldType.nullable(new ArrowType.Timestamp(unit, null));
            case INSTANT -> FieldType.nullable(new ArrowType.Timestamp(unit, "UTC"));
        };
    }

    private static FieldType markedText(Map<String, String> metadata) {
        return new FieldType(true, ArrowType.Utf8.INSTANCE, null, metadata);
    }

    /** Returns whether there is now enough to {@link #take}. */
    boolean add(ColumnBatch batch) {
        long bytes = 0;
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).add(batch.column(i), rows, batch.size());
            bytes += columns.get(i).data.length();
        }
        rows += batch.size();
        return rows >= FULL_ROWS || bytes >= BinaryInput.FULL_BYTES;
    }

    boolean isEmpty() {
        return rows == 0;
    }

    /** The rows so far, which the caller closes. */
    ArrowRecordBatch take(BufferAllocator allocator) {
        List<ArrowFieldNode> nodes = new ArrayList<>();
        List<ArrowBuf> buffers = new ArrayList<>();
        try {
            for (Buffers column : columns) {
                nodes.add(new ArrowFieldNode(rows, column.nulls.cardinality()));
                column.drain(rows, (bytes, length) -> {
                    buffers.add(allocator.buffer(length));
                    buffers.getLast().writeBytes(bytes, 0, length);
                });
            }
            return new ArrowRecordBatch(rows, nodes, buffers);
        } finally {
            buffers.forEach(ArrowBuf::close);
            rows = 0;
        }
    }

    private static final class Buffers {
        final BitSet nulls = new BitSet();
        final ByteWriter data = new ByteWriter();

        private final Field field;
        private final BitSet truths = new BitSet();
        private final ByteWriter offsets = new ByteWriter();

        Buffers(Field field) {
            this.field = field;
        }

        void add(ColumnVector vector, int first, int size) {
            ColumnType type = field.type();
            long[] longs = vector.longs();
            for (int row = 0; row < size; row++) {
                boolean isNull = vector.isNull(row);
                if (isNull) {
                    nulls.set(first + row);
                }
                long value = isNull ? 0 : longs[row];
                switch (type.kind()) {
                    case BOOLEAN -> truths.set(first + row, value != 0);
                    case INT -> data.fixedInt((int) value);
                    case DATE -> data.fixedInt(FileTypes.days(value, field));
                    case LONG, TIMESTAMP, INSTANT -> data.fixedLong(value);
                    case FLOAT -> data.fixedInt(Float.floatToRawIntBits((float) Values.fromSortable(value)));
                    case DOUBLE -> data.fixedLong(Values.turn(value));
                    case DECIMAL -> addDecimal(vector.strings(), value, isNull);
                    case TEXT, BYTES, JSON -> addString(vector.strings(), (int) value, isNull);
                }
            }
        }

        private void addString(ByteStrings strings, int index, boolean isNull) {
            offsets.fixedInt(data.length());
            if (!isNull) {
                data.raw(strings.array(), strings.offset(index), strings.length(index));
            }
        }

        private void addDecimal(ByteStrings strings, long value, boolean isNull) {
            if (field.type().precision() == 0) {
                offsets.fixedInt(data.length());
                if (!isNull) {
                    data.raw(FileTypes.spelledDecimal(strings, (int) value));
                }
            } else if (isNull || field.type().isStoredAsLong()) {
                data.fixedLong(value).fixedLong(value >> (Long.SIZE - 1));
            } else {
                BigInteger unscaled = FileTypes.unscaled(strings, (int) value, field.type());
                data.fixedLong(unscaled.longValue())
                        .fixedLong(unscaled.shiftRight(Long.SIZE).longValue());
            }
        }

        /** Hands over each buffer, in Arrow's order. */
        void drain(int rows, java.util.function.ObjIntConsumer<byte[]> out) {
            int bitmapBytes = Math.ceilDiv(rows, Byte.SIZE);
            nulls.flip(0, rows);
            out.accept(Arrays.copyOf(nulls.toByteArray(), bitmapBytes), bitmapBytes);
            if (offsets.length() > 0) {
                out.accept(offsets.fixedInt(data.length()).array(), offsets.length());
            }
            if (field.type().kind() == ColumnType.Kind.BOOLEAN) {
                data.raw(Arrays.copyOf(truths.toByteArray(), bitmapBytes));
            }
            out.accept(data.array(), data.length());
            nulls.clear();
            truths.clear();
            offsets.clear();
            data.clear();
        }
    }
}
