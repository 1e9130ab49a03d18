package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnVector;

/** A kernel over the longs beneath two operands. The result is null where either is. */
record Binary(ColumnType type, Expr left, Expr right, Binary.Kernel kernel) implements Expr {
    /** A loop over a batch, which threads share. The values of null rows are arbitrary, and must raise no error. */
    interface Kernel {
        void apply(long[] left, long[] right, long[] nulls, long[] out, int size);
    }

    @Override
    public Evaluator evaluator() {
        Evaluator first = left.evaluator();
        Evaluator second = right.evaluator();
        ColumnVector out = new ColumnVector(type);
        return batch -> {
            ColumnVector a = first.evaluate(batch);
            ColumnVector b = second.evaluate(batch);
            Nulls.copy(a.nulls(), out.nulls());
            Nulls.addAll(b.nulls(), out.nulls());
            kernel.apply(a.longs(), b.longs(), out.nulls(), out.longs(), batch.size());
            return out;
        };
    }
}
