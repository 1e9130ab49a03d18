package dev.basalt.wal;

import dev.basalt.core.Mutation;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.model.CorruptionException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pass over a sequence of log files, which tells a torn tail from damage. */
final class Recovery {
    private final Path directory;
    private final Consumer<List<Mutation>> batches;
    private final @Nullable Consumer<CorruptionException> losses;
    private final FileWindow window = new FileWindow();
    private final List<LogReader> logs = new ArrayList<>();
    private @Nullable BatchDecoder decoder;

    /** With {@code losses} it goes on after damage; without, it throws. */
    Recovery(Path directory, Consumer<List<Mutation>> batches, @Nullable Consumer<CorruptionException> losses) {
        this.directory = directory;
        this.batches = batches;
        this.losses = losses;
    }

    ReplayEnd run(long firstNumber, NavigableMap<Long, Directory.InputFile> files) {
        checkHeaders(firstNumber, files);
        ReplayEnd end = ReplayEnd.startOf(firstNumber);
        for (int index = 0;
                index < logs.size()
                        && (losses != null || end.number() == logs.get(index).number());
                index++) {
            end = read(index);
        }
        return end;
    }

    /** A file is begun only when the one before is durably there, so only the last ones may be absent or unfinished. */
    private void checkHeaders(long firstNumber, NavigableMap<Long, Directory.InputFile> files) {
        long expected = firstNumber;
        for (Map.Entry<Long, Directory.InputFile> entry : files.entrySet()) {
            long number = entry.getKey();
            LogReader log = new LogReader(entry.getValue(), path(number), number, window);
            LogReader.State state = log.start();
            if (state == LogReader.State.UNFINISHED) {
                continue;
            }
            if (state == LogReader.State.DAMAGED) {
                lose(log.damage(0, "it does not begin with the header of Basalt log " + number));
            }
            if (number != expected) {
                lose(new CorruptionException(
                        path(expected), 0, "it is missing or blank, though log " + number + " follows"));
            }
            logs.add(log);
            expected = number + 1;
        }
    }

    /** The end lies in the next file if this one is sealed. */
    private ReplayEnd read(int index) {
        LogReader log = logs.get(index);
        int offset = FileHeader.BYTES;
        while (true) {
            if (!log.isRecord(offset)) {
                int next = resume(index, offset);
                if (next == LogReader.NONE) {
                    return new ReplayEnd(log.number(), offset);
                }
                offset = next;
            }
            if (log.frame().isSeal()) {
                return ReplayEnd.startOf(log.number() + 1);
            }
            deliver(log, offset);
            offset += log.frame().length();
        }
    }

    /** Judges a bad record. Returns the offset of the record to go on with, now found, or NONE. */
    private int resume(int index, int offset) {
        LogReader log = logs.get(index);
        if (!isFollowed(index, offset)) {
            return LogReader.NONE;
        }
        // The proof may be newer than the first look, when the writer is live.
        if (log.isRecordNow(offset)) {
            return offset;
        }
        int next = losses == null ? LogReader.NONE : log.nextRecord(offset + 1);
        lose(log.damage(
                offset,
                losses == null
                        ? "a record that had been synced is no longer intact"
                        : "no intact record lies between here and "
                                + (next == LogReader.NONE ? "the end" : "byte " + next)));
        return next;
    }

    /**
     * Whether anything shows that the history went on past this place: a mark or record that proves it was synced, or,
     * in a salvage, any record at all.
     */
    private boolean isFollowed(int index, int offset) {
        Position place = new Position(logs.get(index).number(), offset);
        int from = offset + 1;
        for (LogReader log : logs.subList(index, logs.size())) {
            for (int at = log.nextRecord(from);
                    at != LogReader.NONE;
                    at = log.nextRecord(at + log.frame().length())) {
                if (losses != null || log.frame().synced().isAfter(place)) {
                    return true;
                }
            }
            Position mark = log.mark();
            if (mark != null && mark.isAfter(place)) {
                return true;
            }
            from = FileHeader.BYTES;
        }
        return false;
    }

    private void deliver(LogReader log, int offset) {
        if (decoder == null) {
            decoder = new BatchDecoder(window);
        }
        List<Mutation> batch;
        try {
            batch = decoder.decode(log, offset);
        } catch (CorruptionException malformed) {
            lose(malformed);
            return;
        }
        batches.accept(batch);
    }

    private void lose(CorruptionException loss) {
        if (losses == null) {
            throw loss;
        }
        losses.accept(loss);
    }

    private Path path(long number) {
        return directory.resolve(FileKind.LOG.fileName(number));
    }
}
