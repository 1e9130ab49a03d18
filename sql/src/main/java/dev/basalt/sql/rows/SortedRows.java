package dev.basalt.sql.rows;

import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.HeldRows;
import dev.basalt.query.rows.HeldStrings;
import dev.basalt.query.rows.SortKey;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** All of a plan's rows, held by column and put in order. */
final class SortedRows implements AutoCloseable {
    private final List<ColumnType> types;
    private final HeldRows held;
    private final int[] order;
    private final int[] chosen = new int[ColumnBatch.CAPACITY];

    SortedRows(Workspace workspace, Plan input, List<SortKey> keys) {
        types = input.types();
        held = new HeldRows(types, workspace.execution().memory());
        try (Execution.Output rows = workspace.execution().open(input)) {
            held.addAll(rows);
        }
        order = held.order(keys, Plan.ALL_ROWS, workspace.cancellation()::check);
    }

    int size() {
        return order.length;
    }

    /** Some rows of one column, by their places in the order. */
    void read(int column, int first, int count, ColumnVector out) {
        System.arraycopy(order, first, chosen, 0, count);
        held.read(column, chosen, count, out);
    }

    /** The first row, the end, and each row that differs from the one before it in any of the keys. */
    BitSet changes(List<SortKey> keys) {
        BitSet changes = new BitSet();
        changes.set(0);
        changes.set(size());
        for (SortKey key : keys) {
            ColumnVector values = new ColumnVector(types.get(key.column()));
            // Each stretch begins with the last row of the one before.
            for (int first = 0; first < size() - 1; first += ColumnBatch.CAPACITY - 1) {
                int count = Math.min(ColumnBatch.CAPACITY, size() - first);
                read(key.column(), first, count, values);
                for (int row = 1; row < count; row++) {
                    if (!same(values, row - 1, row)) {
                        changes.set(first + row);
                    }
                }
            }
        }
        return changes;
    }

    private static boolean same(ColumnVector values, int a, int b) {
        long x = values.getLong(a);
        long y = values.getLong(b);
        ColumnType type = values.type();
        if (values.isNull(a) || values.isNull(b)) {
            return values.isNull(a) == values.isNull(b);
        } else if (x == y || type.isStoredAsLong()) {
            return x == y || (type.isFloating() && Values.withOneZero(x) == Values.withOneZero(y));
        }
        ByteStrings strings = values.strings();
        int from = strings.offset((int) x);
        int other = strings.offset((int) y);
        return Arrays.equals(
                strings.array(),
                from,
                from + HeldStrings.significantLength(type, strings.length((int) x)),
                strings.array(),
                other,
                other + HeldStrings.significantLength(type, strings.length((int) y)));
    }

    @Override
    public void close() {
        held.close();
    }
}
