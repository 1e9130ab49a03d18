package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.FileInfo;
import dev.basalt.compaction.Heat;
import dev.basalt.compaction.MergingCursor;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.RunWriter;
import dev.basalt.compaction.Tree;
import dev.basalt.core.Cache;
import dev.basalt.core.EntrySource;
import dev.basalt.core.RangeSet;
import dev.basalt.core.io.Directory;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.row.RowFormat;
import dev.basalt.memtable.Memtable;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.BasaltException;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.DuplicateException;
import dev.basalt.model.KeyRange;
import dev.basalt.model.StorageException;
import dev.basalt.model.TableOptions;
import dev.basalt.report.RepairReport;
import dev.basalt.wal.LogReplay;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies all that can still be read of a store into a new one. It only reads the original. */
public final class Repairer {
    private static final int CACHE_BYTES = 32 << 20;

    private final DataFiles source;
    private final long nowMillis;
    private final Map<Long, DataFile> files = new HashMap<>();
    private final List<RepairReport.Loss> losses = new ArrayList<>();

    private Repairer(DataFiles source, long nowMillis) {
        this.source = source;
        this.nowMillis = nowMillis;
    }

    /** The target gets its manifest last, so a repair that is cut short never passes for a whole store. */
    public static RepairReport repair(Directory damaged, Directory target, long nowMillis) {
        if (!StoreFiles.existIn(damaged) && !StoreFiles.holdsData(damaged)) {
            throw StoreFiles.missingFrom(damaged);
        }
        if (!target.list().isEmpty()) {
            throw new StorageException(
                    "cannot repair into " + target.path() + ": it must be a new or empty directory", null);
        }
        Cache cache = new Cache(CACHE_BYTES);
        try (Directory.Lock _ = target.lock();
                DataFiles source = new DataFiles(damaged, cache);
                DataFiles written = new DataFiles(target, cache);
                Memtable logged = Memtable.offHeap(Settings.DEFAULT_FILE_BYTES)) {
            return new Repairer(source, nowMillis).copy(logged, written);
        }
    }

    private RepairReport copy(Memtable logged, DataFiles target) {
        Manifest known = readManifest();
        if (known != null) {
            StoreFiles.complete(known, source.directory());
        }
        salvageLogs(
                known == null
                        ? firstLogPresent()
                        : Math.max(
                                known.firstLog(),
                                Mark.FLUSHED.readFrom(source.directory().list())),
                logged);
        Manifest manifest = known == null
                ? withStrays(Manifest.empty(Manifest.Header.ofNewStore(1)), logged)
                : isCurrent(known, logged) ? known : withStrays(known, logged);
        Map<FileInfo, BasaltException> unreadable = StoreFiles.openListed(manifest.allFiles(), source, files);
        List<TableState> tables = new ArrayList<>();
        Map<String, Long> rowsByTable = new TreeMap<>();
        for (Manifest.Table table : manifest.tables()) {
            TableDefinition definition = table.definition();
            IndexDefinition index = definition.index();
            if (index != null) {
                TableState served = tables.stream()
                        .filter(other -> other.id() == index.table())
                        .findFirst()
                        .orElseThrow();
                tables.add(rebuild(definition, index, served, target));
                continue;
            }
            List<EntrySource> sources = new ArrayList<>();
            MemtableTree recent = logged.tree(definition.id());
            if (recent != null) {
                sources.add(recent.at(Long.MAX_VALUE));
            }
            sources.addAll(new TableSalvage(table, files, unreadable, losses::add).readableRuns());
            RunWriter writer = new RunWriter(
                    target,
                    definition.format(),
                    definition.options().compressRows(),
                    Settings.DEFAULT_FILE_BYTES,
                    nowMillis,
                    () -> false);
            Run base = new Run(writer.writeBase(
                    MergingCursor.of(sources, KeyRange.all(), false), RangeSet.EMPTY, Settings.DEFAULT_FILE_BYTES));
            tables.add(new TableState(definition, new Tree(List.of(), base), new Heat(1, nowMillis)));
            rowsByTable.put(definition.name(), base.entries());
        }
        List<Manifest.Tag> tags = copyTags(manifest, unreadable, target);
        new Catalog(tables, Manifest.Header.ofNewStore(manifest.nextTable()), tags, 0)
                .toManifest(target.nextNumber())
                .write(target.directory());
        return new RepairReport(Collections.unmodifiableMap(rowsByTable), List.copyOf(losses));
    }

    /** From the rows that were saved, so that damage to an index costs nothing, and damage to its table leaves it true. */
    private TableState rebuild(TableDefinition hidden, IndexDefinition index, TableState served, DataFiles target) {
        Run entries = new IndexSorter(target, Settings.DEFAULT_FILE_BYTES, CACHE_BYTES, () -> false)
                .sort(
                        served.tree().base().cursor(KeyRange.all(), false),
                        served.format(),
                        new IndexCodec(hidden.name(), served.format().schema(), index.columns()));
        TableState rebuilt = new TableState(hidden, new Tree(List.of(), entries), new Heat(1, nowMillis));
        try {
            if (index.unique()) {
                Uniqueness.checkFiles(SecondaryIndex.of(served, rebuilt), entries, nowMillis);
            }
            return rebuilt;
        } catch (DuplicateException e) {
            lostNoRows("With the rows that could be saved, " + e.getMessage() + ", so it is no longer unique");
            return rebuilt.withDefinition(TableDefinition.ofIndex(
                    hidden.id(),
                    hidden.name(),
                    new IndexDefinition(index.table(), index.columns(), false, index.stage())));
        }
    }

    /** A tag promises one exact state, so it is kept whole or not at all. */
    private List<Manifest.Tag> copyTags(
            Manifest manifest, Map<FileInfo, BasaltException> unreadable, DataFiles target) {
        Map<FileInfo, BasaltException> damaged = new HashMap<>(unreadable);
        manifest.tags().stream()
                .flatMap(tag -> Manifest.filesOf(tag.tables()))
                .distinct()
                .filter(file -> !unreadable.containsKey(file))
                .forEach(file -> {
                    try {
                        opened(file).contents().verify();
                    } catch (CorruptionException e) {
                        damaged.put(file, e);
                    }
                });
        FileCopier copier = new FileCopier(target, null, Stream.empty());
        List<Manifest.Tag> kept = new ArrayList<>();
        for (Manifest.Tag tag : manifest.tags()) {
            Optional<BasaltException> damage = Manifest.filesOf(tag.tables())
                    .flatMap(file -> Stream.ofNullable(damaged.get(file)))
                    .findFirst();
            if (damage.isPresent()) {
                lostNoRows(damage.get().getMessage() + ". Tag " + tag.name() + " is lost");
            } else {
                kept.add(tag.with(copier.copy(tag.tables(), this::opened)));
                target.skipTo(tag.number() + 1);
            }
        }
        return kept;
    }

    private DataFile opened(FileInfo file) {
        return requireNonNull(files.get(file.number()));
    }

    private void lostNoRows(String description) {
        losses.add(new RepairReport.Loss(
                Optional.empty(), KeyRange.before(new byte[0]), OptionalLong.of(0), false, description));
    }

    private @Nullable Manifest readManifest() {
        try {
            return Manifest.read(source.directory());
        } catch (CorruptionException | StorageException damage) {
            StoreFiles.rethrowIfDenied(damage);
            try {
                return Manifest.readSpare(source.directory());
            } catch (CorruptionException | StorageException spareDamage) {
                lostAnywhere(damage.getMessage()
                        + ". The tables' names and schemas and the order of their files are lost, so"
                        + " each data file, and each table in the log, is saved as a table of its own");
                return null;
            }
        }
    }

    private boolean isCurrent(Manifest manifest, Memtable logged) {
        try {
            Mark.check(source.directory(), manifest);
            Arrays.stream(logged.tableIds()).forEach(id -> manifest.checkKnows(id, source.directory()));
            return true;
        } catch (CorruptionException e) {
            lostAnywhere(
                    e.getMessage() + ". Its tables lack what was flushed since, and each data file and each table in"
                            + " the log that it does not list is saved as a table of its own");
            return false;
        }
    }

    private long firstLogPresent() {
        return source.directory().list().stream()
                .mapToLong(FileKind.LOG::numberOf)
                .filter(number -> number >= 0)
                .min()
                .orElse(1);
    }

    private void salvageLogs(long firstLog, Memtable logged) {
        AtomicLong sequence = new AtomicLong();
        try (LogReplay logs = LogReplay.open(source.directory(), firstLog)) {
            logs.salvage(
                    batch -> batch.forEach(mutation -> logged.apply(mutation, sequence.incrementAndGet())),
                    loss -> lostAnywhere(
                            loss.getMessage()
                                    + ". The writes in that stretch of the log are lost, and their keys may read as they did before"));
        }
    }

    /** Nothing says where what a manifest does not list belongs, and a guess could be wrong, so each is a table. */
    private Manifest withStrays(Manifest known, Memtable logged) {
        List<Manifest.Table> tables = new ArrayList<>(known.tables());
        int id = known.nextTable() - 1;
        for (int loggedId : logged.tableIds()) {
            if (loggedId > id) {
                id = loggedId;
                tables.add(new Manifest.Table(
                        new TableDefinition(
                                id, freeName("log_table_" + id, tables), RowFormat.RAW, TableOptions.DEFAULTS),
                        List.of(List.of())));
            }
        }
        Set<String> listed = known.allFiles().map(FileInfo::name).collect(Collectors.toSet());
        for (String name : source.directory().list().stream().sorted().toList()) {
            FileKind kind = FileKind.STRIPES.numberOf(name) >= 0 ? FileKind.STRIPES : FileKind.SSTABLE;
            if (kind.numberOf(name) < 0 || listed.contains(name)) {
                continue;
            }
            try {
                DataFile file = source.openUnlisted(name, kind);
                FileInfo info = file.info();
                files.put(info.number(), file);
                tables.add(new Manifest.Table(
                        Inspector.describe(file, ++id, freeName("file_" + info.number(), tables)),
                        List.of(List.of(new Manifest.Part(info, info.bounds(), info.entries())))));
            } catch (CorruptionException | StorageException e) {
                StoreFiles.rethrowIfDenied(e);
                lostAnywhere(e.getMessage() + ". All that it held is lost");
            }
        }
        return new Manifest(1, Manifest.Header.ofNewStore(id + 1), known.tags(), tables);
    }

    private static String freeName(String name, List<Manifest.Table> tables) {
        return tables.stream().anyMatch(table -> table.definition().name().equals(name))
                ? freeName(name + "_", tables)
                : name;
    }

    private void lostAnywhere(String description) {
        losses.add(new RepairReport.Loss(Optional.empty(), KeyRange.all(), OptionalLong.empty(), true, description));
    }
}
