package dev.basalt.core.io;

import dev.basalt.model.StorageException;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the local files share: typed errors, and mapping that an interrupt cannot spoil. */
final class LocalIo {
    interface Action {
        void run() throws IOException;
    }

    interface Call<T> {
        T get() throws IOException;
    }

    private LocalIo() {}

    static void run(String verb, Path file, Action action) {
        get(verb, file, () -> {
            action.run();
            return true;
        });
    }

    static <T> T get(String verb, Path file, Call<T> call) {
        try {
            return call.get();
        } catch (IOException e) {
            throw failure(verb, file, e);
        } catch (UncheckedIOException e) {
            throw failure(verb, file, e.getCause());
        }
    }

    static StorageException failure(String verb, Path file, @Nullable Throwable cause) {
        String reason = switch (cause) {
            case null -> "unknown cause";
            case AccessDeniedException _ -> "permission denied";
            case NoSuchFileException _ -> "no such file or directory";
            case FileAlreadyExistsException _ -> "a file of that name is in the way";
            case NotDirectoryException _ -> "it is not a directory";
            case EOFException _ -> "the file ends early";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> String.valueOf(cause.getMessage());
        };
        return new StorageException("cannot " + verb + " " + file + ": " + reason, cause);
    }

    /** Only a {@link FileChannel} can map, so this uses one of its own, and starts again if an interrupt closes it. */
    static MemorySegment map(Path file, boolean writable, Arena arena) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (RandomAccessFile handle = new RandomAccessFile(file.toFile(), writable ? "rw" : "r")) {
                    FileChannel.MapMode mode =
                            writable ? FileChannel.MapMode.READ_WRITE : FileChannel.MapMode.READ_ONLY;
                    return handle.getChannel().map(mode, 0, handle.length(), arena);
                } catch (IOException e) {
                    if (!Thread.currentThread().isInterrupted()) {
                        throw e;
                    }
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
