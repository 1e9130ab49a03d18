package dev.basalt.sql.translate;

import dev.basalt.query.expr.Comparison;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Logic;
import dev.basalt.query.group.Measure;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.SortKey;
import dev.basalt.sql.expr.ExprTranslator;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Finds the first rows of each partition of a window without sorting them all. */
final class Leaders {
    private static final Set<String> RANKS = Set.of("ROW_NUMBER", "RANK", "DENSE_RANK");

    private Leaders() {}

    /**
     * A projection of which only the first few rows of each partition are wanted; null for any other. Only rows that
     * reach the value of the last of those in the first sort key, or have a null there, are kept for the sort.
     */
    static @Nullable Step of(Translator translator, Project project, ImmutableBitSet needed, List<RexNode> conditions) {
        List<RexNode> outputs = Translator.outputs(project, needed);
        Set<RexOver> windowed = Windows.callsIn(outputs);
        RexOver over = windowed.size() == 1 ? windowed.iterator().next() : null;
        if (over == null
                || !RANKS.contains(Windows.name(over))
                || over.getWindow().orderKeys.isEmpty()
                || !outputs.stream().allMatch(Repeats::isExact)
                || !Repeats.isExact(project.getInput())) {
            return null;
        }
        double places = conditions.stream()
                .flatMap(each -> Conditions.conjuncts(RelOptUtil.pushPastProject(each, project)).stream())
                .mapToDouble(each -> lastPlace(each, over))
                .min()
                .orElse(Double.POSITIVE_INFINITY);
        if (places > (Windows.name(over).equals("DENSE_RANK") ? 1 : Integer.MAX_VALUE)) {
            return null;
        }
        Relation rows = translator.relation(project.getInput(), Translator.fieldsOf(outputs));
        List<Integer> partition = rows.columnsFor(rows.exprs(over.getWindow().partitionKeys));
        SortKey key = Windows.sortKey(rows, over.getWindow().orderKeys.getFirst());
        if (places <= 1 || rows.step.types().get(key.column()).isStoredAsLong()) {
            Measure last = new Measure(
                    key.descending()
                            ? (places <= 1 ? Measure.Kind.MAX : Measure.Kind.NTH_GREATEST)
                            : (places <= 1 ? Measure.Kind.MIN : Measure.Kind.NTH_LEAST),
                    key.column(),
                    false,
                    places);
            Step all = Repeats.withGroups(
                    rows.step, partition, new Plan.Group(rows.step.plan(), partition, List.of(last)));
            Expr value = all.columns().get(key.column());
            Expr reaches = (key.descending() ? Comparison.AT_LEAST : Comparison.AT_MOST)
                    .of(value, all.columns().getLast());
            rows.step = all.then(
                    new Plan.Where(all.plan(), Logic.or(List.of(reaches, Logic.isNull(value)))),
                    () -> "Filter: may be among the first");
        }
        return rows.project(outputs);
    }

    /** A place that no row which passes the condition comes after, or infinity. */
    private static double lastPlace(RexNode condition, RexOver over) {
        return (condition.isA(Set.of(SqlKind.EQUALS, SqlKind.LESS_THAN_OR_EQUAL, SqlKind.LESS_THAN))
                        && ExprTranslator.compared(
                                        ((RexCall) condition).getOperands().get(0))
                                .equals(over)
                        && ExprTranslator.compared(
                                        ((RexCall) condition).getOperands().get(1))
                                instanceof RexLiteral literal
                        && literal.getValue() instanceof BigDecimal place)
                ? Math.ceil(place.doubleValue())
                : Double.POSITIVE_INFINITY;
    }
}
