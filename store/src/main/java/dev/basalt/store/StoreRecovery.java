package dev.basalt.store;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.Heat;
import dev.basalt.core.Mutation;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.memtable.Memtable;
import dev.basalt.model.CorruptionException;
import dev.basalt.wal.LogReplay;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Brings a directory to the state that an engine starts from. */
final class StoreRecovery {
    private static final System.Logger LOG = System.getLogger("dev.basalt");

    private final DataFiles files;
    private final Settings settings;
    private final long nowMillis;
    private Catalog catalog;
    private Memtable memtable;
    private long sequence;

    /** The first view, and the last sequence in its memtable. */
    record Start(View view, long sequence) {}

    private StoreRecovery(DataFiles files, Settings settings, long nowMillis, Catalog catalog) {
        this.files = files;
        this.settings = settings;
        this.nowMillis = nowMillis;
        this.catalog = catalog;
        this.memtable = Memtable.offHeap(settings.memtableBytes());
    }

    /** A writer holds the lock. If this fails, the caller closes {@code files}. */
    static Start run(DataFiles files, Settings settings, long nowMillis) {
        Directory directory = files.directory();
        if (!settings.readOnly() && !StoreFiles.existIn(directory) && !StoreFiles.holdsData(directory)) {
            Manifest.EMPTY.write(directory);
        }
        StoreFiles store = StoreFiles.open(files);
        try (LogReplay logs = store.logs()) {
            store.problems().values().stream().findFirst().ifPresent(problem -> {
                throw problem;
            });
            files.skipTo(store.manifest().nextFile());
            Catalog catalog =
                    Catalog.of(store.manifest(), store.files(), () -> new Heat(settings.coldAfterMillis(), nowMillis));
            StoreRecovery recovery = new StoreRecovery(files, settings, nowMillis, catalog);
            try {
                if (settings.readOnly()) {
                    logs.replay(recovery::apply);
                } else {
                    recovery.takeOver(logs);
                }
                return new Start(
                        new View(new Generation(0, recovery.memtable), null, recovery.catalog), recovery.sequence);
            } catch (RuntimeException | Error e) {
                recovery.memtable.close();
                throw e;
            }
        }
    }

    /** Flushes what the logs hold, and leaves them behind: after a failed sync, they may show bytes that the disk lacks. */
    private void takeOver(LogReplay logs) {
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
        }
        found.stream()
                .filter(name -> FileKind.LOG.numberOf(name) >= 0)
                .forEach(name -> deleteIfOurs(name, FileKind.LOG));
        leftovers.forEach(
                name -> deleteIfOurs(name, FileKind.SSTABLE.numberOf(name) >= 0 ? FileKind.SSTABLE : FileKind.STRIPES));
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
    private void deleteIfOurs(String name, FileKind kind) {
        byte[] header = kind.header();
        byte[] found = new byte[header.length];
        try (Directory.InputFile file = files.directory().open(name)) {
            file.read(0, found, 0, (int) Math.min(found.length, file.size()));
        }
        if (IntStream.range(0, found.length).allMatch(i -> found[i] == 0 || found[i] == header[i])) {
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
            if (mutation.table() >= catalog.nextTable()) {
                throw new CorruptionException(
                        files.directory().path().resolve(Manifest.NAME),
                        0,
                        "it is older than the log, which writes to a table that it lacks");
            }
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
