package dev.basalt.core.io;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.basalt.model.StoreLockedException;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * A directory of the local file system.
 *
 * <p>An interrupt closes a {@link FileChannel}, so files are read and written through {@code java.io}, and synced and
 * locked through {@link AsynchronousFileChannel}, which does both on the calling thread and ignores interrupts.
 */
public final class LocalDirectory implements Directory {
    private final Path path;

    public LocalDirectory(Path path) {
        this.path = path;
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public List<String> list() {
        return LocalIo.get("list", path, () -> {
            try (Stream<Path> files = Files.list(path)) {
                return files.map(file -> file.getFileName().toString()).toList();
            } catch (NoSuchFileException absent) {
                return List.of();
            }
        });
    }

    @Override
    public AppendFile create(String name) {
        Path file = path.resolve(name);
        FileOutputStream stream = LocalIo.get(
                "create",
                file,
                () -> new FileOutputStream(Files.createFile(file).toFile(), true));
        return new AppendFile() {
            @Override
            public void append(byte[] bytes, int offset, int length) {
                LocalIo.run("write", file, () -> stream.write(bytes, offset, length));
            }

            @Override
            public void sync() {
                LocalIo.run("sync", file, () -> stream.getFD().sync());
            }

            @Override
            public void close() {
                LocalIo.run("close", file, stream::close);
            }
        };
    }

    @Override
    public OverwriteFile createSized(String name, long bytes, boolean syncsOften) {
        Path file = path.resolve(name);
        return LocalIo.get(
                "create",
                file,
                () -> syncsOften ? LocalSyncedFile.create(file, bytes) : LocalOverwriteFile.create(file, bytes));
    }

    @Override
    public InputFile open(String name) {
        Path file = path.resolve(name);
        RandomAccessFile handle = LocalIo.get("open", file, () -> openToRead(file));
        return new InputFile() {
            @Override
            public long size() {
                return LocalIo.get("read", file, handle::length);
            }

            @Override
            public void read(long position, byte[] target, int offset, int length) {
                LocalIo.run("read", file, () -> {
                    handle.seek(position);
                    handle.readFully(target, offset, length);
                });
            }

            @Override
            public MemorySegment map(Arena arena) {
                return LocalIo.get("map", file, () -> LocalIo.map(file, false, arena));
            }

            @Override
            public void close() {
                LocalIo.run("close", file, handle::close);
            }
        };
    }

    private static RandomAccessFile openToRead(Path file) throws IOException {
        try {
            return new RandomAccessFile(file.toFile(), "r");
        } catch (FileNotFoundException anyReason) {
            // This throws the exception that names the reason.
            file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
            throw anyReason;
        }
    }

    @Override
    public boolean link(String name, Directory source, String sourceName) {
        try {
            Files.createLink(path.resolve(name), source.path().resolve(sourceName));
            return true;
        } catch (IOException | UnsupportedOperationException otherVolumeOrGone) {
            return false;
        }
    }

    @Override
    public void rename(String from, String to) {
        Path target = path.resolve(to);
        LocalIo.run("replace", target, () -> Files.move(path.resolve(from), target, StandardCopyOption.ATOMIC_MOVE));
    }

    @Override
    public void delete(String name) {
        Path file = path.resolve(name);
        LocalIo.run("delete", file, () -> Files.deleteIfExists(file));
    }

    @Override
    public void sync() {
        LocalIo.run("sync", path, () -> syncDirectory(path));
    }

    private static void syncDirectory(Path directory) throws IOException {
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(directory, READ)) {
            channel.force(true);
        }
    }

    @Override
    public Lock lock() {
        LocalIo.run("create", path, () -> createDurably(path.toAbsolutePath()));
        // Closing any descriptor of a file drops the whole process's lock on it, so a second open in this JVM must be
        // refused before it touches LOCK. The JVM's own table of locks, asked about the directory, does that across
        // symbolic links and class loaders.
        AsynchronousFileChannel inThisJvm = acquire(path, true, READ);
        try {
            AsynchronousFileChannel amongProcesses = acquire(path.resolve(LOCK_FILE), false, CREATE, WRITE);
            return () -> LocalIo.run("unlock", path, () -> {
                try (inThisJvm) {
                    amongProcesses.close();
                }
            });
        } catch (RuntimeException refused) {
            LocalIo.run("unlock", path, inThisJvm::close);
            throw refused;
        }
    }

    private static void createDurably(Path directory) throws IOException {
        Path parent = directory.getParent();
        if (parent != null && !Files.isDirectory(directory)) {
            createDurably(parent);
            Files.createDirectories(directory);
            syncDirectory(parent);
        }
    }

    private AsynchronousFileChannel acquire(Path file, boolean shared, StandardOpenOption... options) {
        return LocalIo.get("lock", file, () -> {
            AsynchronousFileChannel channel = AsynchronousFileChannel.open(file, options);
            boolean held = false;
            try {
                held = channel.tryLock(0, Long.MAX_VALUE, shared) != null;
            } catch (OverlappingFileLockException heldInThisJvm) {
                throw new StoreLockedException(path);
            } finally {
                if (!held) {
                    channel.close();
                }
            }
            if (!held) {
                throw new StoreLockedException(path);
            }
            return channel;
        });
    }
}
