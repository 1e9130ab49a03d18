package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.FileInfo;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.model.BasaltException;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.StorageException;
import dev.basalt.wal.LogReplay;
import java.nio.file.AccessDeniedException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A manifest with its data files and logs open, all of one moment even while another process writes.
 *
 * @param problems the files that would not open
 */
record StoreFiles(
        Manifest manifest, Map<Long, DataFile> files, Map<FileInfo, BasaltException> problems, LogReplay logs) {
    static final int MAX_ATTEMPTS = 1000;

    static boolean existIn(Directory directory) {
        return directory.list().contains(Manifest.NAME);
    }

    /** Whether anything here is named like a store's data. */
    static boolean holdsData(Directory directory) {
        return directory.list().stream()
                .anyMatch(name -> Stream.of(FileKind.LOG, FileKind.SSTABLE, FileKind.STRIPES)
                        .anyMatch(kind -> kind.numberOf(name) >= 0));
    }

    /** The error for a directory with no manifest. */
    static BasaltException missingFrom(Directory directory) {
        return holdsData(directory)
                ? new CorruptionException(
                        directory.path().resolve(Manifest.NAME),
                        0,
                        "it is missing, though there are data files: if they are Basalt's, repair can salvage them")
                : new NotFoundException("there is no store at " + directory.path());
    }

    /** {@code wanted} picks the data files to open. */
    static StoreFiles open(DataFiles dataFiles, Function<Manifest, Stream<FileInfo>> wanted) {
        Directory directory = dataFiles.directory();
        // Kept from one attempt to the next, so each is quicker than the last and a busy writer is overtaken.
        Map<Long, DataFile> open = new HashMap<>();
        Manifest manifest = readManifest(directory);
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            Map<FileInfo, BasaltException> problems = openListed(wanted.apply(manifest), dataFiles, open);
            LogReplay logs = null;
            try {
                BasaltException logProblem = null;
                try {
                    Mark.check(directory, manifest);
                    logs = LogReplay.open(directory, manifest.firstLog());
                } catch (BasaltException e) {
                    logProblem = e;
                }
                // A writer deletes files only after replacing the manifest. If that stands, nothing was missed.
                Manifest latest = Manifest.read(directory);
                if (latest.matches(manifest)) {
                    if (logs == null) {
                        throw requireNonNull(logProblem);
                    }
                    StoreFiles opened = new StoreFiles(manifest, open, problems, logs);
                    logs = null;
                    return opened;
                }
                manifest = latest;
            } finally {
                if (logs != null) {
                    logs.close();
                }
            }
        }
        throw changesTooFast(directory);
    }

    /** A file that this user may not read is neither damaged nor lost. */
    static void rethrowIfDenied(BasaltException failure) {
        if (failure.getCause() instanceof AccessDeniedException) {
            throw failure;
        }
    }

    static StorageException changesTooFast(Directory directory) {
        return new StorageException(
                "the store at " + directory.path() + " changes too fast to be read from outside", null);
    }

    /** Reads before it lists, as a listing can miss a file that a writer is replacing. */
    static Manifest readManifest(Directory directory) {
        Manifest manifest;
        try {
            manifest = Manifest.read(directory);
        } catch (StorageException e) {
            throw existIn(directory) ? e : missingFrom(directory);
        }
        return complete(manifest, directory);
    }

    static Manifest complete(Manifest manifest, Directory directory) {
        if (manifest.header().store() == Manifest.Header.NONE) {
            throw new StorageException(
                    directory.path() + " holds a backup that was not completed: run the backup again", null);
        }
        return manifest;
    }

    /** Makes {@code open} hold the listed files, and returns those that would not open. */
    static Map<FileInfo, BasaltException> openListed(
            Stream<FileInfo> listed, DataFiles dataFiles, Map<Long, DataFile> open) {
        Map<Long, DataFile> unlisted = new HashMap<>(open);
        Map<FileInfo, BasaltException> problems = new LinkedHashMap<>();
        for (FileInfo info : listed.toList()) {
            try {
                if (unlisted.remove(info.number()) == null) {
                    open.put(info.number(), dataFiles.open(info));
                }
            } catch (CorruptionException | StorageException e) {
                rethrowIfDenied(e);
                problems.put(info, e);
            }
        }
        open.keySet().removeAll(unlisted.keySet());
        unlisted.values().forEach(dataFiles::unmap);
        return problems;
    }
}
