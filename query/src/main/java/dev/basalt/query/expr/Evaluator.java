package dev.basalt.query.expr;

import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;

/** One thread's means of working out an {@link Expr}. */
public interface Evaluator {
    /** The value for each row. It is lent until the next call, and must not be changed. */
    ColumnVector evaluate(ColumnBatch batch);
}
