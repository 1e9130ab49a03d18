package dev.basalt.sql.rows;

import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds the values of some window functions to rows that are sorted by partition. It holds one partition at a time. */
public final class Windowing extends Operator {
    private static final int FUNCTION_BYTES_A_ROW = 64;

    private final Comparator<@Nullable Object[]> partitions;
    private final List<SortKey> order;
    private final List<WindowFunction> functions;
    private @Nullable Object @Nullable [] ahead;

    public Windowing(
            Workspace workspace,
            Plan sorted,
            List<SortKey> partition,
            List<SortKey> order,
            List<WindowFunction> functions) {
        super(workspace, sorted);
        this.partitions = RowValues.order(partition);
        this.order = order;
        this.functions = functions;
        this.ahead = input.next();
    }

    @Override
    @Nullable
    Iterator<@Nullable Object[]> more() {
        holding.close();
        List<@Nullable Object[]> rows = new ArrayList<>();
        while (ahead != null && (rows.isEmpty() || partitions.compare(rows.getFirst(), ahead) == 0)) {
            holding.add(ahead);
            rows.add(ahead);
            ahead = input.next();
        }
        if (rows.isEmpty()) {
            return null;
        }
        holding.add((long) FUNCTION_BYTES_A_ROW * functions.size() * rows.size());
        Partition partition = new Partition(rows, order, workspace.cancellation());
        List<IntFunction<@Nullable Object>> columns = functions.stream()
                .map(function -> function.values().apply(partition))
                .toList();
        return IntStream.range(0, rows.size())
                .<@Nullable Object[]>mapToObj(row -> extended(rows.get(row), row, columns))
                .iterator();
    }

    private static @Nullable Object[] extended(
            @Nullable Object[] values, int row, List<IntFunction<@Nullable Object>> columns) {
        @Nullable Object[] all = Arrays.copyOf(values, values.length + columns.size());
        for (int i = 0; i < columns.size(); i++) {
            all[values.length + i] = columns.get(i).apply(row);
        }
        return all;
    }
}
