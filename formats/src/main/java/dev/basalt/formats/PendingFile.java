package dev.basalt.formats;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A file that is written under another name, and takes its own only when it is complete. */
final class PendingFile implements Closeable {
    private final Path target;
    /** Null for a pipe or a device, which is written in place. */
    private final @Nullable Path draft;

    private final FileChannel channel;

    PendingFile(Path path) throws IOException {
        boolean exists = Files.exists(path);
        if (exists && !Files.isRegularFile(path)) {
            target = path;
            draft = null;
            channel = FileChannel.open(path, StandardOpenOption.WRITE);
            return;
        } else if (exists && !Files.isWritable(path)) {
            throw new AccessDeniedException(path.toString());
        }
        // A link stays a link.
        target = exists ? path.toRealPath() : path;
        draft = target.resolveSibling(
                ".basalt-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part");
        PosixFileAttributeView access =
                exists ? Files.getFileAttributeView(target, PosixFileAttributeView.class) : null;
        // A private file is never readable by others, even as a draft.
        Set<PosixFilePermission> permissions =
                access == null ? null : access.readAttributes().permissions();
        Set<StandardOpenOption> create = Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        channel = permissions == null
                ? FileChannel.open(draft, create)
                : FileChannel.open(draft, create, PosixFilePermissions.asFileAttribute(permissions));
    }

    OutputStream stream() {
        return Channels.newOutputStream(channel);
    }

    synchronized void commit() throws IOException {
        if (draft != null) {
            channel.force(false);
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        }
        channel.close();
    }

    /** Deletes the draft, if it is still one. Any thread may call. */
    @Override
    public synchronized void close() throws IOException {
        try (channel) {
            if (draft != null) {
                Files.deleteIfExists(draft);
            }
        }
    }
}
