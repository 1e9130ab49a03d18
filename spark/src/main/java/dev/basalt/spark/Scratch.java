package dev.basalt.spark;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.LocalDirectory;
import dev.basalt.model.BasaltException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;

/** A hidden directory of a driver's. It holds a lock there, so that what a killed driver left can be told and removed. */
final class Scratch implements AutoCloseable {
    private static final String PREFIX = ".spark-";

    /** A directory is made before its lock can be taken. */
    private static final Duration TIME_TO_LOCK = Duration.ofMinutes(1);

    private static final int DELETION_TRIES = 5;

    final Path path;
    private final Directory.Lock lock;

    private Scratch(Path path) {
        this.path = path;
        this.lock = new LocalDirectory(path).lock();
    }

    static Scratch in(Path home) throws IOException {
        Files.createDirectories(home);
        try (DirectoryStream<Path> others = Files.newDirectoryStream(home, Scratch::isOne)) {
            others.forEach(Scratch::removeIfAbandoned);
        }
        return new Scratch(Files.createDirectory(home.resolve(PREFIX + UUID.randomUUID())));
    }

    static boolean isOne(Path path) {
        return String.valueOf(path.getFileName()).startsWith(PREFIX);
    }

    private static void removeIfAbandoned(Path path) {
        try {
            if (Files.getLastModifiedTime(path)
                    .toInstant()
                    .isBefore(Instant.now().minus(TIME_TO_LOCK))) {
                new Scratch(path).close();
            }
        } catch (IOException | UncheckedIOException | BasaltException ignored) {
            // It is in use, or another driver is removing it, or it is another user's.
        }
    }

    @Override
    public void close() {
        lock.close();
        delete(path);
    }

    /** A task that lost a race may still be adding files, until it finds its directory gone. */
    static void delete(Path directory) {
        for (int tries = 1; Files.exists(directory); tries++) {
            try {
                MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
            } catch (IOException e) {
                if (tries == DELETION_TRIES) {
                    throw new UncheckedIOException(e);
                }
            }
        }
    }
}
