package dev.basalt.bulk;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.io.ByteWriter;

/** One entry in buffers of its own, in the form that a file's writer takes. It has no entry after it. */
final class HeldEntry extends EntryCursor {
    final ByteWriter keyBytes = new ByteWriter();
    final ByteWriter valueBytes = new ByteWriter();

    /** Stands on what the buffers now hold. */
    EntryCursor asCursor() {
        key = keyBytes.array();
        keyLength = keyBytes.length();
        valueLength = valueBytes.length();
        return this;
    }

    @Override
    public boolean next() {
        return false;
    }

    @Override
    public boolean skipTo(byte[] boundary) {
        return false;
    }

    @Override
    public void readValue(int from, byte[] target, int targetOffset, int length) {
        System.arraycopy(valueBytes.array(), from, target, targetOffset, length);
    }
}
