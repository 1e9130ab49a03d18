package dev.basalt.formats.arrow;

import dev.basalt.formats.binary.ValueWriter;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.scan.ColumnVector;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One field's values in one batch. Every read is checked against its buffer's bounds. */
final class Array {
    static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private static final ValueLayout.OfShort SHORT =
            ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final int VIEW_BYTES = 16;
    private static final int INLINE_BYTES = 12;

    private final Shape shape;
    private final long length;
    private final @Nullable MemorySegment validity;
    private final List<MemorySegment> buffers;
    /** For a dictionary, its parts. */
    private final List<Array> children;

    private final ByteOrder order;
    private byte[] scratch = {};

    Array(
            Shape shape,
            long length,
            @Nullable MemorySegment validity,
            List<MemorySegment> buffers,
            List<Array> children,
            ByteOrder order) {
        this.shape = shape;
        this.length = length;
        this.validity = validity;
        this.buffers = buffers;
        this.children = children;
        this.order = order;
    }

    long length() {
        return length;
    }

    /** Whether {@link #fill} takes its values in bulk, and their memory is bounded. */
    boolean isNumbers() {
        return shape.layout() == Shape.Layout.NUMBER;
    }

    void fill(long from, int rows, ValueWriter out) {
        ColumnVector vector = out.vector();
        long[] longs = vector.longs();
        MemorySegment data = buffers.getFirst();
        if (shape.width() == Long.BYTES) {
            MemorySegment.copy(data, LONG.withOrder(order), from * Long.BYTES, longs, 0, rows);
        } else {
            for (int row = 0; row < rows; row++) {
                longs[row] = number(data, from + row, shape.width());
            }
        }
        for (int row = 0; validity != null && row < rows; row++) {
            if (!bit(validity, from + row)) {
                vector.setNull(row);
            }
        }
        out.convert(shape.source(), rows);
    }

    void write(long index, ValueWriter out) {
        Objects.checkIndex(index, length);
        if (validity != null && !bit(validity, index)) {
            out.nothing();
            return;
        }
        switch (shape.layout()) {
            case NULL -> out.nothing();
            case BITS -> out.number(shape.source(), bit(buffers.getFirst(), index) ? 1 : 0);
            case NUMBER -> out.number(shape.source(), number(0, index));
            case FIXED -> bytes(buffers.getFirst(), index * shape.width(), shape.width(), out);
            case DECIMAL -> decimal(index, out);
            case VARIABLE -> {
                long start = number(0, index);
                bytes(buffers.get(1), start, number(0, index + 1) - start, out);
            }
            case VIEW -> view(index, out);
            case DICTIONARY -> entry(number(0, index), out);
            case RUNS -> children.getLast().write(children.getFirst().runOf(index), out);
            case LIST -> items(number(0, index), number(0, index + 1), out);
            case LIST_VIEW -> items(number(0, index), number(0, index) + number(1, index), out);
            case FIXED_LIST -> items(index * shape.width(), (index + 1) * shape.width(), out);
            case MAP -> map(number(0, index), number(0, index + 1), out);
            case STRUCT -> struct(index, out);
            case SPARSE_UNION -> member(index).write(index, out);
            case DENSE_UNION -> member(index).write(number(1, index), out);
        }
    }

    private static boolean bit(MemorySegment bits, long index) {
        return (bits.get(ValueLayout.JAVA_BYTE, index >> 3) >> (index & 7) & 1) != 0;
    }

    private long number(int buffer, long index) {
        return number(buffers.get(buffer), index, shape.width());
    }

    private long number(MemorySegment buffer, long index, int width) {
        long value = switch (width) {
            case Byte.BYTES -> buffer.get(ValueLayout.JAVA_BYTE, index);
            case Short.BYTES -> buffer.get(SHORT, index * Short.BYTES);
            case Integer.BYTES -> buffer.get(INT, index * Integer.BYTES);
            case Long.BYTES -> buffer.get(LONG, index * Long.BYTES);
            default -> throw new IllegalStateException("a number has " + width + " bytes");
        };
        return order == ByteOrder.BIG_ENDIAN ? Long.reverseBytes(value) >> (Long.SIZE - width * Byte.SIZE) : value;
    }

    private void bytes(MemorySegment buffer, long start, long size, ValueWriter out) {
        load(buffer, start, size);
        out.bytes(shape.source(), scratch, 0, (int) size);
    }

    private void load(MemorySegment buffer, long start, long size) {
        Objects.checkFromIndexSize(start, size, buffer.byteSize());
        if (scratch.length < size) {
            Limits.check(size, Limits.VALUE_BYTES, "bytes in a value");
            scratch = new byte[(int) size];
        }
        MemorySegment.copy(buffer, ValueLayout.JAVA_BYTE, start, scratch, 0, (int) size);
    }

    private void decimal(long index, ValueWriter out) {
        load(buffers.getFirst(), index * shape.width(), shape.width());
        if (order == ByteOrder.LITTLE_ENDIAN) {
            com.google.common.primitives.Bytes.reverse(scratch, 0, shape.width());
        }
        out.bytes(shape.source(), scratch, 0, shape.width());
    }

    /** Four ints: the size, then either the bytes themselves or a prefix, a buffer's number and an offset. */
    private void view(long index, ValueWriter out) {
        MemorySegment views = buffers.getFirst();
        long size = number(views, 4 * index, Integer.BYTES);
        if (size <= INLINE_BYTES) {
            bytes(views, index * VIEW_BYTES + Integer.BYTES, size, out);
        } else {
            bytes(
                    buffers.get(1 + (int) number(views, 4 * index + 2, Integer.BYTES)),
                    number(views, 4 * index + 3, Integer.BYTES),
                    size,
                    out);
        }
    }

    private void entry(long code, ValueWriter out) {
        // Indexes are never negative, so reading every one as unsigned serves both kinds.
        long rest = code & (-1L >>> (Long.SIZE - shape.width() * Byte.SIZE));
        int part = 0;
        for (; rest >= children.get(part).length; part++) {
            rest -= children.get(part).length;
        }
        children.get(part).write(rest, out);
    }

    /** Of these ends of runs, the first that lies beyond the index. */
    private long runOf(long index) {
        long low = 0;
        for (long high = length; low < high; ) {
            long middle = (low + high) >>> 1;
            if (number(0, middle) > index) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    private Array member(long index) {
        return children.get(shape.ids().indexOf(number(buffers.getFirst(), index, Byte.BYTES)));
    }

    private void items(long from, long to, ValueWriter out) {
        Objects.checkFromToIndex(from, to, children.getFirst().length);
        out.startArray();
        for (long item = from; item < to; item++) {
            children.getFirst().write(item, out);
        }
        out.endArray();
    }

    private void map(long from, long to, ValueWriter out) {
        List<Array> pair = children.getFirst().children;
        if (pair.getFirst().shape.type().equals(ColumnType.JSON)) {
            items(from, to, out);
            return;
        }
        Objects.checkFromToIndex(from, to, children.getFirst().length);
        out.startObject();
        for (long entry = from; entry < to; entry++) {
            out.key();
            pair.getFirst().write(entry, out);
            pair.get(1).write(entry, out);
        }
        out.endObject();
    }

    private void struct(long index, ValueWriter out) {
        out.startObject();
        for (Array child : children) {
            out.name(child.shape.name());
            child.write(index, out);
        }
        out.endObject();
    }
}
