package dev.basalt.wal;

import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.model.StorageException;

/** Where a replay stopped, which is where a live writer puts its next record. */
public record ReplayEnd(long number, int offset) {
    static ReplayEnd startOf(long number) {
        return new ReplayEnd(number, FileHeader.BYTES);
    }

    /** Whether a record lies there now. False also if the log is gone, which only a new manifest brings about. */
    public boolean isPassed(Directory directory) {
        String name = FileKind.LOG.fileName(number);
        try (Directory.InputFile file = directory.open(name)) {
            LogReader log = new LogReader(file, directory.path().resolve(name), number, new FileWindow());
            return log.start() != LogReader.State.UNFINISHED && log.isRecord(offset);
        } catch (StorageException e) {
            // It may have been made since, or be unreadable. Either is for a new replay to find out.
            return directory.list().contains(name);
        }
    }
}
