package dev.basalt.wal;

import dev.basalt.core.Mutation;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.model.ClosedException;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.StorageException;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads back what a {@link WriteAheadLog} wrote, after a crash or while the writer runs in another process. It changes
 * no file, and is for one thread at a time.
 */
public final class LogReplay implements AutoCloseable {
    private final Directory directory;
    private final long firstNumber;
    private final NavigableMap<Long, Directory.InputFile> files = new TreeMap<>();
    private boolean closed;

    private LogReplay(Directory directory, long firstNumber) {
        this.directory = directory;
        this.firstNumber = firstNumber;
    }

    /** Opens every log numbered {@code firstNumber} or more. They stay readable even if the writer deletes them. */
    public static LogReplay open(Directory directory, long firstNumber) {
        LogReplay replay = new LogReplay(directory, firstNumber);
        try {
            NavigableSet<Long> numbers = replay.list();
            if (!numbers.isEmpty() && numbers.last() - firstNumber >= numbers.size()) {
                // A listing can miss a file that is made while it runs, yet show a later one.
                numbers.addAll(replay.list().headSet(numbers.last()));
            }
            numbers.forEach(replay::openUnlessGone);
            return replay;
        } catch (RuntimeException e) {
            replay.close();
            throw e;
        }
    }

    private NavigableSet<Long> list() {
        NavigableSet<Long> numbers = new TreeSet<>();
        for (String name : directory.list()) {
            long number = FileKind.LOG.numberOf(name);
            if (number >= Math.max(0, firstNumber)) {
                numbers.add(number);
            }
        }
        return numbers;
    }

    private void openUnlessGone(long number) {
        try {
            files.put(number, directory.open(FileKind.LOG.fileName(number)));
        } catch (StorageException e) {
            if (list().contains(number)) {
                throw e;
            }
        }
    }

    /**
     * Gives a prefix of the history, batch by batch, in arrays that the consumer may keep. A torn tail ends it quietly.
     *
     * @throws CorruptionException if synced bytes are damaged or a log is missing
     * @throws StorageException if a read fails
     */
    public ReplayEnd replay(Consumer<List<Mutation>> batches) {
        return read(batches, null);
    }

    /** For repair: gives every intact batch, also after damage, and reports each stretch that was lost. */
    public void salvage(Consumer<List<Mutation>> batches, Consumer<CorruptionException> losses) {
        read(batches, losses);
    }

    /** Above every log number present, and at least the first number. */
    public long nextNumber() {
        return files.isEmpty() ? firstNumber : files.lastKey() + 1;
    }

    @Override
    public void close() {
        closed = true;
        for (Directory.InputFile file : files.values()) {
            try {
                file.close();
            } catch (StorageException ignored) {
                // It was only read, so nothing is lost, and the others must still be closed.
            }
        }
    }

    private ReplayEnd read(Consumer<List<Mutation>> batches, @Nullable Consumer<CorruptionException> losses) {
        if (closed) {
            throw new ClosedException("the log replay");
        }
        if (files.isEmpty()) {
            return ReplayEnd.startOf(firstNumber);
        }
        Recovery recovery = new Recovery(directory.path(), batches, losses);
        return recovery.run(firstNumber, files);
    }
}
