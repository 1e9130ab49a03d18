package dev.basalt.sql.compile;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.jspecify.annotations.Nullable;

/**
 * A subquery as a function. A call's operands are the values that it tests, and then each outer value that the query
 * reads, which it knows only as one of its {@link #captures}. So a call can be moved about like any other expression,
 * and nothing depends on Calcite's correlation variables.
 */
public final class Subquery extends SqlSpecialOperator {
    /** What a call gives. */
    public enum Form {
        /** The one value, or null. */
        SCALAR,
        EXISTS,
        /** Whether the tested values stand in the {@link #comparison} to any row. IN, ALL and the rest come to this. */
        ANY
    }

    public final Form form;
    public final SqlKind comparison;
    public final RelNode query;
    /** Parameters with negative indexes. */
    public final List<RexDynamicParam> captures;

    /** The query as the right side of a semi join, where it can be. */
    public final Unnesting.@Nullable Matches matches;
    /** The query's answers for all outer rows at once, where they can be had by grouping. */
    public final Unnesting.@Nullable Answers answers;

    Subquery(int number, Form form, SqlKind comparison, RelNode query, List<RexDynamicParam> captures) {
        super("subquery " + number, SqlKind.OTHER);
        this.form = form;
        this.comparison = comparison;
        this.query = Optimizer.optimize(query);
        this.captures = captures;
        Unnesting unnesting = new Unnesting(query, form, !captures.isEmpty());
        this.matches = unnesting.matches();
        this.answers = unnesting.answers();
    }

    public static @Nullable Subquery calledBy(RexNode node) {
        return node instanceof RexCall call && call.getOperator() instanceof Subquery subquery ? subquery : null;
    }

    public static boolean isIn(RexNode node) {
        return calledBy(node) != null
                || (node instanceof RexCall call && call.getOperands().stream().anyMatch(Subquery::isIn));
    }

    public List<RexNode> tested(List<RexNode> operands) {
        return operands.subList(0, operands.size() - captures.size());
    }

    public List<RexNode> captured(List<RexNode> operands) {
        return operands.subList(operands.size() - captures.size(), operands.size());
    }
}
