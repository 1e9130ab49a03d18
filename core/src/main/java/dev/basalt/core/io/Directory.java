package dev.basalt.core.io;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;

/**
 * One flat directory. Tests put a simulated disk behind it, which can fail any call and lose power.
 *
 * <p>A failure is a {@link dev.basalt.model.StorageException} that names the file. No call is disturbed by an
 * interrupt, and each leaves the flag as it was. A create, rename or delete survives power loss only after {@link
 * #sync()}, and a file's bytes only after its own sync.
 */
public interface Directory {
    /** The empty file that {@link #lock()} may leave. */
    String LOCK_FILE = "LOCK";

    /** Names the directory in messages. */
    Path path();

    /** The names of the files, or none when the directory does not exist. */
    List<String> list();

    /** Fails if the file exists: no file is ever truncated or reused. */
    AppendFile create(String name);

    /**
     * Creates a file of a fixed size that reads as zeros and takes no space yet. Fails if the file exists.
     *
     * @param syncsOften whether no write matters before it is synced. Syncs are then quicker, but a write may be lost
     *     with the process, and it or its sync may run out of space although the part was reserved.
     */
    OverwriteFile createSized(String name, long bytes, boolean syncsOften);

    InputFile open(String name);

    /** Gives another directory's file a second name in this one, and returns whether that was possible. */
    default boolean link(String name, Directory source, String sourceName) {
        return false;
    }

    /** Atomically replaces {@code to}, if it exists. */
    void rename(String from, String to);

    /** Does nothing if the file does not exist. Those who have it open or mapped can go on reading it. */
    void delete(String name);

    void sync();

    /**
     * Creates the directory if need be, and keeps other writers out of it until the lock is closed or the process dies.
     *
     * @throws dev.basalt.model.StoreLockedException if another writer has it
     */
    Lock lock();

    /** The right to write to a directory. */
    interface Lock extends AutoCloseable {
        @Override
        void close();
    }

    /** A file written from start to end by one thread, with no buffer of its own. */
    interface AppendFile extends AutoCloseable {
        void append(byte[] bytes, int offset, int length);

        void sync();

        @Override
        void close();
    }

    /** A file of fixed size, written in place. Threads may reserve, write and sync at the same time. */
    interface OverwriteFile extends AutoCloseable {
        /** Zeroes a part not yet written, so that it has disk space and a later write cannot run out. */
        void reserve(long position, long length);

        /** Writes to a reserved part, with no system call. Unless the file syncs often, that publishes the bytes. */
        void write(long position, byte[] bytes, int offset, int length);

        /** Hands what has been written to the system, where other processes see it and it outlives this one. */
        default void publish() {}

        /** Makes a part durable, and the file's size. */
        void sync(long position, long length);

        /** No other call may be under way. */
        @Override
        void close();
    }

    /** A file open for reading. */
    interface InputFile extends AutoCloseable {
        long size();

        /** Reads exactly {@code length} bytes. For one thread at a time. */
        void read(long position, byte[] target, int offset, int length);

        /** Maps the whole file until the arena closes. The mapping outlives this handle. */
        MemorySegment map(Arena arena);

        @Override
        void close();
    }
}
