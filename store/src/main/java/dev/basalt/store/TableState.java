package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.Heat;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.compaction.Tree;
import dev.basalt.core.row.RowFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One table in one view: what it is, and its files. {@code heat} is the same object in every view.
 *
 * @param loadedAt differs between two views if an ingest or restore changed its rows in between, which no memtable shows
 */
public record TableState(TableDefinition definition, Tree tree, Heat heat, long loadedAt) {
    TableState(TableDefinition definition, Tree tree, Heat heat) {
        this(definition, tree, heat, 0);
    }

    public int id() {
        return definition.id();
    }

    public RowFormat format() {
        return definition.format();
    }

    TableState withTree(Tree changed) {
        return new TableState(definition, changed, heat, loadedAt);
    }

    TableState withDefinition(TableDefinition changed) {
        return new TableState(changed, tree, heat, loadedAt);
    }

    Manifest.Table toManifest() {
        return new Manifest.Table(
                definition,
                Stream.concat(tree.upper().stream(), Stream.of(tree.base()))
                        .map(run -> run.slices().stream()
                                .map(slice -> new Manifest.Part(slice.file().info(), slice.bounds(), slice.entries()))
                                .toList())
                        .toList());
    }

    static TableState of(Manifest.Table table, Map<Long, DataFile> files, Heat heat) {
        List<Run> runs = new ArrayList<>();
        for (List<Manifest.Part> parts : table.runs()) {
            runs.add(new Run(parts.stream()
                    .map(part ->
                            new Slice(requireNonNull(files.get(part.file().number())), part.bounds(), part.entries()))
                    .toList()));
        }
        return new TableState(table.definition(), new Tree(runs.subList(0, runs.size() - 1), runs.getLast()), heat);
    }
}
