package dev.basalt.core.io;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A sparse local file whose writes gather on the heap, and reach the system in one call for each sync. To sync a mapping
 * instead, the system must interrupt every processor for each page, which makes a sync of 100 KB three times as slow.
 */
final class LocalSyncedFile implements Directory.OverwriteFile {
    private static final int WINDOW_BYTES = 256 << 10;

    /** Above this, a sync is slow for its bytes rather than for finding them a place on the disk. */
    private static final int SMALL_SYNC_BYTES = 32 << 10;

    private static final int PAGE_BYTES = 4096;
    private static final byte[] ZEROS = new byte[256 << 10];

    private final Path path;
    private final long size;

    /** Only for its sync, which leaves out the file's times, and which an interrupt does not turn into a close. */
    private final AsynchronousFileChannel channel;

    private final ReentrantLock lock = new ReentrantLock();
    private final RandomAccessFile handle;

    /** The bytes from {@link #start} to {@link #end}, which is past all that has been written. */
    private byte[] window = new byte[PAGE_BYTES];

    private long start;
    private long end;
    private long zeroedTo;

    private LocalSyncedFile(Path path, long size, RandomAccessFile handle, AsynchronousFileChannel channel) {
        this.path = path;
        this.size = size;
        this.handle = handle;
        this.channel = channel;
    }

    static LocalSyncedFile create(Path path, long bytes) throws IOException {
        RandomAccessFile handle = new RandomAccessFile(Files.createFile(path).toFile(), "rw");
        try {
            handle.setLength(bytes);
            return new LocalSyncedFile(
                    path, bytes, handle, AsynchronousFileChannel.open(path, StandardOpenOption.WRITE));
        } catch (IOException | RuntimeException e) {
            handle.close();
            throw e;
        }
    }

    @Override
    public void reserve(long position, long length) {
        // Only a mapping needs this. Here a write or sync reports a full disk by itself.
    }

    @Override
    public void write(long position, byte[] bytes, int offset, int length) {
        long after = position + length;
        lock.lock();
        try {
            if (position < start || after - start > WINDOW_BYTES) {
                drain();
                put(position, bytes, offset, length);
                end = Math.max(end, after);
                start = end;
                return;
            }
            if (after - start > window.length) {
                window = Arrays.copyOf(window, (int) Math.min(2 * (after - start), WINDOW_BYTES));
            }
            if (position > end) {
                Arrays.fill(window, (int) (end - start), (int) (position - start), (byte) 0);
            }
            System.arraycopy(bytes, offset, window, (int) (position - start), length);
            end = Math.max(end, after);
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void sync(long position, long length) {
        lock.lock();
        try {
            drain();
            if (length <= SMALL_SYNC_BYTES && end > zeroedTo) {
                // Once zeros have their place on the disk, the syncs that overwrite them need not touch the file
                // system's journal. They grow with what has been written, so that a quiet store holds little.
                zeroedTo = Math.min(size, end + Math.clamp(end, PAGE_BYTES, ZEROS.length));
                put(end, ZEROS, 0, (int) (zeroedTo - end));
            }
        } finally {
            lock.unlock();
        }
        LocalIo.run("sync", path, () -> channel.force(false));
    }

    @Override
    public void publish() {
        lock.lock();
        try {
            drain();
        } finally {
            lock.unlock();
        }
    }

    private void drain() {
        if (end > start) {
            put(start, window, 0, (int) (end - start));
            start = end;
        }
    }

    /** In pieces, since the JDK copies each to native memory first. */
    private void put(long position, byte[] bytes, int offset, int length) {
        LocalIo.run("write", path, () -> {
            handle.seek(position);
            for (int done = 0; done < length; done += WINDOW_BYTES) {
                handle.write(bytes, offset + done, Math.min(WINDOW_BYTES, length - done));
            }
        });
    }

    @Override
    public void close() {
        LocalIo.run("close", path, () -> {
            try (channel) {
                handle.close();
            }
        });
    }
}
