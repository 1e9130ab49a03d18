package dev.basalt.query.plan;

import dev.basalt.model.ColumnType;
import dev.basalt.query.rows.HeldRows;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Gives one reader a pipeline's splits in order. While they yield few rows, it is the reading that takes the time, so
 * all threads read a wave of splits ahead. No thread works between calls, so a result that is left open costs no CPU.
 */
final class SplitStream implements BatchCursor {
    private static final int FEW_ROWS_A_SPLIT = 8 << 10;
    private static final int MAX_SPLITS_A_THREAD = 16;

    /** A thread that has read this many values ahead, or strings of this many bytes, stops where it is. */
    private static final int MAX_AHEAD = 1 << 18;

    private final Pipeline pipeline;
    private final List<ColumnType> types;
    private final ParallelScan threads;
    private final Queue<Pipeline.Reader> idleReaders = new ConcurrentLinkedQueue<>();
    private final Deque<BatchCursor> ready = new ArrayDeque<>();
    private int nextSplit;
    private long rowsGiven;

    SplitStream(Pipeline pipeline, List<ColumnType> types, ParallelScan threads) {
        this.pipeline = pipeline;
        this.types = types;
        this.threads = threads;
    }

    @Override
    public @Nullable ColumnBatch next() {
        while (!ready.isEmpty() || nextSplit < pipeline.splitCount()) {
            if (ready.isEmpty()) {
                begin();
            }
            ColumnBatch batch = ready.getFirst().next();
            if (batch != null) {
                rowsGiven += batch.size();
                return batch;
            }
            ready.removeFirst();
        }
        return null;
    }

    private Pipeline.Reader reader() {
        Pipeline.Reader idle = idleReaders.poll();
        return idle != null ? idle : pipeline.reader();
    }

    private void begin() {
        int helpers = threads.helpersFor(pipeline);
        if (helpers == 0 || nextSplit < 2 || rowsGiven > (long) FEW_ROWS_A_SPLIT * nextSplit) {
            Pipeline.Reader reader = reader();
            ready.add(reader.split(nextSplit++, List.of()));
            idleReaders.add(reader);
            return;
        }
        // Waves double, so a reader that stops early has not paid for much more than it took.
        int wave =
                Math.min(Math.min(nextSplit, MAX_SPLITS_A_THREAD * (helpers + 1)), pipeline.splitCount() - nextSplit);
        AtomicInteger claimed = new AtomicInteger();
        BatchCursor[] cursors = new BatchCursor[2 * wave];
        Queue<Pipeline.Reader> used = new ConcurrentLinkedQueue<>();
        threads.run(helpers, failed -> {
            Pipeline.Reader reader = reader();
            used.add(reader);
            // What is read ahead is small and bounded, and must not make a query fail that would pass without it.
            ReadAhead ahead = new ReadAhead();
            int split;
            while (!ahead.isFull() && !failed.getAsBoolean() && (split = claimed.getAndIncrement()) < wave) {
                BatchCursor rest = reader.split(nextSplit + split, List.of());
                cursors[2 * split] = ahead.take(rest);
                cursors[2 * split + 1] = ahead.isFull() ? rest : () -> null;
            }
        });
        idleReaders.addAll(used);
        int read = Math.min(wave, claimed.get());
        ready.addAll(Arrays.asList(cursors).subList(0, 2 * read));
        nextSplit += read;
    }

    /** One thread's share of a wave. */
    private final class ReadAhead {
        private long size;

        boolean isFull() {
            return size >= MAX_AHEAD;
        }

        BatchCursor take(BatchCursor split) {
            HeldRows rows = new HeldRows(types, QueryMemory.unaccounted());
            long before = size;
            ColumnBatch batch;
            while (!isFull() && (batch = split.next()) != null) {
                rows.add(batch);
                size = before + (long) rows.size() * Math.max(1, types.size()) + rows.stringBytes();
            }
            return rows.batches();
        }
    }
}
