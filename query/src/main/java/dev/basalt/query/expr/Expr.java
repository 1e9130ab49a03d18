package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import org.jspecify.annotations.Nullable;

/** A value for each row of a batch. Immutable. */
public interface Expr {
    ColumnType type();

    /** A new evaluator, for one thread. */
    Evaluator evaluator();

    /** The Java value of an expression that reads no column. */
    default @Nullable Object value() {
        ColumnBatch oneRow = new ColumnBatch(new ColumnVector[0]);
        oneRow.setSize(1);
        return evaluator().evaluate(oneRow).get(0);
    }

    /** One of the batch's own columns. */
    record Ref(int index, ColumnType type) implements Expr {
        @Override
        public Evaluator evaluator() {
            return batch -> batch.column(index);
        }
    }
}
