package dev.basalt.store;

import dev.basalt.compaction.MergingCursor;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.filter.FilterBinder;
import dev.basalt.core.filter.Predicate;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanNames;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.model.ClosedException;
import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.Outline;
import dev.basalt.scan.ScanStats;
import dev.basalt.store.columns.Source;
import dev.basalt.store.columns.Sources;
import dev.basalt.store.columns.Splits;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The one column scan. Each file, and each layer of a memtable, is read by itself, less the rows that newer sources
 * override. Masking comes before filtering, so a newer row that fails the filter still hides an older one that would
 * pass.
 */
public final class TableColumnScan implements ColumnScan {

    /** Some tens of microseconds of work. */
    private static final int BATCHES_PER_YIELD = 16;

    private final ReadPoint point;
    private final boolean courteous;
    private final TableState table;
    private final ScanNames names;
    private final List<Column> columns;
    private final ScanRequest request;
    private final Splits splits;
    private final AtomicBoolean closed = new AtomicBoolean();

    public TableColumnScan(
            Scope scope, TableDefinition definition, List<String> columns, Filter filter, KeyRange range) {
        point = scope.pin();
        courteous = point.engine.courtesy.beginScan();
        try {
            table = point.table(definition);
            names = new ScanNames(ExpiryColumn.scannedSchema(table.format()));
            this.columns = columns.stream().map(names::column).toList();

            boolean raw = !definition.isTyped();
            request = new ScanRequest(
                            raw ? ExpiryColumn.asStored(this.columns) : this.columns,
                            bind(filter),
                            point.now(),
                            new ScanCounters())
                    .naming(names);
            splits = new Splits(point.engine.sources, table.format());
            table.heat().noteColumnScan(point.engine.now());
            ReadSet.Scan read = point.noteScan(table, range, false);
            if (read != null) {
                read.reachedEnd();
                noteExpiries(range);
            }
            plan(range);
        } catch (RuntimeException e) {
            point.close();
            throw point.engine.explain(e);
        }
    }

    private Predicate bind(Filter filter) {
        Predicate predicate = FilterBinder.bind(filter, names);
        return table.format().current().isRaw() ? ExpiryColumn.asStored(predicate) : predicate;
    }

    /** A transaction fails once a row that it read has expired, and batches do not say when theirs will. */
    private void noteExpiries(KeyRange range) {
        boolean inFiles = table.tree().runs().stream()
                .flatMap(run -> run.overlapping(range).stream())
                .anyMatch(slice -> slice.file().info().reclaimAt() != Mutation.NEVER);
        if (!inFiles && !point.hasExpiriesInMemory(table)) {
            return;
        }
        EntryCursor entries = inFiles
                ? point.entries(table, range, false)
                : MergingCursor.of(point.sourcesInMemory(table), range, false);
        while (entries.next()) {
            point.noteExpiry(entries.expiresAt());
        }
    }

    /** Rows come first: they may be the slowest splits, and should not be left for last. */
    private void plan(KeyRange range) {
        Sources sources = point.engine.sources;
        List<Source> inMemory = new ArrayList<>();
        for (Source layer : point.layers(table, range)) {
            splits.add(layer, range, inMemory);
            inMemory.add(layer);
        }
        List<Run> runs = table.tree().runs();
        for (int age = 0; age < runs.size(); age++) {
            for (Slice slice : runs.get(age).overlapping(range)) {
                KeyRange part = slice.bounds().intersect(range);
                List<Source> newer = new ArrayList<>(inMemory);
                for (Run run : runs.subList(0, age)) {
                    // A whole file can mask: what compaction cut from its slice, it cut from all the older ones too.
                    run.overlapping(part).forEach(above -> newer.add(sources.of(above.file())));
                }
                splits.add(sources.of(slice.file()), part, newer);
            }
        }
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public int splitCount() {
        return splits.count();
    }

    @Override
    public BatchCursor split(int index) {
        return split(index, request);
    }

    @Override
    public BatchCursor split(int index, Filter hint) {
        return split(index, request.narrowedBy(bind(hint)));
    }

    private BatchCursor split(int index, ScanRequest asked) {
        Objects.checkIndex(index, splits.count());
        return new BatchCursor() {
            private @Nullable BatchCursor batches;
            private @Nullable RuntimeException failure;
            private int calls;

            @Override
            public @Nullable ColumnBatch next() {
                return ExpiryColumn.toInstants(read(BatchCursor::next), request.columns());
            }

            @Override
            public @Nullable Outline outline() {
                Outline outline = read(BatchCursor::outline);
                if (outline != null) {
                    ExpiryColumn.toInstants(outline.extremes(), request.columns());
                }
                return outline;
            }

            private <T> @Nullable T read(Function<BatchCursor, @Nullable T> step) {
                checkOpen();
                if (failure != null) {
                    throw failure;
                }
                if (calls++ % BATCHES_PER_YIELD == 0) {
                    point.engine.courtesy.giveWay(courteous);
                }
                try {
                    batches = batches == null ? splits.open(index, asked) : batches;
                    return step.apply(batches);
                } catch (RuntimeException e) {
                    checkOpen();
                    failure = e;
                    throw e;
                }
            }
        };
    }

    private void checkOpen() {
        if (closed.get()) {
            throw new ClosedException("the column scan");
        }
        point.engine.checkOpen();
    }

    @Override
    public ScanStats stats() {
        return request.counters().stats(names);
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            point.close();
        }
    }
}
