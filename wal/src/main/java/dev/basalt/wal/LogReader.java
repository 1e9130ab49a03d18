package dev.basalt.wal;

import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.model.CorruptionException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Finds the intact records of one log file. It judges single records; {@link LogReplay} judges the history. */
final class LogReader {
    /** What the start of a file shows. */
    enum State {
        /** The header is whole, so the file was finished, as were all before it. */
        READY,
        /** A crash interrupted the making of the file. */
        UNFINISHED,
        DAMAGED
    }

    static final int NONE = -1;

    private static final byte[] ZEROS = new byte[FileWindow.BYTES];

    private final Directory.InputFile file;
    private final Path path;
    private final long number;
    private final FileWindow window;
    private final Frame frame = new Frame();
    private final CRC32C crc = new CRC32C();
    private int size;
    private int salt;

    LogReader(Directory.InputFile file, Path path, long number, FileWindow window) {
        this.file = file;
        this.path = path;
        this.number = number;
        this.window = window;
    }

    long number() {
        return number;
    }

    /** The frame of the record found last. */
    Frame frame() {
        return frame;
    }

    CorruptionException damage(int offset, String problem) {
        return new CorruptionException(path, offset, problem);
    }

    /** Reads the header, which must come before all else. Another format version is an exception. */
    State start() {
        FileHeader header = readHeader();
        if (!header.isIntact()) {
            if (header.couldBeUnfinished() && skipZeros(FileHeader.BYTES) >= size) {
                return State.UNFINISHED;
            }
            // A live writer may have finished the file meanwhile.
            header = readHeader();
        }
        salt = header.salt();
        if (!header.isIntact()) {
            recoverSalt();
            return State.DAMAGED;
        }
        try {
            FileKind.LOG.checkHeader(path, header.array());
        } catch (CorruptionException notALog) {
            return State.DAMAGED;
        }
        return header.number() == number ? State.READY : State.DAMAGED;
    }

    private FileHeader readHeader() {
        window.forget();
        size = (int) Math.min(file.size(), Integer.MAX_VALUE);
        byte[] bytes = new byte[FileHeader.BYTES];
        file.read(0, bytes, 0, Math.min(size, bytes.length));
        return new FileHeader(bytes);
    }

    /** The first record's place is certain, so it can stand in for a damaged header, if a second one agrees with it. */
    private void recoverSalt() {
        if (readFrame(FileHeader.BYTES) && hasIntactBody(FileHeader.BYTES)) {
            int stored = salt;
            salt = frame.impliedSalt();
            if (!isRecord(FileHeader.BYTES + frame.length())) {
                salt = stored;
            }
        }
    }

    /** The place that the header's mark proves synced, or null when it has none. */
    @Nullable
    Position mark() {
        int offset = readHeader().mark();
        return offset > 0 ? new Position(number, offset) : null;
    }

    boolean isRecord(int offset) {
        return readFrame(offset) && frame.impliedSalt() == salt && hasIntactBody(offset);
    }

    /** As {@link #isRecord}, by the file's bytes of this moment. */
    boolean isRecordNow(int offset) {
        window.forget();
        return isRecord(offset);
    }

    /** The offset of the first intact record at or after {@code from}, or {@link #NONE}. */
    int nextRecord(int from) {
        for (int offset = from; offset <= size - Frame.BYTES; offset++) {
            if (isRecord(offset)) {
                return offset;
            }
            if (frame.length() == 0) {
                // A length is never zero, so the next one holds the next byte that is not.
                int lengthEnd = Frame.LENGTH_AT + Integer.BYTES;
                offset = Math.max(offset, skipZeros(offset + lengthEnd) - lengthEnd);
            }
        }
        return NONE;
    }

    /** Makes bytes of the file available in the window's array, and returns the index of the first. */
    int hold(int offset, int length) {
        return window.hold(file, size, offset, length);
    }

    void read(int offset, byte[] target) {
        // In pieces, because one read of it all would pass through a native buffer of the same size.
        for (int done = 0; done < target.length; done += FileWindow.BYTES) {
            file.read((long) offset + done, target, done, Math.min(FileWindow.BYTES, target.length - done));
        }
    }

    private boolean readFrame(int offset) {
        if (offset > size - Frame.BYTES) {
            return false;
        }
        frame.read(window.array(), hold(offset, Frame.BYTES), number, offset);
        return frame.length() >= Frame.BYTES && frame.length() <= size - offset;
    }

    private boolean hasIntactBody(int offset) {
        crc.reset();
        int end = offset + frame.length();
        for (int at = offset + Frame.BYTES; at < end; ) {
            int length = Math.min(FileWindow.BYTES, end - at);
            crc.update(window.array(), hold(at, length), length);
            at += length;
        }
        return (int) crc.getValue() == frame.bodyChecksum();
    }

    /** The offset of the first byte from here on that is not zero, or one not below the size. */
    private int skipZeros(int from) {
        int offset = from;
        while (offset < size) {
            int index = hold(offset, 1);
            int length = window.end() - offset;
            int mismatch = Arrays.mismatch(window.array(), index, index + length, ZEROS, 0, length);
            if (mismatch >= 0) {
                return offset + mismatch;
            }
            offset += length;
        }
        return offset;
    }
}
