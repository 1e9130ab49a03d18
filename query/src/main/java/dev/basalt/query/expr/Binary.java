package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnVector;
import java.util.function.Supplier;

/** A kernel over the longs beneath two operands. The result is null where either is. */
record Binary(ColumnType type, Expr left, Expr right, Supplier<Binary.Kernel> kernels) implements Expr {
    /** A loop over a batch. The values of null rows are arbitrary, and must raise no error. */
    interface Kernel {
        void apply(long[] left, long[] right, long[] nulls, long[] out, int size);
    }

    /** For a kernel with no state, which threads can share. */
    static Expr of(ColumnType type, Expr left, Expr right, Kernel kernel) {
        return new Binary(type, left, right, () -> kernel);
    }

    @Override
    public Evaluator evaluator() {
        Evaluator first = left.evaluator();
        Evaluator second = right.evaluator();
        Kernel kernel = kernels.get();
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
