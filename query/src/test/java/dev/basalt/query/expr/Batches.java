package dev.basalt.query.expr;

import static dev.basalt.scan.ColumnBatch.CAPACITY;
import static org.junit.jupiter.api.Assertions.assertFalse;

import dev.basalt.core.row.Cells;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs expressions over columns of Java values, with hostile longs left in the null rows. */
final class Batches {
    private static final long[] GARBAGE = {Long.MIN_VALUE, Long.MAX_VALUE, 0, -1};

    private Batches() {}

    static ColumnVector vector(ColumnType type, List<?> values) {
        ColumnVector vector = new ColumnVector(type);
        Cells cells = new Cells(1);
        for (int row = 0; row < values.size(); row++) {
            vector.longs()[row] = GARBAGE[row % GARBAGE.length];
            cells.set(0, new Column(1, "c", type, true), values.get(row));
            vector.set(row, cells, 0);
        }
        return vector;
    }

    /** Text whose dictionary also holds some strings that no row has. */
    static ColumnVector coded(List<String> values, String... unused) {
        List<String> entries = Stream.concat(values.stream().filter(Objects::nonNull), Stream.of(unused))
                .distinct()
                .sorted()
                .toList();
        ColumnVector vector = vector(ColumnType.TEXT, values);
        vector.useDictionary(vector(ColumnType.TEXT, entries).strings());
        for (int row = 0; row < values.size(); row++) {
            if (values.get(row) != null) {
                vector.longs()[row] = entries.indexOf(values.get(row));
            }
        }
        return vector;
    }

    static ColumnVector evaluate(Evaluator evaluator, int size, ColumnVector... columns) {
        ColumnBatch batch = new ColumnBatch(columns);
        batch.setSize(size);
        ColumnVector result = evaluator.evaluate(batch);
        IntStream.range(size, CAPACITY).forEach(row -> assertFalse(result.isNull(row), "a null past the end"));
        return result;
    }

    static List<Object> values(ColumnVector vector, int size) {
        return IntStream.range(0, size).mapToObj(vector::get).toList();
    }

    static List<Object> apply(UnaryOperator<Expr> function, ColumnType type, List<?> values) {
        Evaluator evaluator = function.apply(new Expr.Ref(0, type)).evaluator();
        return values(evaluate(evaluator, values.size(), vector(type, values)), values.size());
    }

    static List<Object> apply(
            BinaryOperator<Expr> function, ColumnType leftType, List<?> left, ColumnType rightType, List<?> right) {
        Evaluator evaluator = function.apply(new Expr.Ref(0, leftType), new Expr.Ref(1, rightType))
                .evaluator();
        return values(evaluate(evaluator, left.size(), vector(leftType, left), vector(rightType, right)), left.size());
    }
}
