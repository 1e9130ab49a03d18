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
import java.util.stream.Stream;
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
            StoreFiles store = StoreFiles.open(files, Manifest::liveFiles);
            Start start = recover(store, files, settings, nowMillis);
            if (start != null) {
                return start;
            }
            store.files().values().forEach(files::unmap);
        }
        throw StoreFiles.changesTooFast(directory);
    }

    private static void create(Directory directory) {
        if (directory.list().contains(Manifest.DRAFT)
                && !Leftovers.isOurs(directory, Manifest.DRAFT, FileKind.MANIFEST)) {
            throw new StorageException(
                    "cannot create a store: " + directory.path().resolve(Manifest.DRAFT) + " is in the way", null);
        }
        Manifest.empty(Manifest.Header.ofNewStore(1)).write(directory);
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

    /** Null if a live writer changed a schema or loaded rows meanwhile, as the log may then not fit the manifest. */
    private @Nullable Start follow(Manifest manifest, LogReplay logs) {
        ReplayEnd end = logs.replay(this::apply);
        if (!Manifest.read(files.directory()).sharesLogWith(manifest)) {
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
            files.skipTo(1 + Leftovers.numberOf(name));
        }
        Set<DataFile> listed = catalog.files();
        boolean hasLogs = logs.nextNumber() > catalog.firstLog();
        List<String> leftovers = Leftovers.among(found, manifest);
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
                catalog.files().stream()
                        .filter(file -> !listed.contains(file))
                        .map(DataFile::info)
                        .forEach(files::delete);
                throw e;
            }
            Manifest.publishDraft(directory);
            LOG.log(System.Logger.Level.DEBUG, "Recovered {0} writes in {1}", sequence, directory.path());
        } else {
            // The last writer may have died between replacing the manifest and making that durable.
            directory.sync();
            if (found.contains(Manifest.DRAFT)) {
                Leftovers.delete(files, Manifest.DRAFT);
            }
        }
        Mark.FLUSHED.advance(directory, catalog.firstLog());
        Mark.LOADED.advance(directory, catalog.header().loads());
        Stream.concat(found.stream().filter(name -> FileKind.LOG.numberOf(name) >= 0), leftovers.stream())
                .forEach(name -> Leftovers.delete(files, name));
        // The memtable is empty again, and the new log knows no sequence but its own.
        return startAt(0, () -> false);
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
        catalog = Flush.write(memtable, Long.MAX_VALUE, catalog, files, settings, nowMillis)
                .applyTo(catalog);
        memtable.close();
        memtable = Memtable.offHeap(settings.memtableBytes());
    }
}
