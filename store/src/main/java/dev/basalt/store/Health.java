package dev.basalt.store;

import dev.basalt.model.ClosedException;
import dev.basalt.model.ReadOnlyException;
import dev.basalt.model.StorageException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Whether the store is open, and whether it still takes writes. */
final class Health {
    private static final System.Logger LOG = System.getLogger("dev.basalt");

    private final Path directory;
    private final boolean readOnly;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean closed;

    Health(Path directory, boolean readOnly) {
        this.directory = directory;
        this.readOnly = readOnly;
    }

    boolean isClosed() {
        return closed;
    }

    void markClosed() {
        closed = true;
    }

    void checkOpen() {
        if (closed) {
            throw new ClosedException("the store at " + directory);
        }
    }

    void checkWritable() {
        checkOpen();
        if (readOnly) {
            throw new ReadOnlyException(directory);
        }
        checkSound();
    }

    void checkSound() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw new StorageException(
                    "the store at " + directory + " refuses writes until it is reopened, after this failure: "
                            + cause.getMessage(),
                    cause);
        }
    }

    /** For a failure that leaves the state of the disk unknown. Reads go on. */
    void fail(Throwable cause) {
        if (failure.compareAndSet(null, cause)) {
            LOG.log(
                    System.Logger.Level.ERROR,
                    "The store at " + directory + " refuses writes until it is reopened",
                    cause);
        }
    }

    @Nullable
    Throwable failure() {
        return failure.get();
    }
}
