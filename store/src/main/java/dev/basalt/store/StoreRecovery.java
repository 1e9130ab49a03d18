package dev.basalt.store;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.Heat;
import dev.basalt.core.Mutation;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.memtable.Memtable;
import dev.basalt.model.StorageException;
import dev.basalt.wal.LogReplay;
import dev.basalt.wal.ReplayEnd;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings a directory to the state that an engine starts from. */
final class StoreRecovery {
    private static final System.Logger LOG = System.getLogger("dev.basalt");

    private final DataFiles files;
    private final Settings settings;
    private final long nowMillis;
    private Catalog catalog;
    private Memtable memtable;
    private long sequence;
    private int highestLoggedTable;

    /**
     * The first view, and the last sequence in its memtable.
     *
     * @param outdated whether a writer elsewhere has changed the store since
     */
    record Start(View view, long sequence, BooleanSupplier outdated) {}

    private StoreRecovery(DataFiles files, Settings settings, long nowMillis, Catalog catalog) {
        this.files = files;
        this.settings = settings;
        this.nowMillis = nowMillis;
        this.catalog = catalog;
        this.memtable = Memtable.offHeap(settings.memtableBytes());
    }

    /** Takes the writer's lock, without leaving a lock file in a directory that plainly belongs to something else. */
    static Directory.Lock lock(Directory directory) {
        List<String> names = directory.list();
        if (!names.contains(Directory.LOCK_FILE)
                && (names.contains(Manifest.NAME) || StoreFiles.holdsData(directory))) {
            var _ = StoreFiles.readManifest(directory);
        }
        return directory.lock();
    }

    /** A writer holds the lock. If this fails, the caller closes {@code files}. */
    static Start run(DataFiles files, Settings settings, long nowMillis) {
        Directory directory = files.directory();
        if (!settings.readOnly() && !StoreFiles.existIn(directory) && !StoreFiles.holdsData(directory)) {
            create(directory);
        }
        for (int attempt = 0; attempt < StoreFiles.MAX_ATTEMPTS; attempt++) {
            StoreFiles store = StoreFiles.open(files);
            Start start = recover(store, files, settings, nowMillis);
            if (start != null) {
                return start;
            }
            store.files().values().forEach(files::unmap);
        }
        throw StoreFiles.changesTooFast(directory);
    }

    private static void create(Directory directory) {
        if (directory.list().contains(Manifest.DRAFT) && !isOurs(directory, Manifest.DRAFT, FileKind.MANIFEST)) {
            throw new StorageException(
                    "cannot create a store: " + directory.path().resolve(Manifest.DRAFT) + " is in the way", null);
        }
        Manifest.EMPTY.write(directory);
    }

    /** Null if a reader must start again. */
    private static @Nullable Start recover(StoreFiles store, DataFiles files, Settings settings, long nowMillis) {
        try (LogReplay logs = store.logs()) {
            store.problems().values().stream().findFirst().ifPresent(problem -> {
                throw problem;
            });
            Manifest manifest = store.manifest();
            files.skipTo(manifest.nextFile());
            Catalog catalog =
                    Catalog.of(manifest, store.files(), () -> new Heat(settings.coldAfterMillis(), nowMillis));
            StoreRecovery recovery = new StoreRecovery(files, settings, nowMillis, catalog);
            Start start = null;
            try {
                start = settings.readOnly() ? recovery.follow(manifest, logs) : recovery.takeOver(manifest, logs);
                return start;
            } finally {
                if (start == null) {
                    recovery.memtable.close();
                }
            }
        }
    }

    /** Null if a live writer changed a schema meanwhile, as the log may then hold rows that the manifest cannot read. */
    private @Nullable Start follow(Manifest manifest, LogReplay logs) {
        ReplayEnd end = logs.replay(this::apply);
        if (!Manifest.read(files.directory()).definesSameTablesAs(manifest)) {
            return null;
        }
        manifest.checkKnows(highestLoggedTable, files.directory());
        Directory directory = files.directory();
        // The log comes first: a writer deletes it only after replacing the manifest.
        return startAt(
                sequence,
                () -> end.isPassed(directory)
                        || !StoreFiles.readManifest(directory).matches(manifest));
    }

    private Start startAt(long lastSequence, BooleanSupplier outdated) {
        return new Start(new View(new Generation(0, memtable), null, catalog), lastSequence, outdated);
    }

    /** Flushes what the logs hold, and leaves them behind: after a failed sync, they may show bytes that the disk lacks. */
    private Start takeOver(Manifest manifest, LogReplay logs) {
        Directory directory = files.directory();
        List<String> found = directory.list();
        for (String name : found) {
            files.skipTo(1 + Math.max(FileKind.SSTABLE.numberOf(name), FileKind.STRIPES.numberOf(name)));
        }
        Set<DataFile> listed = catalog.files();
        boolean hasLogs = logs.nextNumber() > catalog.firstLog();
        List<String> leftovers = leftovers(found, listed);
        if (hasLogs || !leftovers.isEmpty()) {
            try {
                logs.replay(batch -> {
                    apply(batch);
                    if (memtable.bytes() >= settings.memtableBytes()) {
                        flush();
                    }
                });
                manifest.checkKnows(highestLoggedTable, directory);
                flush();
                catalog = catalog.withFirstLog(logs.nextNumber());
                catalog.toManifest(files.nextNumber()).writeDraft(directory);
            } catch (RuntimeException e) {
                catalog.files().stream().filter(file -> !listed.contains(file)).forEach(files::delete);
                throw e;
            }
            Manifest.publishDraft(directory);
            LOG.log(System.Logger.Level.DEBUG, "Recovered {0} writes in {1}", sequence, directory.path());
        } else {
            // The last writer may have died between replacing the manifest and making that durable.
            directory.sync();
            if (found.contains(Manifest.DRAFT)) {
                deleteIfOurs(Manifest.DRAFT, FileKind.MANIFEST);
            }
        }
        FlushMark.advance(directory, catalog.firstLog());
        found.stream()
                .filter(name -> FileKind.LOG.numberOf(name) >= 0)
                .forEach(name -> deleteIfOurs(name, FileKind.LOG));
        leftovers.forEach(
                name -> deleteIfOurs(name, FileKind.SSTABLE.numberOf(name) >= 0 ? FileKind.SSTABLE : FileKind.STRIPES));
        // The memtable is empty again, and the new log knows no sequence but its own.
        return startAt(0, () -> false);
    }

    /** Data files that the manifest does not list: work that a crash cut short, or that was already replaced. */
    private static List<String> leftovers(List<String> found, Set<DataFile> listed) {
        Set<String> names = listed.stream().map(file -> file.info().name()).collect(Collectors.toSet());
        return found.stream()
                .filter(name -> !names.contains(name)
                        && (FileKind.SSTABLE.numberOf(name) >= 0 || FileKind.STRIPES.numberOf(name) >= 0))
                .toList();
    }

    /** A file that a crash cut short begins with our header, part of it, or zeros. Anything else is not ours to delete. */
    private static boolean isOurs(Directory directory, String name, FileKind kind) {
        byte[] header = kind.header();
        byte[] found = new byte[header.length];
        try (Directory.InputFile file = directory.open(name)) {
            file.read(0, found, 0, (int) Math.min(found.length, file.size()));
        }
        return IntStream.range(0, found.length).allMatch(i -> found[i] == 0 || found[i] == header[i]);
    }

    private void deleteIfOurs(String name, FileKind kind) {
        if (isOurs(files.directory(), name, kind)) {
            files.delete(name);
        } else {
            LOG.log(
                    System.Logger.Level.WARNING,
                    "Leaving {0} alone: it is not a file of this store",
                    files.directory().path().resolve(name));
        }
    }

    private void apply(List<Mutation> batch) {
        for (Mutation mutation : batch) {
            highestLoggedTable = Math.max(highestLoggedTable, mutation.table());
            // A table that is missing has been dropped.
            if (catalog.find(mutation.table()) != null) {
                memtable.apply(mutation, ++sequence);
            }
        }
    }

    private void flush() {
        catalog = Flush.write(memtable, catalog, files, settings, nowMillis).applyTo(catalog);
        memtable.close();
        memtable = Memtable.offHeap(settings.memtableBytes());
    }
}
