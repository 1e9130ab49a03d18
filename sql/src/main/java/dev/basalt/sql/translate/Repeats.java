package dev.basalt.sql.translate;

import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.Subquery;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/** Reading some rows twice, first to aggregate them, which is far quicker than sorting them for a window. */
final class Repeats {
    private Repeats() {}

    /** Whether two passes surely see the same rows. */
    static boolean isExact(RelNode rel) {
        return switch (rel) {
            case TableScan _ -> true;
            case Filter filter -> isExact(filter.getCondition()) && isExact(filter.getInput());
            case Project project ->
                project.getProjects().stream().allMatch(Repeats::isExact)
                        && !project.containsOver()
                        && isExact(project.getInput());
            default -> false;
        };
    }

    static boolean isExact(RexNode node) {
        return RexUtil.isDeterministic(node) && !Subquery.isIn(node);
    }

    /** Adds to each row the columns of its group, which begin with its keys. */
    static Step withGroups(Step rows, List<Integer> keys, Plan groups) {
        List<Plan.JoinKey> pairs = IntStream.range(0, keys.size())
                .mapToObj(i -> new Plan.JoinKey(keys.get(i), i, true))
                .toList();
        return new Step(
                new Plan.Join(Plan.JoinKind.LEFT, rows.plan(), groups, pairs, null),
                rows.rows(),
                () -> "Hash join, left, on the partition",
                List.of(rows, rows.then(groups, () -> "Group by partition")));
    }
}
