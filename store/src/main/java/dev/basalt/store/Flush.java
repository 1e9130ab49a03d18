package dev.basalt.store;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.RunWriter;
import dev.basalt.compaction.Slice;
import dev.basalt.core.EntrySource;
import dev.basalt.memtable.Memtable;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A memtable written out as one new run for each of its tables, not yet in any manifest. */
record Flush(Map<Integer, Run> runsByTable) {
    /** From this size on, tables are written side by side, as a table and its indexes are all large at once. */
    private static final long PARALLEL_BYTES = 4 << 20;

    /** The caller holds the one reference to each new file. A failure leaves none behind. */
    static Flush write(
            Memtable memtable, long sequence, Catalog catalog, DataFiles files, Settings settings, long nowMillis) {
        Flush flush = new Flush(new ConcurrentSkipListMap<>());
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        IntStream ids = Arrays.stream(memtable.tableIds());
        (settings.backgroundThreads() > 1 && memtable.bytes() >= PARALLEL_BYTES ? ids.parallel() : ids).forEach(id -> {
            TableState table = catalog.find(id);
            try {
                if (table != null && failure.get() == null) {
                    Run run = write(requireNonNull(memtable.tree(id)).at(sequence), table, files, settings, nowMillis);
                    flush.runsByTable.put(id, run);
                    run.slices().forEach(slice -> table.heat().noteFlush(slice, nowMillis));
                }
            } catch (RuntimeException | Error e) {
                // Thrown from here, it would end the stream while other tables were still being written.
                failure.compareAndSet(null, e);
            }
        });
        Throwable cause = failure.get();
        if (cause != null) {
            files.discard(flush.slices());
            Throwables.throwIfUnchecked(cause);
        }
        return flush;
    }

    private static Run write(EntrySource source, TableState table, DataFiles files, Settings settings, long nowMillis) {
        RunWriter writer = new RunWriter(
                files,
                table.format(),
                table.definition().options().compressRows(),
                settings.fileBytes(),
                nowMillis,
                () -> false);
        KeyRange all = KeyRange.all();
        return new Run(writer.writeUpper(
                source.cursor(all, false), source.rangeDeletes().within(all), settings.fileBytes()));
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
