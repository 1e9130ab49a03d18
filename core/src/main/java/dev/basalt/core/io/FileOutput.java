package dev.basalt.core.io;

import java.util.zip.CRC32C;

/**
 * Writes an immutable file in the frame that {@link MappedFile} reads. Closing it unfinished deletes it.
 *
 * <pre>
 * magic:4  version:4  body  footer  footerLength:4  crc32c:4      the checksum covers all but the body
 * </pre>
 */
public final class FileOutput implements AutoCloseable {
    static final int TRAILER_BYTES = 8;
    private static final int FLUSH_BYTES = 256 << 10;

    private final Directory directory;
    private final String name;
    private final FileKind kind;
    private final Directory.AppendFile file;
    private final ByteWriter buffer = new ByteWriter();
    private long flushedBytes;
    private boolean finished;

    public FileOutput(Directory directory, String name, FileKind kind) {
        this.directory = directory;
        this.name = name;
        this.kind = kind;
        this.file = directory.create(name);
        buffer.raw(kind.header());
    }

    /** The offset in the file of the next byte. */
    public long position() {
        return flushedBytes + buffer.length();
    }

    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            int part = Math.min(length - done, FLUSH_BYTES - buffer.length());
            buffer.raw(bytes, offset + done, part);
            done += part;
            if (buffer.length() == FLUSH_BYTES) {
                flush();
            }
        }
    }

    public void write(ByteWriter bytes) {
        write(bytes.array(), 0, bytes.length());
    }

    /** Ends the file and syncs it. Its name is durable only once the directory is synced. */
    public void finish(ByteWriter footer) {
        write(footer);
        byte[] length = new ByteWriter().fixedInt(footer.length()).toArray();
        buffer.raw(length).fixedInt(frameChecksum(kind.header(), footer.array(), footer.length(), length));
        flush();
        file.sync();
        file.close();
        finished = true;
    }

    static int frameChecksum(byte[] header, byte[] footer, int footerLength, byte[] trailer) {
        CRC32C crc = new CRC32C();
        crc.update(header);
        crc.update(footer, 0, footerLength);
        crc.update(trailer, 0, Integer.BYTES);
        return (int) crc.getValue();
    }

    private void flush() {
        file.append(buffer.array(), 0, buffer.length());
        flushedBytes += buffer.length();
        buffer.clear();
    }

    @Override
    public void close() {
        if (!finished) {
            finished = true;
            try {
                file.close();
            } finally {
                directory.delete(name);
            }
        }
    }
}
