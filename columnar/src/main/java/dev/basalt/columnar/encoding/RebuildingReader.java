package dev.basalt.columnar.encoding;

import java.util.Arrays;

/** A reader that rebuilds each string in a buffer of its own. */
abstract class RebuildingReader extends StringReader {
    private static final byte[] EMPTY = {};

    /** Holds the current string from its start, once {@link #seek} has returned. */
    byte[] current = EMPTY;

    /** Makes room for a string, and forgets the current one. */
    final void reserve(int bytes) {
        if (current.length < bytes) {
            current = new byte[Math.max(bytes, current.length + current.length / 2)];
        }
    }

    @Override
    public final void copy(int from, byte[] target, int targetOffset, int length) {
        System.arraycopy(current, from, target, targetOffset, length);
    }

    @Override
    public final int compare(int row, byte[] other, int offset, int length) {
        int own = seek(row);
        return Arrays.compareUnsigned(current, 0, own, other, offset, offset + length);
    }
}
