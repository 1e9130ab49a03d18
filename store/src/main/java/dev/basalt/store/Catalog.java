package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.Heat;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.model.NotFoundException;
import dev.basalt.model.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A manifest with its files open. Immutable. */
public final class Catalog {
    /** In order of id. */
    private final TableState[] tables;

    private final int[] ids;
    private final Map<String, TableState> byName = new HashMap<>();
    private final int nextTable;
    private final long firstLog;
    private final long schemaVersion;

    Catalog(List<TableState> tables, int nextTable, long firstLog) {
        this(tables, nextTable, firstLog, 0);
    }

    private Catalog(List<TableState> tables, int nextTable, long firstLog, long schemaVersion) {
        this.schemaVersion = schemaVersion;
        this.tables = tables.toArray(TableState[]::new);
        this.ids = tables.stream().mapToInt(TableState::id).toArray();
        this.nextTable = nextTable;
        this.firstLog = firstLog;
        tables.forEach(table -> byName.put(table.definition().name(), table));
    }

    static Catalog of(Manifest manifest, Map<Long, DataFile> files, Supplier<Heat> heat) {
        List<TableState> tables = new ArrayList<>();
        for (Manifest.Table table : manifest.tables()) {
            List<Run> runs = new ArrayList<>();
            for (List<Manifest.Part> parts : table.runs()) {
                runs.add(new Run(parts.stream()
                        .map(part -> new Slice(
                                requireNonNull(files.get(part.file().number())), part.bounds(), part.entries()))
                        .toList()));
            }
            tables.add(new TableState(
                    table.definition(), new Tree(runs.subList(0, runs.size() - 1), runs.getLast()), heat.get()));
        }
        return new Catalog(tables, manifest.nextTable(), manifest.firstLog());
    }

    Manifest toManifest(long nextFile) {
        List<Manifest.Table> stored = new ArrayList<>();
        for (TableState table : tables) {
            List<List<Manifest.Part>> runs = Stream.concat(
                            table.tree().upper().stream(),
                            Stream.of(table.tree().base()))
                    .map(run -> run.slices().stream()
                            .map(slice -> new Manifest.Part(slice.file().info(), slice.bounds(), slice.entries()))
                            .toList())
                    .toList();
            stored.add(new Manifest.Table(table.definition(), runs));
        }
        return new Manifest(nextFile, nextTable, firstLog, stored);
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
            throw new NotFoundException("there is no table " + name
                    + (tables.length == 0
                            ? "; the store has no tables"
                            : "; the tables are " + String.join(", ", names())));
        }
        return table;
    }

    public TableState require(TableDefinition table) {
        TableState state = find(table.id());
        if (state == null) {
            throw new NotFoundException(
                    "table " + table.name() + (table.id() < nextTable ? " has been dropped" : " did not exist yet"));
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

    int nextTable() {
        return nextTable;
    }

    long firstLog() {
        return firstLog;
    }

    Set<DataFile> files() {
        return Arrays.stream(tables)
                .flatMap(table -> table.tree().slices())
                .map(Slice::file)
                .collect(Collectors.toSet());
    }

    int mostUpperRuns() {
        return Arrays.stream(tables)
                .mapToInt(table -> table.tree().upper().size())
                .max()
                .orElse(0);
    }

    /** Adds a table whose id is {@link #nextTable()}. */
    Catalog adding(TableState table) {
        return new Catalog(
                Stream.concat(Arrays.stream(tables), Stream.of(table)).toList(),
                nextTable + 1,
                firstLog,
                schemaVersion + 1);
    }

    Catalog dropping(int id) {
        return new Catalog(
                Arrays.stream(tables).filter(table -> table.id() != id).toList(),
                nextTable,
                firstLog,
                schemaVersion + 1);
    }

    Catalog mapping(UnaryOperator<TableState> change) {
        return new Catalog(Arrays.stream(tables).map(change).toList(), nextTable, firstLog, schemaVersion);
    }

    Catalog altering(String name, UnaryOperator<TableDefinition> change) {
        Catalog altered = changing(
                require(name).id(),
                table -> new TableState(change.apply(table.definition()), table.tree(), table.heat()));
        return new Catalog(altered.tables(), nextTable, firstLog, schemaVersion + 1);
    }

    /** Changes one table, unless it has been dropped. */
    Catalog changing(int id, UnaryOperator<TableState> change) {
        return mapping(table -> table.id() == id ? change.apply(table) : table);
    }

    Catalog withFirstLog(long number) {
        return new Catalog(tables(), nextTable, number, schemaVersion);
    }
}
