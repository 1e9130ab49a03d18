package dev.basalt.core.io;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;

/** A sparse local file, written through one mapping. */
final class LocalOverwriteFile implements Directory.OverwriteFile {
    private static final int PAGE_BYTES = 4096;

    /**
     * A large write is cheaper by the byte, but gives the page cache a large folio, which each small sync then writes
     * whole. So only a reservation of at least this size is zeroed in large writes, and any other page by page.
     */
    private static final int BULK_BYTES = 256 << 10;

    private static final byte[] ZEROS = new byte[BULK_BYTES];

    private final Path path;
    private final RandomAccessFile handle;
    private final Arena arena;
    private final MemorySegment mapping;
    private final ReentrantLock reserving = new ReentrantLock();

    private LocalOverwriteFile(Path path, RandomAccessFile handle, Arena arena, MemorySegment mapping) {
        this.path = path;
        this.handle = handle;
        this.arena = arena;
        this.mapping = mapping;
    }

    @SuppressWarnings("MustBeClosedChecker") // The file owns the arena, and closes it with itself.
    static LocalOverwriteFile create(Path path, long bytes) throws IOException {
        RandomAccessFile handle = new RandomAccessFile(Files.createFile(path).toFile(), "rw");
        Arena arena = Arena.ofShared();
        try {
            handle.setLength(bytes);
            return new LocalOverwriteFile(path, handle, arena, LocalIo.map(path, true, arena));
        } catch (IOException | RuntimeException e) {
            arena.close();
            handle.close();
            throw e;
        }
    }

    @Override
    public void reserve(long position, long length) {
        reserving.lock();
        try {
            handle.seek(position);
            int pieceBytes = length >= BULK_BYTES ? BULK_BYTES : PAGE_BYTES;
            for (long done = 0; done < length; done += pieceBytes) {
                handle.write(ZEROS, 0, (int) Math.min(pieceBytes, length - done));
            }
            // Takes the page faults here, so that the thread that writes does not.
            for (long done = 0; done < length; done += PAGE_BYTES) {
                mapping.set(ValueLayout.JAVA_BYTE, position + done, (byte) 0);
            }
        } catch (IOException | InternalError e) {
            throw LocalIo.failure("write", path, e);
        } finally {
            reserving.unlock();
        }
    }

    @Override
    public void write(long position, byte[] bytes, int offset, int length) {
        try {
            MemorySegment.copy(bytes, offset, mapping, ValueLayout.JAVA_BYTE, position, length);
        } catch (InternalError fault) {
            // How the JVM reports SIGBUS: a copy-on-write file system can run out of space even under a reserved page.
            throw LocalIo.failure("write", path, fault);
        }
    }

    @Override
    public void sync(long position, long length) {
        LocalIo.run("sync", path, () -> mapping.asSlice(position, length).force());
    }

    @Override
    public void close() {
        try (arena) {
            LocalIo.run("close", path, handle::close);
        }
    }
}
