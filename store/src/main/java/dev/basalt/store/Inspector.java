package dev.basalt.store;

import dev.basalt.columnar.ColumnUsage;
import dev.basalt.columnar.StripeFile;
import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.core.Cache;
import dev.basalt.core.SortedFile;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.row.RowFormat;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.TableOptions;
import dev.basalt.report.StoreStats;
import dev.basalt.report.TableReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Describes a store, a table or a file. */
public final class Inspector {
    private Inspector() {}

    public static StoreStats stats(Engine engine) {
        try (ReadPoint point = engine.pin(false)) {
            View view = point.view;
            long[] diskBytes = new long[2];
            view.catalog
                    .files()
                    .forEach(file -> diskBytes[file.info().isStripes() ? 1 : 0] +=
                            file.info().diskBytes());
            long entries = 0;
            long coldEntries = 0;
            for (String name : view.catalog.names()) {
                TableState table = view.catalog.require(name);
                entries += memtableKeys(view, table);
                for (Slice slice : table.tree().slices().toList()) {
                    entries += slice.entries();
                    coldEntries += slice.file().info().isStripes() ? slice.entries() : 0;
                }
            }
            long memtableBytes = view.generations().stream()
                    .mapToLong(generation -> generation.memtable.bytes())
                    .sum();
            Cache.Usage cache = engine.files.cache().usage();
            return new StoreStats(
                    diskBytes[0],
                    diskBytes[1],
                    (double) coldEntries / Math.max(1, entries),
                    view.mostUpperRuns,
                    engine.skippedEntries.sum(),
                    new StoreStats.Writes(
                            engine.committer.userBytes(),
                            engine.log.bytesWritten(),
                            engine.flusher.bytesWritten(),
                            engine.compactions.bytesWritten()),
                    engine.backPressure.stalls(),
                    new StoreStats.Memory(
                            engine.settings.budgetBytes(),
                            memtableBytes,
                            cache.usedBytes(),
                            cache.capacityBytes(),
                            cache.loads(),
                            cache.evictions()),
                    held(engine, view),
                    new StoreStats.Tags(view.catalog.tags().size(), Tags.heldBytes(view.catalog)),
                    Optional.ofNullable(engine.health.failure())
                            .or(() -> Optional.ofNullable(engine.log.failure()))
                            .or(engine.workers::flushFailure)
                            .or(engine.compactions::failure)
                            .map(failure -> String.valueOf(failure.getMessage())));
        }
    }

    private static StoreStats.Snapshots held(Engine engine, View view) {
        return new StoreStats.Snapshots(
                engine.openSnapshots.get(),
                engine.files.deletedButMappedBytes(),
                engine.views.memtableBytesOutside(view));
    }

    private static long memtableKeys(View view, TableState table) {
        long keys = 0;
        for (Generation generation : view.generations()) {
            MemtableTree tree = generation.memtable.tree(table.id());
            keys += tree == null ? 0 : tree.keyCount();
        }
        return keys;
    }

    public static TableReport table(Engine engine, String name) {
        try (ReadPoint point = engine.pin(false)) {
            TableState table = point.view.catalog.require(name);
            List<TableReport.IndexSize> indexes = point.view.catalog.readyIndexes(table.definition()).stream()
                    .map(index -> new TableReport.IndexSize(
                            index.info(),
                            point.estimateRows(index.entries(), KeyRange.all()),
                            index.entries()
                                    .tree()
                                    .slices()
                                    .mapToLong(slice ->
                                            slice.shareOf(slice.file().info().diskBytes()))
                                    .sum()))
                    .toList();
            return report(table.definition(), table.tree(), memtableKeys(point.view, table), indexes);
        } catch (RuntimeException e) {
            throw engine.explain(e);
        }
    }

    /** An SSTable of a store does not know its table, so its keys show as bytes. */
    public static TableReport file(Directory directory, String name) {
        FileKind kind = name.endsWith(".stripes") ? FileKind.STRIPES : FileKind.ofDataFile(directory, name);
        try (DataFiles files = new DataFiles(directory, new Cache(16 << 20))) {
            DataFile file = files.openUnlisted(name, kind);
            return report(
                    describe(file, 0, name), new Tree(List.of(), new Run(List.of(Slice.whole(file)))), 0, List.of());
        }
    }

    /** A table that could hold this file, as far as the file itself can tell. */
    static TableDefinition describe(DataFile file, int id, String name) {
        return new TableDefinition(id, name, RowFormat.reading(file.codec()), TableOptions.DEFAULTS);
    }

    private static TableReport report(
            TableDefinition table, Tree tree, long memtableKeys, List<TableReport.IndexSize> indexes) {
        List<TableReport.Range> ranges = new ArrayList<>();
        for (int age = 0; age < tree.runs().size(); age++) {
            for (Slice slice : tree.runs().get(age).slices()) {
                SortedFile contents = slice.file().contents();
                int first = contents.positionOf(slice.bounds().start());
                int last = contents.positionAfter(slice.bounds()) - 1;
                ranges.add(new TableReport.Range(
                        String.valueOf(slice.file().path().getFileName()),
                        tree.upper().size() - age,
                        slice.file().info().isStripes(),
                        last < first ? List.of() : table.keyValues(contents.keyAt(first)),
                        last < first ? List.of() : table.keyValues(contents.keyAt(last)),
                        slice.entries(),
                        slice.shareOf(slice.file().info().diskBytes())));
            }
        }
        Schema schema = table.format().schema();
        return new TableReport(
                table.name(),
                table.isTyped() ? Optional.of(schema) : Optional.empty(),
                table.options(),
                memtableKeys,
                List.copyOf(ranges),
                columns(schema, tree),
                indexes);
    }

    private static List<TableReport.ColumnSize> columns(Schema schema, Tree tree) {
        Map<Integer, List<ColumnUsage>> byId = new TreeMap<>();
        tree.slices().map(Slice::file).distinct().forEach(file -> {
            if (file.contents() instanceof StripeFile stripes) {
                stripes.columnUsage()
                        .forEach(usage -> byId.computeIfAbsent(usage.columnId(), _ -> new ArrayList<>())
                                .add(usage));
            }
        });
        List<TableReport.ColumnSize> sizes = new ArrayList<>();
        byId.forEach((id, usages) -> {
            int index = schema.indexOfId(id);
            Column column = index >= 0
                    ? schema.columns().get(index)
                    : id == ScanCounters.EXPIRY_COLUMN_ID
                            ? new Column(id, "(expiry)", ColumnType.LONG, true)
                            : new Column(id, "(dropped column " + id + ")", ColumnType.BYTES, true);
            Map<String, Integer> encodings = new TreeMap<>();
            usages.forEach(usage ->
                    usage.chunksByEncoding().forEach((name, chunks) -> encodings.merge(name, chunks, Integer::sum)));
            sizes.add(new TableReport.ColumnSize(
                    column.name(),
                    column.type(),
                    Collections.unmodifiableMap(encodings),
                    usages.stream().mapToLong(ColumnUsage::storedBytes).sum(),
                    usages.stream().mapToLong(ColumnUsage::rawBytes).sum(),
                    paths(usages)));
        });
        return largestFirst(sizes.stream());
    }

    private static List<TableReport.ColumnSize> paths(List<ColumnUsage> usages) {
        Map<List<Object>, List<ColumnUsage.Part>> byPath = usages.stream()
                .flatMap(usage -> usage.parts().stream())
                .collect(Collectors.groupingBy(
                        part -> List.of(part.name(), part.type()), LinkedHashMap::new, Collectors.toList()));
        return largestFirst(byPath.values().stream()
                .map(parts -> new TableReport.ColumnSize(
                        parts.getFirst().name(),
                        parts.getFirst().type(),
                        Collections.unmodifiableMap(parts.stream()
                                .collect(Collectors.toMap(
                                        ColumnUsage.Part::encoding, _ -> 1, Integer::sum, TreeMap::new))),
                        parts.stream().mapToLong(ColumnUsage.Part::storedBytes).sum(),
                        parts.stream().mapToLong(ColumnUsage.Part::rawBytes).sum(),
                        List.of())));
    }

    private static List<TableReport.ColumnSize> largestFirst(Stream<TableReport.ColumnSize> sizes) {
        return sizes.sorted(Comparator.comparingLong(TableReport.ColumnSize::storedBytes)
                        .reversed())
                .toList();
    }
}
