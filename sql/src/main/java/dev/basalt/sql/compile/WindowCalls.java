package dev.basalt.sql.compile;

import static dev.basalt.sql.expr.SqlTypes.REX_BUILDER;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowBounds;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.jspecify.annotations.Nullable;

/**
 * Converts a call with OVER just as it was written. A {@link RexOver} cannot say that its frame counts groups, so each
 * has one more operand, which does.
 */
public final class WindowCalls {
    private static final Set<SqlKind> DIRECTIONS = Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

    private WindowCalls() {}

    public static List<RexNode> arguments(RexOver over) {
        return over.getOperands().subList(0, over.getOperands().size() - 1);
    }

    public static boolean countsGroups(RexOver over) {
        return RexLiteral.booleanValue(over.getOperands().getLast());
    }

    static SqlNode withoutDirection(SqlNode sortKey) {
        return DIRECTIONS.contains(sortKey.getKind()) ? withoutDirection(((SqlCall) sortKey).operand(0)) : sortKey;
    }

    static RexNode convert(SqlCall over, SqlRexContext context, SqlValidatorScope scope) {
        SqlCall function = over.operand(0);
        boolean ignoresNulls = function.getKind() == SqlKind.IGNORE_NULLS;
        if (ignoresNulls || function.getKind() == SqlKind.RESPECT_NULLS) {
            function = function.operand(0);
        }
        SqlWindow window = context.getValidator().resolveWindow(over.operand(1), scope);
        List<RexNode> operands = new ArrayList<>();
        for (SqlNode argument : function.getOperandList()) {
            if (!(argument instanceof SqlIdentifier name && name.isStar())) {
                operands.add(convert(argument, context, scope));
            }
        }
        operands.add(REX_BUILDER.makeLiteral(!window.isAllowPartial()));
        return REX_BUILDER.makeOver(
                over.getParserPosition(),
                context.getValidator().deriveType(scope, over),
                (SqlAggFunction) function.getOperator(),
                operands,
                window.getPartitionList().stream()
                        .map(key -> convert(key, context, scope))
                        .toList(),
                window.getOrderList().stream()
                        .map(key -> orderKey(key, context, scope))
                        .collect(ImmutableList.toImmutableList()),
                bound(window.getLowerBound(), RexWindowBounds.UNBOUNDED_PRECEDING, context),
                bound(window.getUpperBound(), RexWindowBounds.CURRENT_ROW, context),
                RexWindowExclusion.create(window.getExclude()),
                window.isRows(),
                true,
                false,
                function.getFunctionQuantifier() != null
                        && function.getFunctionQuantifier().getValue() == SqlSelectKeyword.DISTINCT,
                ignoresNulls);
    }

    private static RexNode convert(SqlNode node, SqlRexContext context, SqlValidatorScope scope) {
        context.getValidator().deriveType(scope, node);
        return context.convertExpression(node);
    }

    private static RexFieldCollation orderKey(SqlNode key, SqlRexContext context, SqlValidatorScope scope) {
        Set<SqlKind> directions = EnumSet.noneOf(SqlKind.class);
        SqlNode value = key;
        while (DIRECTIONS.contains(value.getKind())) {
            directions.add(value.getKind());
            value = ((SqlCall) value).operand(0);
        }
        return new RexFieldCollation(convert(value, context, scope), directions);
    }

    private static RexWindowBound bound(@Nullable SqlNode bound, RexWindowBound otherwise, SqlRexContext context) {
        if (bound instanceof SqlCall offset) {
            RexNode amount = context.convertExpression(offset.operand(0));
            return offset.getKind() == SqlKind.PRECEDING
                    ? RexWindowBounds.preceding(amount)
                    : RexWindowBounds.following(amount);
        }
        return bound == null ? otherwise : RexWindowBounds.create(bound, null);
    }
}
