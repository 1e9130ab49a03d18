package dev.basalt.cli;

import dev.basalt.Basalt;
import dev.basalt.core.io.LocalDirectory;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store opened to load data into. If it had to be created and the load fails, it is removed again. */
final class LoadingStore implements AutoCloseable {
    private final Path directory;
    private final boolean created;
    /** The outermost directory that did not exist. */
    private final @Nullable Path made;

    private final List<String> filesBefore;
    private final Basalt db;

    LoadingStore(Path directory) {
        this.directory = directory.toAbsolutePath();
        Path missing = null;
        for (Path path = this.directory;
                path != null && Files.notExists(path, LinkOption.NOFOLLOW_LINKS);
                path = path.getParent()) {
            missing = path;
        }
        made = missing;
        created = !Basalt.exists(directory);
        filesBefore = new LocalDirectory(directory).list();
        db = Basalt.open(directory);
    }

    Basalt db() {
        return db;
    }

    @Override
    public void close() {
        boolean unwanted;
        try (db) {
            unwanted = created && db.tables().isEmpty();
        }
        if (unwanted) {
            LocalDirectory files = new LocalDirectory(directory);
            files.list().stream()
                    .filter(name -> !filesBefore.contains(name) && isStoreFile(name))
                    .forEach(files::delete);
            // One that another program has put a file in meanwhile stays.
            Path path = directory;
            while (made != null
                    && path != null
                    && path.startsWith(made)
                    && path.toFile().delete()) {
                path = path.getParent();
            }
        }
    }

    private static boolean isStoreFile(String name) {
        return name.matches("MANIFEST|LOCK|\\d+\\.(wal|sst|stripes|scratch)");
    }
}
