package dev.basalt.scan;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.StringSink;
import java.util.Arrays;

/** Byte strings laid end to end in one array, and numbered from 0. Only the scan that fills it adds to it. */
public final class ByteStrings implements StringSink {
    private final ByteWriter bytes = new ByteWriter(0);
    private int[] offsets = new int[1];
    private int count;

    public int count() {
        return count;
    }

    @Override
    public byte[] array() {
        return bytes.array();
    }

    @Override
    public int offset(int index) {
        return offsets[index];
    }

    public int length(int index) {
        return offsets[index + 1] - offsets[index];
    }

    /** The memory that it holds, used or not. */
    public long heapBytes() {
        return bytes.array().length + (long) Integer.BYTES * offsets.length;
    }

    /** Returns the new string's index. */
    @Override
    public int add(byte[] source, int offset, int length) {
        int index = extend(length);
        System.arraycopy(source, offset, array(), offset(index), length);
        return index;
    }

    /** Adds a string for the caller to fill in {@link #array()}, and returns its index. */
    @Override
    public int extend(int length) {
        if (count + 1 == offsets.length) {
            offsets = Arrays.copyOf(offsets, Math.max(16, 2 * offsets.length));
        }
        offsets[count + 1] = bytes.extend(length) + length;
        return count++;
    }

    public void clear() {
        bytes.clear();
        count = 0;
    }
}
