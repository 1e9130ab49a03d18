package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;

/** An expression whose columns are the values of others, so that it can use each many times for the price of one. */
record Let(List<Expr> columns, Expr body) implements Expr {
    static Expr of(Expr first, Expr second, BinaryOperator<Expr> body) {
        return new Let(List.of(first, second), body.apply(name(0, first), name(1, second)));
    }

    private static Expr name(int index, Expr expr) {
        return expr instanceof Constant ? expr : new Expr.Ref(index, expr.type());
    }

    @Override
    public ColumnType type() {
        return body.type();
    }

    @Override
    public Evaluator evaluator() {
        List<Evaluator> sources = columns.stream().map(Expr::evaluator).toList();
        Evaluator result = body.evaluator();
        ColumnVector[] vectors = new ColumnVector[sources.size()];
        ColumnBatch values = new ColumnBatch(vectors);
        return batch -> {
            Arrays.setAll(vectors, column -> sources.get(column).evaluate(batch));
            values.setSize(batch.size());
            return result.evaluate(values);
        };
    }
}
