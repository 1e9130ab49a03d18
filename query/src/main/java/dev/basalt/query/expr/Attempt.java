package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.List;

/**
 * An expression of one column, with null where it fails. A batch in which it fails is worked out again row by row.
 *
 * @param body reads the operand as column 0
 */
record Attempt(Expr operand, Expr body) implements Expr {
    @Override
    public ColumnType type() {
        return body.type();
    }

    @Override
    public Evaluator evaluator() {
        Evaluator source = operand.evaluator();
        Evaluator whole = body.evaluator();
        Evaluator eachRow =
                new RowFunction(type(), List.of(new Expr.Ref(0, operand.type())), true, this::oneRow).evaluator();
        ColumnVector[] input = new ColumnVector[1];
        ColumnBatch rows = new ColumnBatch(input);
        return batch -> {
            input[0] = source.evaluate(batch);
            rows.setSize(batch.size());
            try {
                return whole.evaluate(rows);
            } catch (DataException _) {
                return eachRow.evaluate(rows);
            }
        };
    }

    private RowFunction.Body oneRow() {
        Evaluator evaluator = body.evaluator();
        ColumnBatch row = ColumnBatch.of(List.of(operand.type()));
        row.setSize(1);
        return call -> {
            call.lend(0, row.column(0));
            try {
                call.giveValue(evaluator.evaluate(row).get(0));
            } catch (DataException _) {
                call.giveValue(null);
            }
        };
    }
}
