package dev.basalt.query.rows;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Rows copied out of batches and numbered from 0. One thread adds them; then any number may read. */
public final class HeldRows implements AutoCloseable {
    private static final int[] EVERY_ROW = Gather.everyRow();

    private final List<ColumnType> types;
    private final QueryMemory memory;
    private final HeldColumn[] columns;
    private int size;
    private long capacity;

    public HeldRows(List<ColumnType> types, QueryMemory whole) {
        this.types = types;
        this.memory = whole.part();
        this.columns = types.stream().map(type -> new HeldColumn(type, memory)).toArray(HeldColumn[]::new);
    }

    public int size() {
        return size;
    }

    public long stringBytes() {
        return Arrays.stream(columns)
                .mapToLong(column -> column.strings().heapBytes())
                .sum();
    }

    HeldColumn column(int index) {
        return columns[index];
    }

    public void add(ColumnBatch batch) {
        add(batch, EVERY_ROW, batch.size());
    }

    public void add(ColumnBatch batch, int[] rows, int count) {
        if ((long) size + count > capacity) {
            capacity = Math.max((long) size + count, 2 * capacity);
            Limits.check(capacity, Integer.MAX_VALUE, "rows that a query holds");
            for (HeldColumn column : columns) {
                column.grow(capacity);
            }
        }
        for (int i = 0; i < columns.length; i++) {
            columns[i].add(batch.column(i), rows, count, size);
        }
        size += count;
    }

    public void addAll(BatchCursor batches) {
        for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
            add(batch);
        }
    }

    /** Gives each text column a dictionary, so that operators work on codes. Nothing is added afterwards. */
    public void encodeText() {
        for (int i = 0; i < columns.length; i++) {
            if (types.get(i).equals(ColumnType.TEXT)) {
                columns[i].encode(order(List.of(new SortKey(i, false, false)), size, () -> {}));
            }
        }
    }

    /** The rows' numbers, of which the first {@code limit} are in order. {@code check} may throw to stop the work. */
    public int[] order(List<SortKey> keys, long limit, Runnable check) {
        int[] order = memory.resize(new int[0], size);
        Arrays.setAll(order, row -> row);
        try (QueryMemory scratch = memory.part()) {
            new Sorter(this, keys, order, scratch.resize(new long[0], size)).sort(limit, check);
        }
        return order;
    }

    /** Puts one column of the listed rows in {@code out}, which borrows the strings. */
    public void read(int column, int[] rows, int count, ColumnVector out) {
        columns[column].read(rows, 0, count, out);
    }

    /** Every row, in the order added. */
    public BatchCursor batches() {
        return batches(IntStream.range(0, size).toArray(), size);
    }

    /** The first {@code count} of the listed rows. */
    public BatchCursor batches(int[] rows, int count) {
        ColumnBatch batch = ColumnBatch.of(count == 0 ? List.of() : types);
        return new BatchCursor() {
            private int done;

            @Override
            public @Nullable ColumnBatch next() {
                if (done == count) {
                    return null;
                }
                batch.setSize(Math.min(ColumnBatch.CAPACITY, count - done));
                for (int i = 0; i < columns.length; i++) {
                    columns[i].read(rows, done, batch.size(), batch.column(i));
                }
                done += batch.size();
                return batch;
            }
        };
    }

    /** Gives back the memory. */
    @Override
    public void close() {
        memory.close();
    }
}
