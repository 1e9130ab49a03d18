package dev.basalt.model;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file does not hold what was written to it. */
public final class CorruptionException extends BasaltException {
    private final Path file;
    private final long offset;

    public CorruptionException(Path file, long offset, String problem) {
        this(file, offset, problem, null);
    }

    public CorruptionException(Path file, long offset, String problem, @Nullable Throwable cause) {
        super(file + " is damaged at byte " + offset + ": " + problem, cause);
        this.file = file;
        this.offset = offset;
    }

    public Path file() {
        return file;
    }

    public long offset() {
        return offset;
    }
}
