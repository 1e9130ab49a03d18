package dev.basalt.query.plan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ClosedException;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.query.Aggregate;
import dev.basalt.query.Query;
import dev.basalt.query.group.Measure;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnScan;
import dev.basalt.scan.ColumnSource;
import dev.basalt.scan.ScanStats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.Test;

class ParallelScanTest {
    private static final Executor NEW_THREADS = task -> Thread.ofVirtual().start(task);

    private static final class RowCount implements Sink {
        long rows;

        @Override
        public void add(ColumnBatch batch) {
            rows += batch.size();
        }
    }

    private static long count(ColumnScan scan, Executor pool, int helpers) {
        return new ParallelScan(pool, helpers)
                .drain(Sources.of(scan), RowCount::new).stream()
                        .mapToLong(sink -> sink.rows)
                        .sum();
    }

    /** Split {@code i} has {@code i + 1} rows, and runs {@code onRead} before it gives them. */
    private record FakeScan(int splitCount, IntConsumer onRead, AtomicInteger closes)
            implements ColumnScan, ColumnSource {
        FakeScan(int splitCount, IntConsumer onRead) {
            this(splitCount, onRead, new AtomicInteger());
        }

        @Override
        public BatchCursor split(int index) {
            AtomicBoolean given = new AtomicBoolean();
            return () -> {
                if (given.getAndSet(true)) {
                    return null;
                }
                onRead.accept(index);
                ColumnBatch batch = new ColumnBatch(columns());
                batch.setSize(index + 1);
                return batch;
            };
        }

        @Override
        public List<Column> columns() {
            return schema().columns();
        }

        @Override
        public ScanStats stats() {
            return new ScanStats(Map.of(), 0, 0, 0, 0, 0);
        }

        @Override
        public void close() {
            closes.incrementAndGet();
        }

        @Override
        public Schema schema() {
            return Schema.builder().column("day", ColumnType.DATE).key("day").build();
        }

        @Override
        public ColumnScan scanColumns(List<String> columns, Filter filter, KeyRange range) {
            return this;
        }
    }

    @Test
    void theCallerFinishesAloneWhenThePoolIsBusyAndLateHelpersTouchNothing() {
        List<Runnable> queued = new ArrayList<>();
        AtomicInteger reads = new AtomicInteger();
        assertEquals(55, count(new FakeScan(10, _ -> reads.incrementAndGet()), queued::add, 3));
        assertEquals(3, queued.size());
        queued.forEach(Runnable::run);
        assertEquals(10, reads.get());
    }

    @Test
    void aSmallScanAsksForNoHelp() {
        List<Runnable> queued = new ArrayList<>();
        assertEquals(3, count(new FakeScan(2, _ -> {}), queued::add, 3));
        assertEquals(List.of(), queued);
    }

    @Test
    void anInterruptedCallerWaitsForItsHelperAndKeepsTheFlag() {
        FakeScan scan = withHelperInside(() -> Thread.currentThread().interrupt(), () -> {});
        long rows = count(scan, NEW_THREADS, 1);
        assertTrue(Thread.interrupted());
        assertEquals(10, rows);
    }

    @Test
    void aHelpersFailureReachesTheCallerAsItWas() {
        ClosedException failure = new ClosedException("the store");
        FakeScan scan = withHelperInside(() -> {}, () -> {
            throw failure;
        });
        assertSame(failure, assertThrows(ClosedException.class, () -> count(scan, NEW_THREADS, 1)));
    }

    @Test
    void aFailingCallerWaitsUntilItsHelperHasLeft() {
        AtomicBoolean helperLeft = new AtomicBoolean();
        FakeScan scan = withHelperInside(
                () -> {
                    throw new StackOverflowError();
                },
                () -> helperLeft.set(true));
        assertThrows(StackOverflowError.class, () -> count(scan, NEW_THREADS, 1));
        assertTrue(helperLeft.get());
    }

    @Test
    void theScanIsClosedOnceHoweverTheQueryEnds() {
        FakeScan good = new FakeScan(10, _ -> {});
        assertEquals(55L, Query.from(good).select(Aggregate.count("day")).get(0, "count(day)"));
        assertEquals(1, good.closes().get());
        Plan scan = new Plan.Scan(good, good.columns(), Filter.all(), KeyRange.all());
        try (Execution execution = new Execution(1 << 20, Cancellation.withoutTimeout())) {
            Plan sumOfDates = new Plan.Group(scan, List.of(), List.of(new Measure(Measure.Kind.SUM, 0, false)));
            assertThrows(SchemaException.class, () -> execution.open(sumOfDates));
            assertEquals(2, good.closes().get());
            assertEquals(1, execution.open(scan).next().size());
        }
        assertEquals(3, good.closes().get());
        FakeScan bad = new FakeScan(10, _ -> {
            throw new ClosedException("the store");
        });
        assertThrows(ClosedException.class, () -> Query.from(bad).select(Aggregate.count("day")));
        assertEquals(1, bad.closes().get());
    }

    /** The caller acts while a helper is inside a split, and the helper once the caller has begun to wait for it. */
    private static FakeScan withHelperInside(Runnable onCaller, Runnable onHelper) {
        Thread caller = Thread.currentThread();
        Semaphore helperInside = new Semaphore(0);
        AtomicBoolean callerActed = new AtomicBoolean();
        return new FakeScan(4, _ -> {
            if (!Thread.currentThread().equals(caller)) {
                helperInside.release();
                while (!callerActed.get() || caller.getState() != Thread.State.WAITING) {
                    LockSupport.parkNanos(100_000);
                }
                onHelper.run();
            } else if (!callerActed.get()) {
                helperInside.acquireUninterruptibly();
                callerActed.set(true);
                onCaller.run();
            }
        });
    }
}
