package dev.basalt.core.io;

import dev.basalt.model.CorruptionException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.zip.CRC32C;

/**
 * A file that {@link FileOutput} wrote, mapped whole, with its frame checked. The body's checksums are its reader's job.
 *
 * <p>Any thread may read it. After {@link #close()} a read throws {@link IllegalStateException}. Native code escapes
 * that check, so bytes are copied to the heap before they go to zstd.
 */
public final class MappedFile implements AutoCloseable {
    public static final ValueLayout.OfShort SHORT = ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    public static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    public static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    private final Path path;
    private final Arena arena;
    private final MemorySegment segment;
    private final long footerOffset;
    private final int fingerprint;

    private MappedFile(Path path, FileKind kind, Arena arena, MemorySegment segment) {
        this.path = path;
        this.arena = arena;
        this.segment = segment;
        long trailerOffset = segment.byteSize() - FileOutput.TRAILER_BYTES;
        if (trailerOffset < FileKind.HEADER_BYTES) {
            throw damage(0, "the file is too short");
        }
        prefetch(0, FileKind.HEADER_BYTES);
        kind.checkMagic(path, copy(0, FileKind.HEADER_BYTES));
        prefetch(trailerOffset, FileOutput.TRAILER_BYTES);
        int footerLength = segment.get(INT, trailerOffset);
        footerOffset = trailerOffset - footerLength;
        if (footerLength < 0 || footerOffset < FileKind.HEADER_BYTES) {
            throw damage(trailerOffset, "the file is cut short, or its footer's length is wrong");
        }
        // Checked in place: a damaged length must not decide how much is copied to the heap.
        prefetch(footerOffset, footerLength);
        CRC32C crc = new CRC32C();
        crc.update(segment.asSlice(0, FileKind.HEADER_BYTES).asByteBuffer());
        crc.update(segment.asSlice(footerOffset, footerLength).asByteBuffer());
        crc.update(segment.asSlice(trailerOffset, Integer.BYTES).asByteBuffer());
        fingerprint = (int) crc.getValue();
        if (fingerprint != segment.get(INT, trailerOffset + Integer.BYTES)) {
            throw damage(footerOffset, "the header or footer does not match its checksum");
        }
        kind.checkHeader(path, copy(0, FileKind.HEADER_BYTES));
    }

    @SuppressWarnings("MustBeClosedChecker") // The file owns the arena, and closes it with itself.
    public static MappedFile open(Directory directory, String name, FileKind kind) {
        Arena arena = Arena.ofShared();
        try (Directory.InputFile file = directory.open(name)) {
            return new MappedFile(directory.path().resolve(name), kind, arena, file.map(arena));
        } catch (RuntimeException e) {
            arena.close();
            throw e;
        }
    }

    public Path path() {
        return path;
    }

    /** The whole file, so offsets are those that {@link FileOutput#position()} gave. */
    public MemorySegment segment() {
        return segment;
    }

    /** Where the body ends. */
    public long footerOffset() {
        return footerOffset;
    }

    /** The frame's checksum, which tells this file from another of the same size. */
    public int fingerprint() {
        return fingerprint;
    }

    /** Parses the footer. Whatever the parser cannot make sense of is reported as damage. */
    public <T> T readFooter(Function<ByteReader, T> parser) {
        int length = (int) (segment.byteSize() - FileOutput.TRAILER_BYTES - footerOffset);
        try {
            return parser.apply(new ByteReader(copy(footerOffset, length)));
        } catch (RuntimeException e) {
            throw malformed(footerOffset, e);
        }
    }

    /** Checks that a part of the body has the given CRC32C. The bounds may come from the file, and are checked too. */
    public void check(long offset, int length, int expectedCrc, String what) {
        if (offset < FileKind.HEADER_BYTES || length < 0 || offset > footerOffset - length) {
            throw damage(offset, what + " lies outside the file");
        }
        CRC32C crc = new CRC32C();
        crc.update(segment.asSlice(offset, length).asByteBuffer());
        if ((int) crc.getValue() != expectedCrc) {
            throw damage(offset, what + " does not match its checksum");
        }
    }

    /** Reads just this part from disk, where a page fault would read a whole window ahead. It costs a system call. */
    public void prefetch(long offset, long length) {
        if (segment.isMapped()) {
            segment.asSlice(offset, length).load();
        }
    }

    public byte[] copy(long offset, int length) {
        return segment.asSlice(offset, length).toArray(ValueLayout.JAVA_BYTE);
    }

    public CorruptionException damage(long offset, String problem) {
        return new CorruptionException(path, offset, problem);
    }

    /**
     * What to throw when decoding failed on bytes that passed their checksum. Errors that already say what is wrong,
     * and use after close, come back as they are.
     */
    public RuntimeException malformed(long offset, RuntimeException cause) {
        return cause instanceof CorruptionException || !arena.scope().isAlive()
                ? cause
                : new CorruptionException(path, offset, "its contents are malformed", cause);
    }

    /** Unmaps the file. This briefly stops every thread, so it belongs off the request path. */
    @Override
    public void close() {
        arena.close();
    }
}
