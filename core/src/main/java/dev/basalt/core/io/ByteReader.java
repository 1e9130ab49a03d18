package dev.basalt.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Reads what a {@link ByteWriter} wrote. Reading past the end throws {@link IndexOutOfBoundsException}. */
public final class ByteReader {
    private final byte[] bytes;
    private final int end;
    private int position;

    public ByteReader(byte[] bytes) {
        this(bytes, 0, bytes.length);
    }

    public ByteReader(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.position = offset;
        this.end = offset + length;
    }

    public int remaining() {
        return end - position;
    }

    /** Passes over {@code count} bytes, and returns their offset in the array. */
    public int skip(int count) {
        int at = Objects.checkFromIndexSize(position, count, end);
        position += count;
        return at;
    }

    /** From 0 to 255. */
    public int fixedByte() {
        return bytes[Objects.checkIndex(position++, end)] & 0xFF;
    }

    public boolean flag() {
        return fixedByte() != 0;
    }

    public int fixedInt() {
        return (int) ByteWriter.INT.get(bytes, skip(Integer.BYTES));
    }

    public long fixedLong() {
        return (long) ByteWriter.LONG.get(bytes, skip(Long.BYTES));
    }

    public long unsigned() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            int next = fixedByte();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
    }

    /** An unsigned number that must fit an int. */
    public int unsignedInt() {
        return (int) Objects.checkIndex(unsigned(), Integer.MAX_VALUE + 1L);
    }

    /** How many things follow, each of at least one byte: so it is safe to allocate by. */
    public int count() {
        long count = unsigned();
        return (int) Objects.checkIndex(count, remaining() + 1L);
    }

    public long signed() {
        long zigzag = unsigned();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    public byte[] sized() {
        int count = count();
        int at = skip(count);
        return Arrays.copyOfRange(bytes, at, at + count);
    }

    public String text() {
        return new String(sized(), UTF_8);
    }

    public KeyRange range() {
        return KeyRange.between(sized(), flag() ? sized() : null);
    }

    /** A count, then that many elements. */
    public <T> List<T> list(Function<ByteReader, T> element) {
        List<T> list = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            list.add(element.apply(this));
        }
        return List.copyOf(list);
    }
}
