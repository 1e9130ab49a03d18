package dev.basalt.query.plan;

import dev.basalt.query.expr.Evaluator;
import dev.basalt.query.rows.Selection;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import java.util.List;

/** One thread's {@link Plan.Where}. */
final class Filtering implements Pipeline.Reader {
    private final Pipeline.Reader input;
    private final Evaluator condition;
    private final Selection selection = new Selection();
    private final ColumnBatch kept;

    Filtering(Pipeline.Reader input, Plan.Where plan) {
        this.input = input;
        this.condition = plan.condition().evaluator();
        this.kept = ColumnBatch.of(plan.types());
    }

    @Override
    public BatchCursor split(int index, List<Hint> hints) {
        BatchCursor batches = input.split(index, hints);
        return () -> {
            for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
                int count = selection.whereTrue(condition.evaluate(batch), batch.size());
                if (count == batch.size()) {
                    return batch;
                } else if (count > 0) {
                    for (int i = 0; i < kept.width(); i++) {
                        selection.copy(batch.column(i), kept.column(i));
                    }
                    kept.setSize(count);
                    return kept;
                }
            }
            return null;
        };
    }
}
