package dev.basalt.store;

import dev.basalt.compaction.Run;
import dev.basalt.model.ConflictException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.report.IndexInfo;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Creates and drops indexes. A build holds writers up only while a manifest is written, twice. */
public final class Indexes {
    private final Engine engine;
    /** One build at a time, so that two threads that open the same record's table both find its index ready. */
    private final ReentrantLock building = new ReentrantLock();

    Indexes(Engine engine) {
        this.engine = engine;
    }

    public IndexInfo create(IndexInfo wanted) {
        building.lock();
        try {
            return build(register(wanted));
        } finally {
            building.unlock();
        }
    }

    /** Creates the index, unless it is there. One of that name which differs is refused. */
    public void createIfAbsent(IndexInfo wanted) {
        if (!exists(wanted)) {
            building.lock();
            try {
                if (!exists(wanted)) {
                    create(wanted);
                }
            } finally {
                building.unlock();
            }
        }
    }

    private boolean exists(IndexInfo wanted) {
        return engine.catalog().indexes().stream()
                .anyMatch(index -> index.isReady() && index.info().equals(wanted));
    }

    public void drop(String name) {
        engine.editor.define(
                catalog -> catalog.dropping(catalog.requireIndex(name).id()));
    }

    /** From here on, every write adds its own entry. */
    private int register(IndexInfo wanted) {
        Limits.checkName(wanted.name(), "index");
        Catalog changed = betweenWrites(() -> engine.editor.define(catalog -> {
            for (SecondaryIndex other : catalog.indexes()) {
                if (other.name().equals(wanted.name())) {
                    IndexInfo taken = other.info();
                    throw new SchemaException("there is already " + (taken.unique() ? "a unique" : "an") + " index "
                            + taken.name() + ", on " + taken.table() + " " + taken.columns());
                }
            }
            IndexDefinition definition = IndexDefinition.of(
                    catalog.require(wanted.table()).definition(),
                    wanted.columns(),
                    wanted.unique(),
                    IndexDefinition.Stage.FILLING);
            return catalog.adding(
                    engine.editor.emptyTable(TableDefinition.ofIndex(catalog.nextTable(), wanted.name(), definition)));
        }));
        return changed.nextTable() - 1;
    }

    private IndexInfo build(int id) {
        try {
            if (fill(id).definition().unique()) {
                try (ReadPoint point = engine.pin(true)) {
                    Uniqueness.check(point, underWay(point.view.catalog, id), KeyRange.all());
                }
                engine.editor.define(catalog -> advanced(catalog, id, IndexDefinition.Stage.READY));
            }
            engine.workers.wake();
            return underWay(engine.catalog(), id).info();
        } catch (RuntimeException | Error e) {
            engine.editor.abandon(id);
            engine.checkOpen();
            throw e;
        }
    }

    private SecondaryIndex fill(int id) {
        SecondaryIndex index;
        Run older;
        try (ReadPoint point = engine.pin(true)) {
            index = underWay(point.view.catalog, id);
            older = IndexSorter.of(engine)
                    .sort(
                            point.entries(index.table(), KeyRange.all(), false),
                            index.table().format(),
                            index.codec());
        }
        IndexDefinition.Stage next =
                index.definition().unique() ? IndexDefinition.Stage.CHECKING : IndexDefinition.Stage.READY;
        return betweenWrites(() -> {
            engine.editor.install(
                    older.slices(),
                    catalog -> {
                        // Or a power cut could bring back a row's earlier values, of which there is no entry.
                        engine.committer.sync();
                        return advanced(catalog, id, next)
                                .changing(
                                        id,
                                        entries ->
                                                entries.withTree(entries.tree().withLoaded(List.of(older))));
                    },
                    false);
            return index;
        });
    }

    private static Catalog advanced(Catalog catalog, int id, IndexDefinition.Stage stage) {
        IndexDefinition next = underWay(catalog, id).definition().at(stage);
        return catalog.altering(id, hidden -> TableDefinition.ofIndex(id, hidden.name(), next));
    }

    private static SecondaryIndex underWay(Catalog catalog, int id) {
        SecondaryIndex index = catalog.findIndex(id);
        if (index == null) {
            throw new ConflictException("the table was dropped, replaced or restored while its index was being built");
        }
        return index;
    }

    private <T> T betweenWrites(Supplier<T> change) {
        Lock writers = engine.committer.writeLock();
        writers.lock();
        try {
            return change.get();
        } finally {
            writers.unlock();
        }
    }
}
