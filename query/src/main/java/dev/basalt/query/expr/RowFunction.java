package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnVector;
import java.util.List;
import java.util.function.Supplier;

/**
 * A function that is worked out a row at a time.
 *
 * @param strict whether a null operand makes the result null without a call
 * @param bodies makes a body for each thread
 */
public record RowFunction(ColumnType type, List<Expr> operands, boolean strict, Supplier<RowFunction.Body> bodies)
        implements Expr {
    /** Reads one row's operands, and gives exactly one result. */
    public interface Body {
        void apply(Call call);
    }

    /** A strict function with no state. */
    static Expr of(ColumnType type, Body body, Expr... operands) {
        return new RowFunction(type, List.of(operands), true, () -> body);
    }

    @Override
    public Evaluator evaluator() {
        List<Evaluator> sources = operands.stream().map(Expr::evaluator).toList();
        ColumnVector[] vectors = new ColumnVector[sources.size()];
        ColumnVector out = new ColumnVector(type);
        Call call = new Call(vectors, out);
        Body body = bodies.get();
        return batch -> {
            out.clear();
            for (int i = 0; i < vectors.length; i++) {
                vectors[i] = sources.get(i).evaluate(batch);
                if (strict) {
                    Nulls.addAll(vectors[i].nulls(), out.nulls());
                }
            }
            for (int row = 0; row < batch.size(); row++) {
                if (!out.isNull(row)) {
                    call.moveTo(row);
                    body.apply(call);
                }
            }
            return out;
        };
    }
}
