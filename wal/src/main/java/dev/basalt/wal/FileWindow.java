package dev.basalt.wal;

import dev.basalt.core.io.Directory;
import org.jspecify.annotations.Nullable;

/** A part of a file held in an array, which moves by positional reads. */
final class FileWindow {
    static final int BYTES = 128 << 10;

    private final byte[] array = new byte[BYTES];
    private Directory.@Nullable InputFile file;
    private int start;
    private int end;

    byte[] array() {
        return array;
    }

    /** The file offset after the last byte held. */
    int end() {
        return end;
    }

    /** Makes the next request read the file again. */
    void forget() {
        file = null;
    }

    /**
     * Holds at least {@code length} bytes from {@code offset}, all of which lie within {@code fileBytes}, and returns
     * the index of the first.
     */
    int hold(Directory.InputFile source, int fileBytes, int offset, int length) {
        if (!source.equals(file) || offset < start || length > end - offset) {
            file = null;
            start = offset;
            end = offset + Math.min(BYTES, fileBytes - offset);
            source.read(start, array, 0, end - start);
            file = source;
        }
        return offset - start;
    }
}
