package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnVector;
import java.util.function.Supplier;

/** A kernel over the longs beneath one operand. The result is null where the operand is. */
record Unary(ColumnType type, Expr operand, Supplier<Unary.Kernel> kernels) implements Expr {
    /** A loop over a batch. The values of null rows are arbitrary, and must raise no error. */
    interface Kernel {
        void apply(long[] in, long[] nulls, long[] out, int size);

        /** The second kernel must be able to work in place. */
        default Kernel then(Kernel next) {
            return (in, nulls, out, size) -> {
                apply(in, nulls, out, size);
                next.apply(out, nulls, out, size);
            };
        }
    }

    /** For a kernel with no state, which threads can share. */
    static Expr of(ColumnType type, Expr operand, Kernel kernel) {
        return new Unary(type, operand, () -> kernel);
    }

    /** The same stored values under another type. */
    static Expr retype(ColumnType type, Expr operand) {
        return type.equals(operand.type()) ? operand : new Unary(type, operand, () -> Unary::copy);
    }

    private static void copy(long[] in, long[] nulls, long[] out, int size) {
        System.arraycopy(in, 0, out, 0, size);
    }

    @Override
    public Evaluator evaluator() {
        Evaluator source = operand.evaluator();
        Kernel kernel = kernels.get();
        ColumnVector out = new ColumnVector(type);
        return batch -> {
            ColumnVector in = source.evaluate(batch);
            Nulls.copy(in.nulls(), out.nulls());
            kernel.apply(in.longs(), in.nulls(), out.longs(), batch.size());
            if (!type.isStoredAsLong()) {
                shareStrings(in, out);
            }
            return out;
        };
    }

    static void shareStrings(ColumnVector from, ColumnVector to) {
        if (from.isCoded()) {
            to.useDictionary(from.strings());
        } else {
            to.borrow(from.strings());
        }
    }
}
