package dev.basalt.sql.translate;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;

/** What planning needs to know of conditions. */
final class Conditions {
    private Conditions() {}

    static List<RexNode> conjuncts(RexNode condition) {
        return RelOptUtil.conjunctions(condition);
    }

    /** Adds what every branch of an OR asks for, which may be the key of a join. */
    static List<RexNode> withCommonFactors(List<RexNode> conditions) {
        Set<RexNode> all = new LinkedHashSet<>(conditions);
        for (RexNode condition : conditions) {
            if (condition.isA(SqlKind.OR) && RexUtil.isDeterministic(condition)) {
                List<RexNode> branches = ((RexCall) condition).getOperands();
                List<RexNode> common = new ArrayList<>(conjuncts(branches.getFirst()));
                branches.forEach(branch -> common.retainAll(conjuncts(branch)));
                all.addAll(common);
            }
        }
        return new ArrayList<>(all);
    }

    /** A guess at the share of rows that pass. */
    static double selectivity(List<RexNode> conditions) {
        double share = 1;
        for (RexNode condition : conditions) {
            share *= switch (condition.getKind()) {
                case EQUALS, IS_NULL -> 0.1;
                case NOT_EQUALS, IS_NOT_NULL -> 0.9;
                default -> 0.4;
            };
        }
        return share;
    }
}
