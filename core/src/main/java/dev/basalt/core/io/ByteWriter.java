package dev.basalt.core.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.KeyRange;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** A growing byte array. Fixed-width numbers are little-endian, and variable ones are LEB128. */
public final class ByteWriter {
    static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int MAX_VARINT_BYTES = 10;
    private static final int MAX_GROWTH_BYTES = 64 << 20;

    private byte[] bytes;
    private int length;

    public ByteWriter() {
        this(64);
    }

    public ByteWriter(int capacity) {
        bytes = new byte[capacity];
    }

    /** The bytes so far are its first {@link #length()}. A later write may replace the array. */
    public byte[] array() {
        return bytes;
    }

    public int length() {
        return length;
    }

    public void clear() {
        length = 0;
    }

    /** The bytes so far, in an array of their length. The writer is not used afterwards, as this may be its own array. */
    public byte[] toArray() {
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    }

    public int checksum() {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return (int) crc.getValue();
    }

    /** Adds {@code count} bytes of no set value for the caller to fill, and returns their offset in {@link #array()}. */
    public int extend(int count) {
        ensure(count);
        length += count;
        return length - count;
    }

    public ByteWriter fixedByte(int value) {
        ensure(1);
        bytes[length++] = (byte) value;
        return this;
    }

    public ByteWriter flag(boolean value) {
        return fixedByte(value ? 1 : 0);
    }

    public ByteWriter fixedInt(int value) {
        int at = extend(Integer.BYTES);
        INT.set(bytes, at, value);
        return this;
    }

    public ByteWriter fixedLong(long value) {
        int at = extend(Long.BYTES);
        LONG.set(bytes, at, value);
        return this;
    }

    public ByteWriter unsigned(long value) {
        ensure(MAX_VARINT_BYTES);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[length++] = (byte) (rest | 0x80);
        }
        bytes[length++] = (byte) rest;
        return this;
    }

    /** Zigzag, so that small negative numbers stay short. */
    public ByteWriter signed(long value) {
        return unsigned((value << 1) ^ (value >> 63));
    }

    public ByteWriter raw(byte[] source) {
        return raw(source, 0, source.length);
    }

    public ByteWriter raw(byte[] source, int offset, int count) {
        int at = extend(count);
        System.arraycopy(source, offset, bytes, at, count);
        return this;
    }

    /** The length, then the bytes. */
    public ByteWriter sized(byte[] source) {
        return unsigned(source.length).raw(source);
    }

    public ByteWriter text(String text) {
        return sized(text.getBytes(UTF_8));
    }

    /** The start, whether there is an end, and the end. */
    public ByteWriter range(KeyRange range) {
        byte[] end = range.end();
        sized(range.start()).flag(end != null);
        return end == null ? this : sized(end);
    }

    private void ensure(int count) {
        if (count > bytes.length - length) {
            int needed = Math.addExact(length, count);
            bytes = Arrays.copyOf(bytes, Math.max(needed, bytes.length + Math.min(bytes.length, MAX_GROWTH_BYTES)));
        }
    }
}
