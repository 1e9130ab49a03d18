package dev.basalt.columnar.encoding;

import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.BitSet;

/** The bytes with which several strings all begin. */
public final class SharedPrefix {
    public static final int MAX_BYTES = 255;

    private SharedPrefix() {}

    /** Of the strings from {@code from} up to {@code to} that are not null; empty if there is none. */
    public static byte[] of(ByteStrings values, BitSet nulls, int from, int to) {
        int first = nulls.nextClearBit(from);
        if (first >= to) {
            return new byte[0];
        }
        byte[] array = values.array();
        int start = values.offset(first);
        int length = Math.min(values.length(first), MAX_BYTES);
        for (int row = first; row < to && length > 0; row = nulls.nextClearBit(row + 1)) {
            int offset = values.offset(row);
            int end = offset + Math.min(length, values.length(row));
            int mismatch = Arrays.mismatch(array, start, start + length, array, offset, end);
            length = mismatch < 0 ? length : mismatch;
        }
        return Arrays.copyOfRange(array, start, start + length);
    }
}
