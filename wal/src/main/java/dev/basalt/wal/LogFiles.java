package dev.basalt.wal;

import dev.basalt.core.io.Directory;
import dev.basalt.model.StorageException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files of a log that are in use, oldest first, and the spare that will follow them. Any thread may call. */
final class LogFiles {
    private final Directory directory;
    private final int fileBytes;
    private final boolean syncsOften;

    /** Replaced under this object's monitor. A file joins only after the one before it has been sealed. */
    private volatile List<LogFile> live = List.of();

    private final ConcurrentLinkedQueue<String> undeleted = new ConcurrentLinkedQueue<>();

    private final ReentrantLock creating = new ReentrantLock();
    private long nextNumber;
    private @Nullable LogFile spare;

    /** The system reports a failed write to just one sync, so two must never overlap, and none may follow a failure. */
    private final ReentrantLock syncing = new ReentrantLock();

    private @Nullable RuntimeException syncFailure;
    private volatile Position synced;

    LogFiles(Directory directory, long firstNumber, int fileBytes, boolean syncsOften) {
        this.directory = directory;
        this.fileBytes = fileBytes;
        this.syncsOften = syncsOften;
        this.nextNumber = firstNumber;
        this.synced = new Position(firstNumber, 0);
    }

    /** Everything before this place is durable or retired. */
    Position synced() {
        return synced;
    }

    @Nullable
    LogFile newest() {
        List<LogFile> files = live;
        return files.isEmpty() ? null : files.getLast();
    }

    /** Puts the next file in use: the spare, whatever its size, or else a new one with room for {@code recordBytes}. */
    LogFile startNext(int recordBytes) {
        creating.lock();
        try {
            LogFile next = spare != null
                    ? spare
                    : LogFile.create(
                            directory, nextNumber, Math.max(fileBytes, FileHeader.BYTES + recordBytes), syncsOften);
            spare = null;
            nextNumber++;
            synchronized (this) {
                List<LogFile> files = new ArrayList<>(live);
                files.add(next);
                live = files;
            }
            return next;
        } finally {
            creating.unlock();
        }
    }

    /** The spare, made now if there is none. */
    LogFile prepareSpare() {
        creating.lock();
        try {
            if (spare == null) {
                spare = LogFile.create(directory, nextNumber, fileBytes, syncsOften);
            }
            return spare;
        } finally {
            creating.unlock();
        }
    }

    /** Makes every record so far durable. The oldest file goes first, so that one position describes them all. */
    void sync() {
        syncFrom(file -> synced = new Position(file.number(), file.sync()));
    }

    /** Leaves proof of the last sync, which otherwise only a later record would carry. */
    void mark() {
        syncFrom(file -> {
            if (file.number() == synced.number() && synced.offset() > 0) {
                file.mark();
            }
        });
    }

    /** Visits the files in use from the one that was synced last. */
    private void syncFrom(Consumer<LogFile> action) {
        syncing.lock();
        try {
            if (syncFailure != null) {
                throw syncFailure;
            }
            for (LogFile file : live) {
                if (file.number() >= synced.number() && file.tryRetain()) {
                    try {
                        action.accept(file);
                    } finally {
                        file.release();
                    }
                }
            }
        } catch (RuntimeException e) {
            syncFailure = e;
            throw e;
        } finally {
            syncing.unlock();
        }
    }

    void retireBefore(long number) {
        for (LogFile file : removeBefore(number)) {
            file.release();
            undeleted.add(file.name());
        }
        undeleted.removeIf(this::tryDelete);
    }

    /** Closes every file and deletes the spare. Nothing may be creating files any more. */
    void close() {
        removeBefore(Long.MAX_VALUE).forEach(LogFile::release);
        if (spare != null) {
            spare.release();
            undeleted.add(spare.name());
        }
        undeleted.removeIf(this::tryDelete);
    }

    private synchronized List<LogFile> removeBefore(long number) {
        List<LogFile> files = live;
        int count = 0;
        while (count < files.size() && files.get(count).number() < number) {
            count++;
        }
        live = new ArrayList<>(files.subList(count, files.size()));
        return files.subList(0, count);
    }

    private boolean tryDelete(String name) {
        try {
            directory.delete(name);
            return true;
        } catch (StorageException leftBehind) {
            // It holds nothing that replay would give, so it costs only space until the next attempt.
            return false;
        }
    }
}
