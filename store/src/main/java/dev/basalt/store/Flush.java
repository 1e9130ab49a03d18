package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.RunWriter;
import dev.basalt.compaction.Slice;
import dev.basalt.core.EntrySource;
import dev.basalt.memtable.Memtable;
import dev.basalt.model.KeyRange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A memtable written out as one new run for each of its tables, not yet in any manifest. */
record Flush(Map<Integer, Run> runsByTable) {

    /** The caller holds the one reference to each new file. A failure leaves none behind. */
    static Flush write(
            Memtable memtable, long sequence, Catalog catalog, DataFiles files, Settings settings, long nowMillis) {
        Flush flush = new Flush(new HashMap<>());
        try {
            for (int id : memtable.tableIds()) {
                TableState table = catalog.find(id);
                if (table != null) {
                    EntrySource source = requireNonNull(memtable.tree(id)).at(sequence);
                    RunWriter writer = new RunWriter(
                            files,
                            table.format(),
                            table.definition().options().compressRows(),
                            settings.fileBytes(),
                            nowMillis,
                            () -> false);
                    KeyRange all = KeyRange.all();
                    Run run = new Run(writer.writeUpper(
                            source.cursor(all, false), source.rangeDeletes().within(all), settings.fileBytes()));
                    flush.runsByTable.put(id, run);
                    run.slices().forEach(slice -> table.heat().noteFlush(slice, nowMillis));
                }
            }
            return flush;
        } catch (RuntimeException | Error e) {
            files.discard(flush.slices());
            throw e;
        }
    }

    List<Slice> slices() {
        return runsByTable.values().stream()
                .flatMap(run -> run.slices().stream())
                .toList();
    }

    Catalog applyTo(Catalog catalog) {
        if (runsByTable.isEmpty()) {
            return catalog;
        }
        return catalog.with(catalog.header().changed(0, 0)).mapping(table -> {
            Run run = runsByTable.get(table.id());
            return run == null ? table : table.withTree(table.tree().withNewest(run));
        });
    }
}
