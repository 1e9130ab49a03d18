package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.LimitException;
import dev.basalt.query.rows.Gather;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Works out an expression that only some rows need, such as a branch of CASE. It tries all rows, which is quickest. Once
 * that has raised an error, it sets the needed rows apart, so that an error is raised only if it is one of theirs.
 */
final class Guarded {
    private final Evaluator evaluator;
    private final ColumnType type;
    private @Nullable Apart apart;

    Guarded(Expr expr) {
        evaluator = expr.evaluator();
        type = expr.type();
    }

    /** The rows whose flag is not {@code needed} get any valid value, or null. */
    ColumnVector evaluate(ColumnBatch batch, long[] flags, long needed) {
        if (apart == null) {
            try {
                return evaluator.evaluate(batch);
            } catch (DataException | LimitException _) {
                apart = new Apart(batch.width());
            }
        }
        return apart.evaluate(batch, flags, needed);
    }

    private final class Apart {
        private final int[] rows = new int[CAPACITY];
        private final ColumnVector out = new ColumnVector(type);
        private final ColumnVector[] columns;
        private final ColumnBatch chosen;

        Apart(int width) {
            columns = new ColumnVector[width];
            chosen = new ColumnBatch(columns);
        }

        ColumnVector evaluate(ColumnBatch batch, long[] flags, long needed) {
            int count = 0;
            for (int row = 0; row < batch.size(); row++) {
                rows[count] = row;
                count += flags[row] == needed ? 1 : 0;
            }
            out.clear();
            Nulls.fill(out.nulls(), batch.size());
            if (count > 0) {
                chosen.setSize(count);
                for (int column = 0; column < columns.length; column++) {
                    gather(batch.column(column), column, count);
                }
                scatter(evaluator.evaluate(chosen), count);
            }
            return out;
        }

        private void gather(ColumnVector from, int column, int count) {
            if (columns[column] == null) {
                columns[column] = new ColumnVector(from.type());
            }
            Gather.rows(from, rows, count, columns[column]);
        }

        private void scatter(ColumnVector from, int count) {
            Unary.shareStrings(from, out);
            for (int i = 0; i < count; i++) {
                out.longs()[rows[i]] = from.getLong(i);
                out.nulls()[rows[i] >> 6] ^= from.isNull(i) ? 0 : 1L << rows[i];
            }
        }
    }
}
