package dev.basalt.sql.compile;

import dev.basalt.sql.expr.SqlTypes;
import java.util.List;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.rules.FilterAggregateTransposeRule;
import org.apache.calcite.rel.rules.FilterCorrelateRule;
import org.apache.calcite.rel.rules.FilterJoinRule;
import org.apache.calcite.rel.rules.FilterProjectTransposeRule;
import org.apache.calcite.rel.rules.FilterSetOpTransposeRule;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/**
 * Moves conditions and JSON fields towards the tables. What depends on parameters or on the sizes of tables, such as the order of
 * joins, is left to each execution.
 */
final class Optimizer {
    /** A rule may move a condition that was cast to allow nulls, which a filter does not take. */
    private static final RelFactories.FilterFactory FILTERS =
            (input, condition, variables) -> RelFactories.DEFAULT_FILTER_FACTORY.createFilter(
                    input, RexUtil.removeNullabilityCast(SqlTypes.FACTORY, condition), variables);

    /** It builds what it is told to. Calcite's simplifier works by other rules of comparison than ours. */
    static final RelBuilderFactory BUILDER = RelBuilder.proto(Contexts.of(
            FILTERS,
            RelBuilder.Config.DEFAULT
                    .withSimplify(false)
                    .withSimplifyValues(false)
                    .withSimplifyLimit(false)
                    .withPushJoinCondition(false)
                    .withAggregateUnique(true)
                    .withPruneInputOfAggregate(false)
                    .withBloat(-1)));

    private Optimizer() {}

    static RelNode optimize(RelNode rel) {
        if (!hasWork(rel)) {
            return FieldPushdown.apply(rel);
        }
        HepPlanner planner = new HepPlanner(Rules.PROGRAM, null, true, null, RelOptCostImpl.FACTORY);
        planner.setRoot(rel);
        return FieldPushdown.apply(planner.findBestExp());
    }

    private static boolean hasWork(RelNode rel) {
        return rel instanceof Join
                || (rel instanceof Filter filter && canPass(filter.getInput()))
                || rel.getInputs().stream().anyMatch(Optimizer::hasWork);
    }

    private static boolean canPass(RelNode input) {
        return !(input instanceof TableScan || (input instanceof Aggregate groups && groups.getGroupCount() == 0));
    }

    /** Apart, so that a simple query does not load the rules. */
    private static final class Rules {
        static final HepProgram PROGRAM = HepProgram.builder()
                .addMatchOrder(HepMatchOrder.TOP_DOWN)
                .addRuleCollection(List.of(
                        rule(FilterProjectTransposeRule.Config.DEFAULT.withOperandSupplier(
                                filter -> filter.operand(Filter.class)
                                        .predicate(Rules::isMovable)
                                        .oneInput(project -> project.operand(Project.class)
                                                .predicate(Rules::isRepeatable)
                                                .anyInputs()))),
                        rule(FilterAggregateTransposeRule.Config.DEFAULT.withOperandSupplier(filter -> filter.operand(
                                        Filter.class)
                                .predicate(Rules::isMovable)
                                .oneInput(groups -> groups.operand(Aggregate.class)
                                        .predicate(each -> each.getGroupCount() > 0)
                                        .anyInputs()))),
                        rule(FilterSetOpTransposeRule.Config.DEFAULT),
                        rule(FilterCorrelateRule.Config.DEFAULT),
                        rule(FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig.DEFAULT),
                        rule(FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig.DEFAULT)))
                .build();

        private static RelOptRule rule(RelRule.Config config) {
            return config.withRelBuilderFactory(BUILDER).toRule();
        }

        private static boolean isMovable(Filter filter) {
            return RexUtil.isDeterministic(filter.getCondition());
        }

        private static boolean isRepeatable(Project project) {
            return project.getProjects().stream()
                    .allMatch(each -> RexUtil.isDeterministic(each) && !Subquery.isIn(each));
        }
    }
}
