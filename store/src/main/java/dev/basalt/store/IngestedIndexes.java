package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.MergingCursor;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Column;
import dev.basalt.model.ConflictException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The entries that an ingest adds to its table's indexes. They are sorted before writers are held. */
final class IngestedIndexes implements AutoCloseable {
    private final Engine engine;
    private final String tableName;
    private final List<Run> rows;
    private final RowFormat format;
    /** By the id of the index as it is before the ingest. */
    private final Map<Integer, Sorted> entries = new HashMap<>();

    private final List<Slice> staged = new ArrayList<>();

    /** With the ids of the columns that they were made from, as a rename meanwhile may give the index others. */
    private record Sorted(List<Integer> columns, Run run) {}

    /** {@code rows} are newest first, and encoded under {@code format}. */
    IngestedIndexes(Engine engine, String tableName, List<Run> rows, RowFormat format) {
        this.engine = engine;
        this.tableName = tableName;
        this.rows = rows;
        this.format = format;
    }

    /** All of the table's indexes if it stays; if it is made anew, those whose columns it has again. */
    private List<SecondaryIndex> surviving(Catalog catalog, Predicate<TableState> stays) {
        TableState table = catalog.find(tableName);
        if (table == null) {
            return List.of();
        }
        Schema schema = format.schema();
        return catalog.indexesOf(table.id()).stream()
                .filter(index -> stays.test(table)
                        || (index.isReady()
                                && !format.current().isRaw()
                                && index.info().columns().stream()
                                        .allMatch(name ->
                                                schema.has(name) && IndexDefinition.canIndex(schema.column(name)))))
                .toList();
    }

    /** Whether every index has its entries. Another can be created only while writers are not held. */
    boolean areSorted(Predicate<TableState> stays) {
        return surviving(engine.catalog(), stays).stream().allMatch(index -> entries.containsKey(index.id()));
    }

    void sort(Predicate<TableState> stays) {
        for (SecondaryIndex index : surviving(engine.catalog(), stays)) {
            if (!entries.containsKey(index.id())) {
                boolean same = stays.test(index.table());
                IndexCodec codec = same
                        ? index.codec()
                        : new IndexCodec(
                                index.name(),
                                format.schema(),
                                index.info().columns().stream()
                                        .map(name ->
                                                format.schema().column(name).id())
                                        .toList());
                Run run = IndexSorter.of(engine)
                        .sort(
                                MergingCursor.of(rows, KeyRange.all(), false),
                                same ? index.table().format() : format,
                                codec);
                entries.put(
                        index.id(),
                        new Sorted(codec.columns().stream().map(Column::id).toList(), run));
                staged.addAll(run.slices());
            }
        }
    }

    /** The files of the entries, which the caller takes over. */
    List<Slice> handOver() {
        List<Slice> all = List.copyOf(staged);
        staged.clear();
        return all;
    }

    /** Adds the entries to {@code loaded}, which is {@code before} with the new rows, or refuses a duplicate. */
    Catalog applyTo(Catalog before, Catalog loaded, boolean keepsRows) {
        TableState table = loaded.require(tableName);
        Catalog catalog = loaded;
        for (SecondaryIndex old : surviving(before, existing -> existing.id() == table.id())) {

            int id = old.id();
            if (old.table().id() != table.id()) {
                id = catalog.nextTable();
                IndexDefinition definition = IndexDefinition.of(
                        table.definition(),
                        old.info().columns(),
                        old.definition().unique(),
                        IndexDefinition.Stage.READY);
                catalog = catalog.adding(engine.editor.emptyTable(TableDefinition.ofIndex(id, old.name(), definition)));
            }
            Sorted sorted = entries.get(old.id());
            if (sorted == null
                    || !sorted.columns.equals(
                            requireNonNull(catalog.findIndex(id)).definition().columns())) {
                throw new ConflictException("table " + tableName + " was altered during the ingest");
            }
            Run added = sorted.run;
            catalog = catalog.loading(id, (keepsRows ? old.entries().tree() : Tree.EMPTY).withLoaded(List.of(added)));
            SecondaryIndex index = requireNonNull(catalog.findIndex(id));
            if (index.definition().isEnforced()) {
                Uniqueness.checkFiles(index, added, engine.now());
            }
        }
        return catalog;
    }

    @Override
    public void close() {
        engine.files.discard(handOver());
    }
}
