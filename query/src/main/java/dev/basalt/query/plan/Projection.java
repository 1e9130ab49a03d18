package dev.basalt.query.plan;

import dev.basalt.query.expr.Evaluator;
import dev.basalt.query.expr.Expr;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.List;

/** One thread's {@link Plan.Project}. */
final class Projection implements Pipeline.Reader {
    private final Pipeline.Reader input;
    private final List<Expr> columns;
    private final Evaluator[] evaluators;
    private final ColumnVector[] vectors;
    private final ColumnBatch projected;

    Projection(Pipeline.Reader input, Plan.Project plan) {
        this.input = input;
        this.columns = plan.columns();
        this.evaluators = columns.stream().map(Expr::evaluator).toArray(Evaluator[]::new);
        this.vectors = new ColumnVector[evaluators.length];
        this.projected = new ColumnBatch(vectors);
    }

    @Override
    public BatchCursor split(int index, List<Hint> hints) {
        BatchCursor batches =
                input.split(index, Hint.moved(hints, at -> columns.get(at) instanceof Expr.Ref ref ? ref.index() : -1));
        return () -> {
            ColumnBatch batch = batches.next();
            if (batch == null) {
                return null;
            }
            for (int i = 0; i < vectors.length; i++) {
                vectors[i] = evaluators[i].evaluate(batch);
            }
            projected.setSize(batch.size());
            return projected;
        };
    }
}
