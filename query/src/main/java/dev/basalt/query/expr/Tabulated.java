package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.LimitException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * An expression of one column, worked out once for each value that the column can have: the entries of its dictionary,
 * or the longs in a narrow range. A column with neither is worked out row by row.
 *
 * @param body reads the column as column 0, and nothing else that varies
 */
public record Tabulated(Expr column, Expr body) implements Expr {
    /** A table is worth making once its values have served a row for every so many of them. */
    private static final int ENTRIES_PER_ROW = 4;

    private static final int MAX_RANGE = 1 << 14;
    private static final long NEVER = Long.MAX_VALUE;

    @Override
    public ColumnType type() {
        return body.type();
    }

    @Override
    public Evaluator evaluator() {
        return new Worker();
    }

    private final class Worker implements Evaluator {
        private final Evaluator source = column.evaluator();
        private final Evaluator direct = body.evaluator();
        private final ColumnVector[] input = new ColumnVector[1];
        private final ColumnBatch rows = new ColumnBatch(input);
        private final ColumnVector out = new ColumnVector(type());
        private @Nullable ByteStrings dictionary;
        private @Nullable ResultTable table;
        private long low = Long.MAX_VALUE;
        private long high = Long.MIN_VALUE;
        private long rowsServed;

        @Override
        public ColumnVector evaluate(ColumnBatch batch) {
            ColumnVector in = source.evaluate(batch);
            int size = batch.size();
            if (in.isCoded() && in.strings() != dictionary) {
                dictionary = in.strings();
                table = null;
                rowsServed = 0;
            }
            if ((in.isCoded() || column.type().isStoredAsLong()) && rowsServed != NEVER) {
                if (lookUp(in, size)) {
                    return out;
                }
                tabulate(in, size);
                if (lookUp(in, size)) {
                    return out;
                }
            }
            input[0] = in;
            rows.setSize(size);
            return direct.evaluate(rows);
        }

        private boolean lookUp(ColumnVector in, int size) {
            return table != null && table.lookUp(in, size, out);
        }

        private void tabulate(ColumnVector in, int size) {
            rowsServed += size;
            long count = in.isCoded() ? in.strings().count() : widenRange(in, size);
            if (!in.isCoded() && count > MAX_RANGE) {
                rowsServed = NEVER;
            } else if (rowsServed > 1 && count <= ENTRIES_PER_ROW * rowsServed) {
                try {
                    table = new ResultTable(direct, in, in.isCoded() ? 0 : low, (int) count);
                    rowsServed = 0;
                } catch (DataException | LimitException _) {
                    // The value at fault may belong to no row that is read.
                    rowsServed = NEVER;
                }
            }
        }

        /** Returns about how many values the range then has. One that drifts, as dates do, leaves its past behind. */
        private long widenRange(ColumnVector in, int size) {
            long min = Long.MAX_VALUE;
            long max = Long.MIN_VALUE;
            for (int row = 0; row < size; row++) {
                if (!in.isNull(row)) {
                    min = Math.min(min, in.getLong(row));
                    max = Math.max(max, in.getLong(row));
                }
            }
            boolean drifting = min <= max && (double) max - min < size / 16.0;
            low = drifting ? min : Math.min(low, min);
            high = drifting ? max : Math.max(high, max);
            return low > high ? 0 : high - low < 0 ? Long.MAX_VALUE : Math.min(high - low, MAX_RANGE) + 1;
        }
    }
}
