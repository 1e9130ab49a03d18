package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.FileInfo;
import dev.basalt.compaction.Heat;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A manifest with the files of its tables open. Those that only tags hold stay closed. Immutable. */
public final class Catalog {
    /** In order of id, with the hidden tables of indexes, each of which comes after the table that it serves. */
    private final TableState[] tables;

    private final int[] ids;
    private final Map<String, TableState> byName = new HashMap<>();
    /** In the same order: the indexes of a table, and the index whose entries a hidden table holds. */
    private final List<List<SecondaryIndex>> indexesOf = new ArrayList<>();

    private final @Nullable SecondaryIndex[] indexIn;
    private final List<SecondaryIndex> indexes = new ArrayList<>();
    private final Manifest.Header header;
    private final List<Manifest.Tag> tags;
    private final long schemaVersion;

    Catalog(List<TableState> tables, Manifest.Header header, List<Manifest.Tag> tags, long schemaVersion) {
        this.tables =
                tables.stream().sorted(Comparator.comparingInt(TableState::id)).toArray(TableState[]::new);
        this.ids = Arrays.stream(this.tables).mapToInt(TableState::id).toArray();
        this.header = header;
        this.tags = tags;
        this.schemaVersion = schemaVersion;
        this.indexIn = new SecondaryIndex[ids.length];
        for (int i = 0; i < ids.length; i++) {
            TableState table = this.tables[i];
            IndexDefinition definition = table.definition().index();
            indexesOf.add(new ArrayList<>(0));
            if (definition == null) {
                byName.put(table.definition().name(), table);
            } else {
                int served = Arrays.binarySearch(ids, definition.table());
                SecondaryIndex index = SecondaryIndex.of(this.tables[served], table);
                indexIn[i] = index;
                indexesOf.get(served).add(index);
                indexes.add(index);
            }
        }
    }

    static Catalog of(Manifest manifest, Map<Long, DataFile> files, Supplier<Heat> heat) {
        return new Catalog(open(manifest.tables(), files, heat), manifest.header(), manifest.tags(), 0);
    }

    /** Its schema version is negative, and so unlike that of the live store or of any other tag. */
    static Catalog of(Manifest.Tag tag, Manifest.Header store, Map<Long, DataFile> files, Supplier<Heat> heat) {
        Manifest.Header header =
                new Manifest.Header(tag.nextTable(), store.firstLog(), store.loads(), store.store(), store.backupOf());
        return new Catalog(open(tag.tables(), files, heat), header, List.of(), -tag.number());
    }

    private static List<TableState> open(List<Manifest.Table> tables, Map<Long, DataFile> files, Supplier<Heat> heat) {
        return tables.stream()
                .map(table -> TableState.of(table, files, heat.get()))
                .toList();
    }

    Manifest toManifest(long nextFile) {
        return new Manifest(nextFile, header, tags, storedTables());
    }

    /** All but the indexes that are being built. */
    List<Manifest.Table> storedTables() {
        return Arrays.stream(tables)
                .filter(table -> {
                    SecondaryIndex index = findIndex(table.id());
                    return index == null || index.isReady();
                })
                .map(TableState::toManifest)
                .toList();
    }

    /** With the hidden tables of indexes. */
    public List<TableState> tables() {
        return Arrays.asList(tables);
    }

    public List<String> names() {
        return byName.keySet().stream().sorted().toList();
    }

    public @Nullable TableState find(int id) {
        int index = Arrays.binarySearch(ids, id);
        return index < 0 ? null : tables[index];
    }

    public @Nullable TableState find(String name) {
        return byName.get(name);
    }

    public TableState require(String name) {
        TableState table = find(name);
        if (table == null) {
            throw missing("table", "tables", name, names(), "the store");
        }
        return table;
    }

    static NotFoundException missing(String kind, String kinds, String name, List<String> known, String owner) {
        return new NotFoundException("there is no " + kind + " " + name
                + (known.isEmpty()
                        ? "; " + owner + " has no " + kinds
                        : "; the " + kinds + " are " + String.join(", ", known)));
    }

    public TableState require(TableDefinition table) {
        TableState state = find(table.id());
        if (state == null) {
            throw new NotFoundException((table.index() == null ? "table " : "index ")
                    + table.name()
                    + (table.id() >= nextTable()
                            ? " did not exist yet"
                            : byName.containsKey(table.name())
                                    ? " has been dropped and made anew: open it again"
                                    : " has been dropped"));
        }
        return state;
    }

    /** Those being built too. */
    List<SecondaryIndex> indexes() {
        return indexes;
    }

    List<SecondaryIndex> indexesOf(int tableId) {
        int place = Arrays.binarySearch(ids, tableId);
        return place < 0 ? List.of() : indexesOf.get(place);
    }

    /** The index whose entries the hidden table with this id holds. */
    @Nullable
    SecondaryIndex findIndex(int id) {
        int place = Arrays.binarySearch(ids, id);
        return place < 0 ? null : indexIn[place];
    }

    /** The indexes that can be read, by name. */
    public List<SecondaryIndex> readyIndexes(TableDefinition table) {
        return ready(indexesOf(require(table).id()));
    }

    private static List<SecondaryIndex> ready(List<SecondaryIndex> some) {
        return some.stream()
                .filter(SecondaryIndex::isReady)
                .sorted(Comparator.comparing(SecondaryIndex::name))
                .toList();
    }

    SecondaryIndex requireIndex(String name) {
        return named(indexes, name, "the store");
    }

    public SecondaryIndex requireIndex(TableDefinition table, String name) {
        return named(indexesOf(require(table).id()), name, "the table");
    }

    private static SecondaryIndex named(List<SecondaryIndex> some, String name, String owner) {
        for (SecondaryIndex index : some) {
            if (index.isReady() && index.name().equals(name)) {
                return index;
            }
        }
        throw missing(
                "index",
                "indexes",
                name,
                ready(some).stream().map(SecondaryIndex::name).toList(),
                owner);
    }

    /** An existing table's schema, which is empty for a byte table. */
    public Optional<Schema> schema(String name) {
        return Optional.of(require(name).definition())
                .filter(TableDefinition::isTyped)
                .map(typed -> typed.format().schema());
    }

    /** How often a table or index has been created, altered or dropped since the store opened. */
    public long schemaVersion() {
        return schemaVersion;
    }

    Manifest.Header header() {
        return header;
    }

    /** Oldest first. */
    List<Manifest.Tag> tags() {
        return tags;
    }

    int nextTable() {
        return header.nextTable();
    }

    long firstLog() {
        return header.firstLog();
    }

    Set<DataFile> files() {
        return Arrays.stream(tables)
                .flatMap(table -> table.tree().slices())
                .map(Slice::file)
                .collect(Collectors.toSet());
    }

    /** Every file that must stay on disk, open or not, by number. */
    NavigableMap<Long, FileInfo> keptFiles() {
        NavigableMap<Long, FileInfo> kept = new TreeMap<>();
        files().forEach(file -> kept.put(file.info().number(), file.info()));
        tags.forEach(tag -> Manifest.filesOf(tag.tables()).forEach(file -> kept.put(file.number(), file)));
        return kept;
    }

    int mostUpperRuns() {
        return Arrays.stream(tables)
                .mapToInt(table -> table.tree().upper().size())
                .max()
                .orElse(0);
    }

    /** Adds a table whose id is {@link #nextTable()}. */
    Catalog adding(TableState table) {
        return redefined(Stream.concat(Arrays.stream(tables), Stream.of(table)), 1);
    }

    /** A table's indexes go with it. */
    Catalog dropping(int id) {
        Set<Integer> gone = Stream.concat(Stream.of(id), indexesOf(id).stream().map(SecondaryIndex::id))
                .collect(Collectors.toSet());
        return redefined(Arrays.stream(tables).filter(table -> !gone.contains(table.id())), 0);
    }

    Catalog altering(int id, UnaryOperator<TableDefinition> change) {
        TableDefinition changed = change.apply(requireNonNull(find(id)).definition());
        indexesOf(id).forEach(index -> index.checkSurvives(changed.format().schema()));
        return redefined(
                Arrays.stream(tables).map(table -> table.id() == id ? table.withDefinition(changed) : table), 0);
    }

    private Catalog redefined(Stream<TableState> changed, int newTables) {
        return new Catalog(changed.toList(), header.changed(newTables, 0), tags, schemaVersion + 1);
    }

    Catalog mapping(UnaryOperator<TableState> change) {
        return new Catalog(Arrays.stream(tables).map(change).toList(), header, tags, schemaVersion);
    }

    /** Changes one table, unless it has been dropped. */
    Catalog changing(int id, UnaryOperator<TableState> change) {
        return mapping(table -> table.id() == id ? change.apply(table) : table);
    }

    /** Gives a table rows that have not passed through the log. */
    Catalog loading(int id, Tree tree) {
        Manifest.Header next = header.changed(0, 1);
        return changing(id, table -> new TableState(table.definition(), tree, table.heat(), next.loads()))
                .with(next);
    }

    Catalog withFirstLog(long number) {
        return with(header.withFirstLog(number));
    }

    Catalog with(Manifest.Header changed) {
        return new Catalog(tables(), changed, tags, schemaVersion);
    }

    Catalog withTags(List<Manifest.Tag> changed) {
        return new Catalog(tables(), header.changed(0, 0), changed, schemaVersion);
    }
}
