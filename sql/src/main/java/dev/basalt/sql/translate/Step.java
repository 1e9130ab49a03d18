package dev.basalt.sql.translate;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A plan, with what planning and EXPLAIN need to know of it. Both are worked out only when asked for.
 *
 * @param rows a guess at how many it gives
 * @param label null for a step that is not worth showing
 */
public record Step(Plan plan, DoubleSupplier rows, @Nullable Supplier<String> label, List<Step> inputs) {

    public static Step of(List<ColumnType> types, List<@Nullable Object[]> rows, String label) {
        return new Step(new Plan.Rows(types, rows::iterator), rows::size, () -> label, List.of());
    }

    /** A line above some plans, which gives no rows itself. */
    public static Step heading(String label, List<Step> plans) {
        return new Step(new Plan.Rows(List.of(), Collections::emptyIterator), () -> 0, () -> label, plans);
    }

    public List<ColumnType> types() {
        return plan.types();
    }

    /** A step that reads this one, and gives about as many rows. */
    Step then(Plan next, @Nullable Supplier<String> label) {
        return new Step(next, rows, label, List.of(this));
    }

    Step giving(DoubleSupplier guess) {
        return new Step(plan, guess, label, inputs);
    }

    /** Each column as an expression, in a list that may be changed. */
    List<Expr> columns() {
        List<Expr> columns = new ArrayList<>();
        types().forEach(type -> columns.add(new Expr.Ref(columns.size(), type)));
        return columns;
    }

    Step project(List<Expr> columns, @Nullable Supplier<String> label) {
        boolean same = columns.stream().allMatch(Expr.Ref.class::isInstance) && columns.equals(columns());
        return same ? this : then(new Plan.Project(plan, columns), label);
    }

    Step castTo(List<ColumnType> types) {
        List<Expr> columns = columns();
        for (int i = 0; i < columns.size(); i++) {
            columns.set(i, Casts.cast(columns.get(i), types.get(i)));
        }
        return project(columns, null);
    }

    /** The rows of several steps, which have the same types. */
    static Step concat(List<Step> steps, String label) {
        return steps.size() == 1
                ? steps.getFirst()
                : new Step(
                        new Plan.Concat(steps.stream().map(Step::plan).toList()),
                        () -> steps.stream()
                                .mapToDouble(step -> step.rows.getAsDouble())
                                .sum(),
                        () -> label,
                        steps);
    }
}
