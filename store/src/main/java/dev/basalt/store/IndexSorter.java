package dev.basalt.store;

import dev.basalt.compaction.DataFiles;
import dev.basalt.compaction.MergingCursor;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.RunWriter;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.RangeSet;
import dev.basalt.core.RowReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.RowFormat;
import dev.basalt.memtable.Memtable;
import dev.basalt.memtable.MemtableTree;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Makes the entries of many rows into one run: it sorts a memtable's worth at a time, and merges those. */
final class IndexSorter {
    private static final int RUNS_PER_MERGE = 16;
    private static final int HIDDEN_TABLE = 1;

    private final DataFiles files;
    private final long fileBytes;
    private final long memoryBytes;
    private final BooleanSupplier cancelled;

    IndexSorter(DataFiles files, long fileBytes, long memoryBytes, BooleanSupplier cancelled) {
        this.files = files;
        this.fileBytes = fileBytes;
        this.memoryBytes = memoryBytes;
        this.cancelled = cancelled;
    }

    static IndexSorter of(Engine engine) {
        return new IndexSorter(
                engine.files, engine.settings.fileBytes(), engine.settings.memtableBytes(), engine.health::isClosed);
    }

    /**
     * The entries of the rows, expired ones too. The caller holds the one reference to each file. A failure leaves none
     * behind.
     */
    Run sort(EntryCursor rows, RowFormat format, IndexCodec codec) {
        RowReader reader = new RowReader(format);
        ByteWriter scratch = new ByteWriter();
        List<Run> runs = new ArrayList<>();
        try {
            for (boolean more = rows.next(); more; ) {
                try (Memtable sorted = Memtable.offHeap(0)) {
                    for (long sequence = 1; more && sorted.bytes() < memoryBytes; more = rows.next()) {
                        if (!rows.isTombstone()) {
                            sorted.apply(
                                    codec.entry(HIDDEN_TABLE, reader.read(rows), rows.key(), rows.keyLength(), scratch),
                                    sequence++);
                        }
                    }
                    MemtableTree tree = sorted.tree(HIDDEN_TABLE);
                    if (tree != null) {
                        runs.add(write(List.of(tree.at(Long.MAX_VALUE))));
                    }
                }
            }
            while (runs.size() > 1) {
                List<Run> merged = List.copyOf(runs.subList(0, Math.min(runs.size(), RUNS_PER_MERGE)));
                runs.add(write(merged));
                runs.removeAll(merged);
                merged.forEach(run -> files.discard(run.slices()));
            }
            return runs.isEmpty() ? Run.EMPTY : runs.getFirst();
        } catch (RuntimeException | Error e) {
            runs.forEach(run -> files.discard(run.slices()));
            throw e;
        }
    }

    private Run write(List<? extends EntrySource> sources) {
        return new Run(new RunWriter(files, RowFormat.RAW, false, fileBytes, 0, cancelled)
                .writeBase(MergingCursor.of(sources, KeyRange.all(), false), RangeSet.EMPTY, fileBytes));
    }
}
