package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;

/** A value for each row of a batch. Immutable. */
public interface Expr {
    ColumnType type();

    /** A new evaluator, for one thread. */
    Evaluator evaluator();

    /** One of the batch's own columns. */
    record Ref(int index, ColumnType type) implements Expr {
        @Override
        public Evaluator evaluator() {
            return batch -> batch.column(index);
        }
    }
}
