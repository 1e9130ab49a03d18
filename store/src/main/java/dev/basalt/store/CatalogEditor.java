package dev.basalt.store;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.FileInfo;
import dev.basalt.compaction.Heat;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Limits;
import dev.basalt.model.TableOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Makes changes to the catalog durable and then visible, one at a time, and deletes the files that they drop. */
public final class CatalogEditor {
    private final DataFiles files;
    private final Views views;
    private final Health health;
    private final Supplier<Heat> newHeat;
    private final Runnable syncLog;
    private final ReentrantLock lock = new ReentrantLock();

    /** Set once replacing the manifest has failed: the disk may hold either one, so no file of either may go. */
    private boolean manifestInDoubt;

    CatalogEditor(DataFiles files, Views views, Health health, Supplier<Heat> newHeat, Runnable syncLog) {
        this.syncLog = syncLog;
        this.files = files;
        this.views = views;
        this.health = health;
        this.newHeat = newHeat;
    }

    /** The table of this name, created in the given format if there is none. */
    public TableDefinition createIfAbsent(String name, Supplier<RowFormat> format) {
        health.checkOpen();
        TableState existing = views.current().catalog.find(name);
        if (existing != null) {
            return existing.definition();
        }
        Limits.checkName(name, "table");
        Catalog changed = define(catalog -> catalog.find(name) != null
                ? catalog
                : catalog.adding(emptyTable(
                        new TableDefinition(catalog.nextTable(), name, format.get(), TableOptions.DEFAULTS))));
        return changed.require(name).definition();
    }

    Heat newHeat() {
        return newHeat.get();
    }

    TableState emptyTable(TableDefinition definition) {
        return new TableState(definition, Tree.EMPTY, newHeat());
    }

    /** Rows keep the version of the schema that they were written under, so this need not wait for writers. */
    public TableDefinition alter(String name, UnaryOperator<TableDefinition> change) {
        return define(catalog -> catalog.altering(catalog.require(name).id(), change))
                .require(name)
                .definition();
    }

    /** What the log and the memtables hold for the table is ignored from now on, as its id is never used again. */
    public void drop(String name) {
        define(catalog -> catalog.dropping(catalog.require(name).id()));
    }

    /** Forgets an index whose build has failed. No manifest lists it, so none need be written, which may be what failed. */
    void abandon(int indexId) {
        lock.lock();
        try {
            Catalog old = views.current().catalog;
            SecondaryIndex index = old.findIndex(indexId);
            if (index != null && !index.isReady() && !manifestInDoubt && !health.isClosed()) {
                Catalog next = old.dropping(indexId);
                views.change(view -> new View(view.active, view.frozen, next));
                deleteDropped(old, next);
            }
        } finally {
            lock.unlock();
        }
    }

    Catalog define(UnaryOperator<Catalog> edit) {
        lock.lock();
        try {
            health.checkWritable();
            // Or a power cut could keep the drop of a table and lose the buffered writes that copied it elsewhere.
            syncLog.run();
            commit(edit, false);
            return views.current().catalog;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Commits the outcome of a flush, compaction or ingest, and takes over the references to its new files.
     *
     * @param flushed whether the frozen memtable leaves the view in the same step
     */
    void install(List<Slice> written, UnaryOperator<Catalog> edit, boolean flushed) {
        lock.lock();
        try {
            commit(edit, flushed);
        } finally {
            try {
                Set<DataFile> live = views.current().catalog.files();
                for (Slice slice : written) {
                    if (!live.contains(slice.file()) && !manifestInDoubt) {
                        files.delete(slice.file().info());
                    }
                    views.release(slice.file());
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private void commit(UnaryOperator<Catalog> edit, boolean flushed) {
        health.checkSound();
        Catalog old = views.current().catalog;
        Catalog next = edit.apply(old);
        next.toManifest(files.nextNumber()).writeDraft(files.directory());
        try {
            Manifest.publishDraft(files.directory());
            views.change(view -> new View(view.active, flushed ? null : view.frozen, next));
        } catch (RuntimeException | Error e) {
            manifestInDoubt = true;
            health.fail(e);
            throw e;
        }
        deleteDropped(old, next);
    }

    private void deleteDropped(Catalog old, Catalog next) {
        Map<Long, FileInfo> dropped = old.keptFiles();
        dropped.keySet().removeAll(next.keptFiles().keySet());
        dropped.values().forEach(files::delete);
    }

    /** Waits for an edit under way. The store is closed, so no caller can begin another. */
    void awaitQuiet() {
        Locks.awaitHolder(lock);
    }
}
