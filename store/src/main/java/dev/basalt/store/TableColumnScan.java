package dev.basalt.store;

import com.google.common.base.Suppliers;
import dev.basalt.columnar.StripeFile;
import dev.basalt.compaction.DataFile;
import dev.basalt.compaction.MergingCursor;
import dev.basalt.compaction.Run;
import dev.basalt.compaction.Slice;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.Mutation;
import dev.basalt.core.SortedFile;
import dev.basalt.core.filter.FilterBinder;
import dev.basalt.core.filter.Predicate;
import dev.basalt.core.filter.RowFilter;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.model.ClosedException;
import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ScanStats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The one column scan. The memtables are merged and make one split; each file is read by itself, less the rows that
 * newer sources override. Masking comes before filtering, so a newer row that fails the filter still hides an older one
 * that would pass.
 */
public final class TableColumnScan implements ColumnScan {
    /** The rows of an SSTable that make one split. */
    private static final int ROWS_PER_SPLIT = 32 << 10;

    private final ReadPoint point;
    private final TableState table;
    private final List<Column> columns;
    private final ScanRequest request;
    private final RowFilter rowFilter;
    private final List<Supplier<BatchCursor>> splits = new ArrayList<>();
    private final AtomicBoolean closed = new AtomicBoolean();

    public TableColumnScan(
            Scope scope, TableDefinition definition, List<String> columns, Filter filter, KeyRange range) {
        point = scope.pin();
        try {
            table = point.table(definition);
            Schema schema = ExpiryColumn.scannedSchema(table.format());
            this.columns = columns.stream().map(schema::column).toList();
            Predicate predicate = FilterBinder.bind(filter, schema);
            boolean raw = !definition.isTyped();
            request = new ScanRequest(
                    raw ? ExpiryColumn.asStored(this.columns) : this.columns,
                    raw ? ExpiryColumn.asStored(predicate) : predicate,
                    point.now(),
                    new ScanCounters());
            rowFilter = RowFilter.of(predicate, schema);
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

    /** A transaction fails once a row that it read has expired, and batches do not say when theirs will. */
    private void noteExpiries(KeyRange range) {
        boolean inFiles = table.tree().runs().stream()
                .flatMap(run -> run.overlapping(range).stream())
                .anyMatch(slice -> slice.file().info().reclaimAt() != Mutation.NEVER);
        EntryCursor entries = inFiles
                ? point.entries(table, range, false)
                : MergingCursor.of(point.sourcesInMemory(table), range, false);
        while (entries.next()) {
            point.noteExpiry(entries.expiresAt());
        }
    }

    /** Rows come first: they are the slowest splits, and should not be left for last. */
    private void plan(KeyRange range) {
        List<EntrySource> inMemory = point.sourcesInMemory(table);
        if (!inMemory.isEmpty()) {
            splits.add(() -> rows(MergingCursor.of(inMemory, range, false), null));
        }
        List<Run> runs = table.tree().runs();
        for (int age = 0; age < runs.size(); age++) {
            List<Run> newer = runs.subList(0, age);
            for (Slice slice : runs.get(age).overlapping(range)) {
                Supplier<Optional<long[]>> mask = Suppliers.memoize(
                        () -> Optional.ofNullable(point.engine.masks.overridden(point, table, newer, slice)));
                planFile(slice.file(), slice.bounds().intersect(range), mask);
            }
        }
    }

    private void planFile(DataFile file, KeyRange range, Supplier<Optional<long[]>> mask) {
        SortedFile contents = file.contents();
        // The ends of a file need no search, which would read its key columns.
        KeyRange bounds = file.info().bounds();
        int from = Arrays.equals(range.start(), bounds.start()) ? 0 : contents.positionOf(range.start());
        int to = Arrays.equals(range.end(), bounds.end()) ? contents.entryCount() : contents.positionAfter(range);
        if (contents instanceof StripeFile stripes
                && file.servesColumnsOf(table.format().schema())) {
            for (int stripe = 0; stripe < stripes.stripeCount(); stripe++) {
                int first = Math.max(from, stripes.stripeStart(stripe));
                int end = Math.min(to, stripes.stripeStart(stripe + 1));
                if (first < end) {
                    splits.add(
                            () -> stripes.scan(request, first, end, mask.get().orElse(null)));
                }
            }
            return;
        }
        for (int at = from; at < to; at += ROWS_PER_SPLIT) {
            int first = at;
            int end = Math.min(to, at + ROWS_PER_SPLIT);
            splits.add(() -> rows(
                    contents.cursor(KeyRange.closed(contents.keyAt(first), contents.keyAt(end - 1)), false),
                    mask.get().orElse(null)));
        }
    }

    private BatchCursor rows(EntryCursor entries, long @Nullable [] masked) {
        return new RowBatches(entries, masked, table.format(), rowFilter, request);
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public int splitCount() {
        return splits.size();
    }

    @Override
    public BatchCursor split(int index) {
        Supplier<BatchCursor> split = splits.get(index);
        return new BatchCursor() {
            private @Nullable BatchCursor batches;
            private @Nullable RuntimeException failure;

            @Override
            public @Nullable ColumnBatch next() {
                checkOpen();
                if (failure != null) {
                    throw failure;
                }
                try {
                    batches = batches == null ? split.get() : batches;
                    return ExpiryColumn.toInstants(batches.next(), request.columns());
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
        return request.counters().stats(table.format().schema());
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            point.close();
        }
    }
}
