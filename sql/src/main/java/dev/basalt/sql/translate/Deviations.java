package dev.basalt.sql.translate;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Arithmetic;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Choice;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Logic;
import dev.basalt.query.expr.RowFunction;
import dev.basalt.query.group.Measure;
import dev.basalt.sql.rows.Moments;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A variance or regression as vectorised sums. Sums of plain squares would cancel, so a first pass finds each group's
 * least values, and the second sums the distances from those.
 */
final class Deviations {
    private Deviations() {}

    /**
     * Adds the measures that a statistic of (y, x) needs, and returns what makes it of the groups' columns.
     *
     * @param passing the conditions under which a row counts
     */
    static Function<List<Expr>, Expr> add(
            Relation rows,
            List<Integer> keys,
            Moments.Statistic statistic,
            List<Expr> arguments,
            List<Expr> passing,
            List<Measure> measures) {
        List<Expr> conditions = new ArrayList<>(passing);
        if (arguments.size() > 1) {
            arguments.forEach(argument -> conditions.add(Logic.not(Logic.isNull(argument))));
        }
        List<Integer> values = rows.columnsFor(arguments.stream()
                .map(argument -> Casts.cast(argument, ColumnType.DOUBLE))
                .map(value -> conditions.isEmpty() ? value : Aggregates.onlyWhere(Logic.and(conditions), value))
                .toList());
        List<Integer> least = rows.joinGroups(
                keys,
                values.stream()
                        .map(value -> new Measure(Measure.Kind.MIN, value, false))
                        .toList());
        List<Expr> columns = rows.step.columns();
        // A query that picks rows at random may bring new groups to the second pass.
        List<Integer> origins = rows.columnsFor(least.stream()
                .map(column -> Choice.coalesce(List.of(columns.get(column), Constant.of(0.0))))
                .toList());
        List<Expr> withOrigins = rows.step.columns();
        List<Integer> distances = rows.columnsFor(IntStream.range(0, values.size())
                .mapToObj(i -> Arithmetic.SUBTRACT.of(withOrigins.get(values.get(i)), withOrigins.get(origins.get(i))))
                .toList());
        Expr dy = rows.step.columns().get(distances.getFirst());
        Expr dx = rows.step.columns().get(distances.getLast());
        List<Expr> summed = arguments.size() == 1
                ? List.of(dx, Arithmetic.MULTIPLY.of(dx, dx))
                : List.of(
                        dx,
                        Arithmetic.MULTIPLY.of(dx, dx),
                        dy,
                        Arithmetic.MULTIPLY.of(dy, dy),
                        Arithmetic.MULTIPLY.of(dx, dy));
        int first = keys.size() + measures.size();
        measures.add(new Measure(Measure.Kind.COUNT, values.getFirst(), false));
        measures.add(new Measure(Measure.Kind.MIN, origins.getLast(), false));
        measures.add(new Measure(Measure.Kind.MIN, origins.getFirst(), false));
        rows.columnsFor(summed).forEach(column -> measures.add(new Measure(Measure.Kind.SUM, column, false)));
        int end = keys.size() + measures.size();
        return groups -> new RowFunction(ColumnType.DOUBLE, groups.subList(first, end), true, () -> call -> {
            double[] v = IntStream.range(0, call.count())
                    .mapToDouble(i -> call.get(i) instanceof Number number ? number.doubleValue() : 0)
                    .toArray();
            boolean paired = v.length > 5;
            call.giveValue(statistic
                    .formula()
                    .apply(Moments.ofSums(
                            v[0], v[1], v[2], v[3], v[4], v[paired ? 5 : 3], v[paired ? 6 : 4], v[paired ? 7 : 4])));
        });
    }
}
