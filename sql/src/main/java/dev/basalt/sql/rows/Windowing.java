package dev.basalt.sql.rows;

import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Cancellation;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.SortKey;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts rows and adds the values of some window functions. The rows stay in columns: only the functions' arguments
 * become Java values, one partition at a time.
 */
public final class Windowing implements BatchCursor, AutoCloseable {
    private static final int FUNCTION_BYTES_A_ROW = 64;

    /**
     * What is worked out over one sort.
     *
     * @param arguments the input's columns that make up the rows which the functions see
     */
    public record Window(
            List<SortKey> partition, List<SortKey> order, List<Integer> arguments, List<WindowFunction> functions) {
        public List<ColumnType> types() {
            return functions.stream().map(WindowFunction::type).toList();
        }
    }

    private final Window window;
    private final Cancellation cancellation;
    private final Holding holding;
    private final SortedRows rows;
    private final int width;
    private final ColumnVector[] vectors;
    private final ColumnBatch batch;
    private final Execution.Output results;
    private int done;

    public Windowing(Workspace workspace, Plan input, Window window) {
        this.window = window;
        cancellation = workspace.cancellation();
        holding = workspace.holding();
        rows = new SortedRows(
                workspace,
                input,
                Stream.concat(window.partition.stream(), window.order.stream()).toList());
        width = input.types().size();
        vectors = Arrays.copyOf(
                input.types().stream().map(ColumnVector::new).toArray(ColumnVector[]::new),
                width + window.functions.size());
        batch = new ColumnBatch(vectors);
        results = workspace.execution().open(new Plan.Rows(window.types(), () -> new Results(input.types())));
    }

    @Override
    public @Nullable ColumnBatch next() {
        ColumnBatch values = results.next();
        if (values == null) {
            close();
            return null;
        }
        for (int i = 0; i < vectors.length; i++) {
            if (i < width) {
                rows.read(i, done, values.size(), vectors[i]);
            } else {
                vectors[i] = values.column(i - width);
            }
        }
        batch.setSize(values.size());
        done += values.size();
        return batch;
    }

    @Override
    public void close() {
        results.close();
        holding.close();
        rows.close();
    }

    /** The functions' values for each row, in one array that is filled again and again. */
    private final class Results implements Iterator<@Nullable Object[]> {
        private final BitSet partitions = rows.changes(window.partition);
        private final BitSet peers = rows.changes(window.order);
        private final ColumnBatch arguments;
        private final List<IntFunction<@Nullable Object>> functions = new ArrayList<>();
        private final @Nullable Object[] values = new Object[window.functions.size()];
        private int start;
        private int end;
        private int at;

        Results(List<ColumnType> types) {
            arguments = ColumnBatch.of(window.arguments.stream().map(types::get).toList());
            peers.or(partitions);
        }

        @Override
        public boolean hasNext() {
            return at < rows.size();
        }

        @Override
        public @Nullable Object[] next() {
            if (at == end) {
                beginPartition();
            }
            for (int i = 0; i < values.length; i++) {
                values[i] = functions.get(i).apply(at - start);
            }
            at++;
            return values;
        }

        private void beginPartition() {
            start = end;
            end = partitions.nextSetBit(start + 1);
            holding.clear();
            holding.add((long) FUNCTION_BYTES_A_ROW * values.length * (end - start));
            Partition partition = new Partition(
                    arguments.width() == 0 ? Collections.nCopies(end - start, new Object[0]) : readArguments(),
                    peers,
                    start,
                    cancellation);
            functions.clear();
            window.functions.forEach(function -> functions.add(function.values().apply(partition)));
        }

        private List<@Nullable Object[]> readArguments() {
            List<@Nullable Object[]> all = new ArrayList<>(end - start);
            for (int row = start; row < end; row++) {
                int within = row % ColumnBatch.CAPACITY;
                for (int i = 0; within == 0 && i < arguments.width(); i++) {
                    rows.read(
                            window.arguments.get(i),
                            row,
                            Math.min(ColumnBatch.CAPACITY, rows.size() - row),
                            arguments.column(i));
                }
                all.add(RowValues.of(arguments, within));
                holding.add(all.getLast());
            }
            return all;
        }
    }
}
