package dev.basalt.sql.translate;

import dev.basalt.query.expr.Comparison;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Logic;
import dev.basalt.query.group.Measure;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.SortKey;
import dev.basalt.sql.compile.Subquery;
import dev.basalt.sql.expr.ExprTranslator;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Finds the first rows of each partition of a window without sorting them all. */
final class Leaders {
    private static final Set<String> RANKS = Set.of("ROW_NUMBER", "RANK", "DENSE_RANK");

    private Leaders() {}

    /**
     * A projection of which only the first rows of each partition are wanted; null for any other. Only rows with their
     * partition's extreme or a null in the first sort key can be first, so the rest are dropped before the sort.
     */
    static @Nullable Step of(Translator translator, Project project, ImmutableBitSet needed, List<RexNode> conditions) {
        List<RexNode> outputs = Translator.outputs(project, needed);
        List<RexNode> windowed =
                outputs.stream().filter(RexOver::containsOver).distinct().toList();
        if (windowed.size() != 1
                || !(windowed.getFirst() instanceof RexOver over)
                || !RANKS.contains(Windows.name(over))
                || over.getWindow().orderKeys.isEmpty()
                || !outputs.stream().allMatch(Leaders::isRepeatable)
                || !isRepeatable(project.getInput())
                || conditions.stream().noneMatch(each -> asksForFirst(each, project, over))) {
            return null;
        }
        Relation rows = translator.relation(project.getInput(), Translator.fieldsOf(outputs));
        List<Integer> partition = rows.columnsFor(rows.exprs(over.getWindow().partitionKeys));
        SortKey key = Windows.sortKey(rows, over.getWindow().orderKeys.getFirst());
        Measure extreme = new Measure(key.descending() ? Measure.Kind.MAX : Measure.Kind.MIN, key.column(), false);
        rows.step = withMeasure(rows.step, partition, extreme);
        Expr value = rows.step.columns().get(key.column());
        Expr leads =
                Logic.or(List.of(Comparison.EQUAL.of(value, rows.step.columns().getLast()), Logic.isNull(value)));
        rows.step = rows.step.then(new Plan.Where(rows.step.plan(), leads), () -> "Filter: may be first");
        return rows.project(outputs);
    }

    /** Adds to each row an aggregate of its group, from a pass of its own, as the last column. */
    private static Step withMeasure(Step rows, List<Integer> keys, Measure measure) {
        Step groups = rows.then(new Plan.Group(rows.plan(), keys, List.of(measure)), () -> "Extreme of each group");
        List<Plan.JoinKey> pairs = IntStream.range(0, keys.size())
                .mapToObj(i -> new Plan.JoinKey(keys.get(i), i, true))
                .toList();
        return new Step(
                new Plan.Join(Plan.JoinKind.LEFT, rows.plan(), groups.plan(), pairs, null),
                rows.rows(),
                () -> "Hash join, left, on the group",
                List.of(rows, groups));
    }

    private static boolean asksForFirst(RexNode condition, Project project, RexOver over) {
        return (condition.isA(SqlKind.EQUALS) || condition.isA(SqlKind.LESS_THAN_OR_EQUAL))
                && ExprTranslator.compared(((RexCall) condition).getOperands().get(0)) instanceof RexInputRef rank
                && project.getProjects().get(rank.getIndex()).equals(over)
                && ExprTranslator.compared(((RexCall) condition).getOperands().get(1)) instanceof RexLiteral literal
                && literal.getValue() instanceof BigDecimal place
                && place.compareTo(BigDecimal.ONE) == 0;
    }

    /** Whether two passes surely see the same rows. */
    private static boolean isRepeatable(RelNode rel) {
        return switch (rel) {
            case TableScan _ -> true;
            case Filter filter -> isRepeatable(filter.getCondition()) && isRepeatable(filter.getInput());
            case Project project ->
                project.getProjects().stream().allMatch(Leaders::isRepeatable)
                        && !project.containsOver()
                        && isRepeatable(project.getInput());
            default -> false;
        };
    }

    private static boolean isRepeatable(RexNode node) {
        return RexUtil.isDeterministic(node) && !Subquery.isIn(node);
    }
}
