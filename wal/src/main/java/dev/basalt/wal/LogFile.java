package dev.basalt.wal;

import dev.basalt.core.RefCount;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.model.StorageException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * One log file being written. The appending thread writes and moves the end, one thread at a time syncs, and any thread
 * reserves. Threads other than the appending one hold a reference while they use it.
 */
final class LogFile {
    private static final int FIRST_RESERVE_BYTES = 4096;

    private final Directory.OverwriteFile file;
    private final FileHeader header;
    private final long number;
    private final int salt;
    private final int size;
    private final RefCount references = new RefCount();
    private final AtomicInteger end = new AtomicInteger(FileHeader.BYTES);

    /** Fair, so that an append waits for one step of the background thread and not for all of them. */
    private final ReentrantLock reserving = new ReentrantLock(true);

    private volatile int reserved;
    private int synced = FileHeader.BYTES;

    private LogFile(Directory.OverwriteFile file, long number, int size) {
        this.file = file;
        this.number = number;
        this.size = size;
        this.salt = ThreadLocalRandom.current().nextInt();
        this.header = FileHeader.of(number, salt);
    }

    /** Makes a file whose name and header are durable, so that recovery may count on both once it holds a record. */
    static LogFile create(Directory directory, long number, int size, boolean syncsOften) {
        LogFile log = new LogFile(directory.createSized(FileKind.LOG.fileName(number), size, syncsOften), number, size);
        try {
            log.reserve(FileHeader.BYTES + Frame.BYTES, FIRST_RESERVE_BYTES);
            log.file.write(0, log.header.array(), 0, FileHeader.BYTES);
            log.file.sync(0, FileHeader.BYTES);
            directory.sync();
            return log;
        } catch (StorageException e) {
            log.release();
            try {
                directory.delete(log.name());
            } catch (StorageException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    long number() {
        return number;
    }

    String name() {
        return FileKind.LOG.fileName(number);
    }

    int salt() {
        return salt;
    }

    /** The offset after the last whole record. */
    int end() {
        return end.getAcquire();
    }

    boolean fits(long bytes) {
        return bytes <= size - end();
    }

    boolean isReserved(long upTo) {
        return reserved >= Math.min(upTo, size);
    }

    /** Reserves up to an offset or the end of the file, in steps that end at multiples of {@code stepBytes}. */
    void reserve(long upTo, int stepBytes) {
        while (!isReserved(upTo)) {
            reserving.lock();
            try {
                if (!isReserved(upTo)) {
                    int from = reserved;
                    int length = Math.min(size - from, stepBytes - from % stepBytes);
                    file.reserve(from, length);
                    reserved = from + length;
                }
            } finally {
                reserving.unlock();
            }
        }
    }

    void writePastEnd(int distance, byte[] bytes, int offset, int length) {
        file.write((long) end() + distance, bytes, offset, length);
    }

    void advanceEnd(int bytes) {
        end.setRelease(end() + bytes);
    }

    void publish() {
        file.publish();
    }

    /** Makes every whole record durable, and returns the offset after them. */
    int sync() {
        int upTo = end();
        if (upTo > synced) {
            file.sync(synced, upTo - synced);
            synced = upTo;
        }
        return upTo;
    }

    /** Records in the header, durably, how far the file has been synced. */
    void mark() {
        if (header.mark() != synced) {
            header.setMark(synced);
            int length = FileHeader.BYTES - FileHeader.MARK_AT;
            file.write(FileHeader.MARK_AT, header.array(), FileHeader.MARK_AT, length);
            file.sync(FileHeader.MARK_AT, length);
        }
    }

    /** Returns false when the file has been closed. */
    boolean tryRetain() {
        return references.tryRetain();
    }

    void release() {
        if (references.release()) {
            try {
                file.close();
            } catch (StorageException ignored) {
                // Only a sync vouches for a record, so a failed close takes nothing away.
            }
        }
    }
}
