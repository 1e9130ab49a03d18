package dev.basalt.wal;

import dev.basalt.core.Mutation;
import dev.basalt.core.io.Directory;
import dev.basalt.model.ClosedException;
import dev.basalt.model.Limits;
import dev.basalt.model.StorageException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches to numbered log files, and makes them durable in groups.
 *
 * <p>{@link #append}, {@link #rotate} and {@link #close} are for one thread at a time; the rest is for any thread. Once
 * a write or sync that a record depends on has failed, the log stops for good: appends and waits throw {@link
 * StorageException}, and the durable sequence stays where it was, because a second sync can report success for bytes
 * that never reached the disk.
 */
public final class WriteAheadLog implements AutoCloseable {
    /** Above any batch within {@link Limits}, and low enough that offsets in a file fit an int. */
    private static final int MAX_FILE_BYTES = 3 << 29;

    private final LogFiles files;
    private final GroupCommit commit;
    private final Preallocator preallocator;
    private final BackgroundSync background;
    private final AtomicLong bytesWritten = new AtomicLong();
    private final AtomicBoolean closed = new AtomicBoolean();

    private @Nullable RecordWriter writer;
    private @Nullable LogFile current;
    private long nextNumber;

    /** The current file is reserved at least this far, or to its end. */
    private long writableTo;

    /**
     * No file is made until the first append.
     *
     * @param fileBytes the usual size of a file; the log moves to the next number when one is full, and a larger batch
     *     gets a file of its own size
     * @param syncsEveryWrite whether callers wait for each write; if not, a background thread syncs within a second
     */
    public WriteAheadLog(Directory directory, long firstNumber, long fileBytes, boolean syncsEveryWrite) {
        if (firstNumber < 0 || fileBytes < FileHeader.BYTES + Frame.BYTES || fileBytes > MAX_FILE_BYTES) {
            throw new IllegalArgumentException(
                    "no log can start at " + firstNumber + " with files of " + fileBytes + " bytes");
        }
        this.nextNumber = firstNumber;
        this.files = new LogFiles(directory, firstNumber, (int) fileBytes, syncsEveryWrite);
        this.commit = new GroupCommit(files::sync);
        this.preallocator = new Preallocator(files, bytesWritten::get, (int) fileBytes);
        this.background = new BackgroundSync(commit, files, !syncsEveryWrite);
    }

    /**
     * Writes one atomic record, which on return survives the death of the process, unless callers wait for each write.
     *
     * @param sequence above 0 and that of the call before; it is not stored, and only names the record to waiters
     */
    public void append(List<Mutation> batch, long sequence) {
        checkWritable();
        if (sequence <= commit.appended()) {
            throw new IllegalArgumentException("sequence " + sequence + " does not follow " + commit.appended());
        }
        // Every record leaves room for the seal, so that ending a file cannot run out of space.
        long neededBytes = RecordWriter.maxBytes(batch) + Frame.BYTES;
        Limits.check(neededBytes, MAX_FILE_BYTES, "bytes in a log record");
        try {
            LogFile file = current;
            if (file == null || !file.fits(neededBytes)) {
                file = startFile((int) neededBytes);
            }
            if (file.end() + neededBytes > writableTo) {
                writableTo = preallocator.reserve(file, file.end() + neededBytes);
            }
            count(writer().write(file, batch, files.synced()));
        } catch (RuntimeException | Error e) {
            throw commit.fail(e);
        }
        commit.setAppended(sequence);
    }

    /**
     * Ends the current file, without a sync.
     *
     * @return a number such that every earlier record is in a file below it, and no later one is
     */
    public long rotate() {
        checkWritable();
        try {
            sealCurrent();
        } catch (RuntimeException | Error e) {
            throw commit.fail(e);
        }
        return nextNumber;
    }

    /** Returns once the records up to an appended sequence are durable. It ignores interrupts, and keeps the flag. */
    public void awaitDurable(long sequence) {
        commit.await(sequence);
    }

    /** As {@link #awaitDurable}, without blocking. Continuations run on no thread of the log's, and may block. */
    public CompletableFuture<Void> whenDurable(long sequence) {
        return background.whenDurable(sequence);
    }

    /** The last sequence known to be durable, or 0. */
    public long durableSequence() {
        return commit.durable();
    }

    /**
     * Closes and deletes, unsynced, the files below a result of {@link #rotate}, whose records are safe elsewhere. A
     * delete that fails is not reported, and is tried again by the next call and by {@link #close}.
     */
    public void retireBefore(long number) {
        files.retireBefore(number);
    }

    /** The failure that has stopped the log, if any. */
    public @Nullable StorageException failure() {
        return commit.failure();
    }

    /** Names who hears of the failure that stops the log, on whichever thread meets it. It must not block. */
    public void onFailure(Consumer<StorageException> listener) {
        commit.onFailure(listener);
    }

    /** The bytes of all records so far, retired ones included. */
    public long bytesWritten() {
        return bytesWritten.get();
    }

    /**
     * Makes the records that are not retired durable, records their end, settles all waiters and releases everything.
     *
     * @throws StorageException if that fails; a log that had stopped before closes quietly
     */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            preallocator.stop();
            if (commit.failure() == null) {
                sealCurrent();
                files.sync();
                commit.await(commit.appended());
                files.mark();
            }
        } catch (RuntimeException | Error e) {
            throw commit.fail(e);
        } finally {
            background.stop();
            files.close();
        }
    }

    private void checkWritable() {
        if (closed.get()) {
            throw new ClosedException("the log");
        }
        commit.throwIfFailed();
    }

    private RecordWriter writer() {
        if (writer == null) {
            writer = new RecordWriter();
        }
        return writer;
    }

    private LogFile startFile(int neededBytes) {
        background.start();
        LogFile file;
        do {
            // A spare that is too small for the record is sealed empty, since numbers have no gaps.
            sealCurrent();
            file = files.startNext(neededBytes);
            current = file;
            nextNumber = file.number() + 1;
        } while (!file.fits(neededBytes));
        writableTo = 0;
        return file;
    }

    private void sealCurrent() {
        if (current != null) {
            count(writer().seal(current, files.synced()));
            // It may be retired with no further sync, and a reader elsewhere must still find its end.
            current.publish();
            current = null;
        }
    }

    private void count(int bytes) {
        bytesWritten.setRelease(bytesWritten.getPlain() + bytes);
    }
}
