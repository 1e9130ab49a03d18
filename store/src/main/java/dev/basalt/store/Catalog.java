package dev.basalt.store;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.FileInfo;
import dev.basalt.compaction.Heat;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.Schema;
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
    /** In order of id. */
    private final TableState[] tables;

    private final int[] ids;
    private final Map<String, TableState> byName = new HashMap<>();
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
        tables.forEach(table -> byName.put(table.definition().name(), table));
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

    List<Manifest.Table> storedTables() {
        return Arrays.stream(tables).map(TableState::toManifest).toList();
    }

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
            throw missing("table", "tables", name, names());
        }
        return table;
    }

    static NotFoundException missing(String kind, String kinds, String name, List<String> known) {
        return new NotFoundException("there is no " + kind + " " + name
                + (known.isEmpty()
                        ? "; the store has no " + kinds
                        : "; the " + kinds + " are " + String.join(", ", known)));
    }

    public TableState require(TableDefinition table) {
        TableState state = find(table.id());
        if (state == null) {
            throw new NotFoundException("table " + table.name()
                    + (table.id() >= nextTable()
                            ? " did not exist yet"
                            : byName.containsKey(table.name())
                                    ? " has been dropped and made anew: open it again"
                                    : " has been dropped"));
        }
        return state;
    }

    /** An existing table's schema, which is empty for a byte table. */
    public Optional<Schema> schema(String name) {
        return Optional.of(require(name).definition())
                .filter(TableDefinition::isTyped)
                .map(typed -> typed.format().schema());
    }

    /** How often a table has been created, altered or dropped since the store opened. */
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

    Catalog dropping(int id) {
        return redefined(Arrays.stream(tables).filter(table -> table.id() != id), 0);
    }

    Catalog altering(int id, UnaryOperator<TableDefinition> change) {
        return redefined(
                changing(id, table -> table.withDefinition(change.apply(table.definition()))).tables().stream(), 0);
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
