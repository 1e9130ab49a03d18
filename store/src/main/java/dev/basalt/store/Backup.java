package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.FileInfo;
import dev.basalt.core.Cache;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.StorageException;
import dev.basalt.report.BackupReport;
import dev.basalt.wal.LogReplay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Writes one moment of a store out as a store of its own: its files, its memtables as SSTables, its tags, and last a
 * manifest. Until that replaces the one before, the target is the backup that it was, or one marked as incomplete.
 */
public final class Backup {
    private static final int CACHE_BYTES = 32 << 20;
    /** What a directory may hold and still count as empty. */
    private static final Set<String> HARMLESS = Set.of(Directory.LOCK_FILE, Manifest.DRAFT, "lost+found");

    private final ReadPoint point;
    private final DataFiles target;
    private final Manifest previous;
    private final FileCopier copier;

    private Backup(ReadPoint point, DataFiles target, Manifest previous, boolean links) {
        this.point = point;
        this.target = target;
        this.previous = previous;
        this.copier = new FileCopier(target, links ? point.engine.files.directory() : null, previous.allFiles());
    }

    /** A verified copy, of which only what is new is written if the target is an earlier backup of this store. */
    public static BackupReport write(Engine engine, Directory target) {
        return write(engine, target, false);
    }

    /** A copy that shares the store's files by hard links where it can, and does not read them. */
    public static BackupReport checkpoint(Engine engine, Directory target) {
        return write(engine, target, true);
    }

    private static BackupReport write(Engine engine, Directory target, boolean links) {
        long store = engine.catalog().header().store();
        // Once before the lock, which would leave a file in a directory that is not ours.
        var _ = readPrevious(target, store, links);
        try (Directory.Lock _ = target.lock();
                DataFiles files = new DataFiles(target, new Cache(CACHE_BYTES));
                ReadPoint point = engine.pin(false)) {
            Manifest previous = readPrevious(target, store, links);
            if (previous == null) {
                previous = Manifest.empty(new Manifest.Header(1, Manifest.FIRST_LOG, 0, Manifest.Header.NONE, store));
                previous.write(target);
            }
            return new Backup(point, files, previous, links).run(links ? Manifest.Header.NONE : store);
        } catch (RuntimeException e) {
            throw engine.explain(e);
        }
    }

    /** Null for an empty directory. Refuses one with anything that a backup of this store must not overwrite. */
    private static @Nullable Manifest readPrevious(Directory target, long store, boolean links) {
        List<String> names = target.list();
        if (!names.contains(Manifest.NAME)) {
            if (!HARMLESS.containsAll(names)) {
                throw refusal(target, "it is neither empty nor an earlier backup");
            }
            return null;
        }
        Manifest manifest = Manifest.read(target);
        if (manifest.header().store() == store) {
            throw refusal(target, "it is the store itself");
        }
        if (links && manifest.header().store() != Manifest.Header.NONE) {
            throw refusal(target, "it holds a store, and a checkpoint needs a new or empty directory");
        }
        AtomicBoolean logged = new AtomicBoolean();
        try (LogReplay logs = LogReplay.open(target, manifest.firstLog())) {
            logs.replay(_ -> logged.set(true));
        }
        if (manifest.header().backupOf() != store || logged.get()) {
            throw refusal(target, "it holds another store, or a backup that has been written to since");
        }
        return manifest;
    }

    private static StorageException refusal(Directory target, String reason) {
        return new StorageException("cannot copy the store into " + target.path() + ": " + reason, null);
    }

    private BackupReport run(long backupOf) {
        Directory directory = target.directory();
        // A run that was killed may have replaced the manifest without making that durable.
        directory.sync();
        List<String> found = directory.list();
        target.skipTo(previous.nextFile());
        found.forEach(name -> target.skipTo(1 + Leftovers.numberOf(name)));
        deleteUnlisted(previous);
        Manifest next;
        try {
            List<Manifest.Table> tables = copyTables();
            List<Manifest.Tag> tags = copyTags();
            Manifest.Header old = previous.header();
            Manifest.Header header = new Manifest.Header(
                    point.view.catalog.nextTable(),
                    Math.max(
                            old.firstLog(),
                            1
                                    + found.stream()
                                            .mapToLong(FileKind.LOG::numberOf)
                                            .max()
                                            .orElse(0)),
                    old.loads(),
                    old.store() == Manifest.Header.NONE ? Manifest.Header.newStoreId() : old.store(),
                    backupOf);
            // Tags take their numbers from the same counter as files.
            tags.forEach(tag -> target.skipTo(tag.number() + 1));
            next = new Manifest(target.nextNumber(), header, tags, tables);
            next.writeDraft(directory);
        } catch (RuntimeException | Error e) {
            copier.written().forEach(file -> target.delete(file.name()));
            throw e;
        }
        Manifest.publishDraft(directory);
        deleteUnlisted(next);
        return new BackupReport(
                (int) next.allFiles().count(),
                next.allFiles().mapToLong(FileInfo::diskBytes).sum(),
                copier.written().size(),
                copier.written().stream().mapToLong(FileInfo::diskBytes).sum());
    }

    private void deleteUnlisted(Manifest manifest) {
        Leftovers.among(target.directory().list(), manifest).forEach(name -> Leftovers.delete(target, name));
    }

    private List<Manifest.Table> copyTables() {
        Engine engine = point.engine;
        // With heat of its own, as these are no flushes of the store's.
        Catalog catalog = point.view.catalog.mapping(
                table -> new TableState(table.definition(), table.tree(), engine.editor.newHeat()));
        for (Generation generation : point.view.generations().reversed()) {
            Flush tail =
                    Flush.write(generation.memtable, point.sequence, catalog, target, engine.settings, point.now());
            catalog = tail.applyTo(catalog);
            tail.slices().forEach(slice -> copier.accept(slice.file()));
        }
        return copy(catalog);
    }

    private List<Manifest.Tag> copyTags() {
        List<Manifest.Tag> tags = new ArrayList<>();
        for (Manifest.Tag tag : point.view.catalog.tags()) {
            try (ReadPoint then = point.engine.tags().pin(tag)) {
                tags.add(tag.with(copy(then.view.catalog)));
            } catch (NotFoundException ignored) {
                // It was dropped while the backup ran.
            }
        }
        return tags;
    }

    private List<Manifest.Table> copy(Catalog catalog) {
        Map<Long, DataFile> bySerial = new HashMap<>();
        catalog.files().forEach(file -> bySerial.put(file.info().serial(), file));
        return copier.copy(catalog.storedTables(), file -> requireNonNull(bySerial.get(file.serial())));
    }
}
