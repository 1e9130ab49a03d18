package dev.basalt.sql.translate;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.SchemaException;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Comparison;
import dev.basalt.query.expr.Constant;
import dev.basalt.sql.expr.ExprTranslator;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.jspecify.annotations.Nullable;

/** Turns conditions on a table's columns into filters, which a scan applies before it decodes anything. */
record Pushdown(List<Column> columns, Bindings bindings) {
    Access.Condition condition(RexNode bound) {
        Filter exact = exact(bound);
        return new Access.Condition(
                bound, exact == null && bound instanceof RexCall call ? like(call, false) : exact, exact != null);
    }

    /** The filter that is true, false and unknown for the same rows; null if there is none. */
    private @Nullable Filter exact(RexNode bound) {
        if (!(bound instanceof RexCall call)) {
            Column flag = column(bound);
            return flag == null ? null : Filter.equal(flag.name(), true);
        }
        List<RexNode> operands = call.getOperands();
        Comparison comparison = comparison(call.getKind());
        if (comparison != null) {
            Filter direct = compare(operands.get(0), comparison, operands.get(1));
            return direct != null ? direct : compare(operands.get(1), comparison.mirrored(), operands.get(0));
        }
        return switch (call.getKind()) {
            case AND, OR, NOT -> logical(call);
            case IS_NULL, IS_NOT_NULL -> {
                Column column = column(operands.getFirst());
                yield column == null
                        ? null
                        : call.isA(SqlKind.IS_NULL) ? Filter.isNull(column.name()) : Filter.isNotNull(column.name());
            }
            default -> like(call, true);
        };
    }

    static @Nullable Comparison comparison(SqlKind kind) {
        return switch (kind) {
            case EQUALS -> Comparison.EQUAL;
            case NOT_EQUALS -> Comparison.NOT_EQUAL;
            case LESS_THAN -> Comparison.LESS;
            case LESS_THAN_OR_EQUAL -> Comparison.AT_MOST;
            case GREATER_THAN -> Comparison.GREATER;
            case GREATER_THAN_OR_EQUAL -> Comparison.AT_LEAST;
            default -> null;
        };
    }

    private @Nullable Filter logical(RexCall call) {
        List<Filter> parts = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            Filter part = exact(operand);
            if (part == null) {
                return null;
            }
            parts.add(part);
        }
        return switch (call.getKind()) {
            case AND -> new Filter.And(parts);
            case OR -> new Filter.Or(parts);
            default -> Filter.not(parts.getFirst());
        };
    }

    private @Nullable Filter compare(RexNode left, Comparison comparison, RexNode right) {
        Column column = column(left);
        Object value = column == null ? null : constant(right);
        if (column == null || value == null || !isComparable(column.type(), value)) {
            return null;
        }
        return comparison.filter(column.name(), column.type(), value);
    }

    private static boolean isComparable(ColumnType type, Object value) {
        try {
            Casts.common(type, Constant.of(value).type());
            return true;
        } catch (SchemaException _) {
            return false;
        }
    }

    private @Nullable Filter like(RexCall call, boolean exactly) {
        List<RexNode> operands = call.getOperands();
        boolean plain = call.getOperator() instanceof SqlLikeOperator like
                && call.isA(SqlKind.LIKE)
                && like.isCaseSensitive()
                && !like.isNegated();
        Column column = plain ? column(operands.getFirst()) : null;
        if (column == null
                || column.type().isStoredAsLong()
                || column.type().kind() == ColumnType.Kind.DECIMAL
                || !(constant(operands.get(1)) instanceof String pattern)
                || !((operands.size() > 2 ? constant(operands.get(2)) : "") instanceof String escape)) {
            return null;
        }
        int end = 0;
        while (end < pattern.length() && ("%_" + escape).indexOf(pattern.charAt(end)) < 0) {
            end++;
        }
        String rest = pattern.substring(end);
        if (rest.isEmpty()) {
            return Filter.equal(column.name(), pattern);
        }
        boolean fits = exactly ? rest.equals("%") && !escape.equals("%") : end > 0;
        return fits ? Filter.startsWith(column.name(), pattern.substring(0, end)) : null;
    }

    private @Nullable Column column(RexNode node) {
        return ExprTranslator.compared(node) instanceof RexInputRef ref ? columns.get(ref.getIndex()) : null;
    }

    /** Null also for what is not a constant. */
    private @Nullable Object constant(RexNode node) {
        return Translator.isConstant(node)
                        && bindings.translate(ExprTranslator.compared(node), List.of()) instanceof Constant constant
                ? constant.value()
                : null;
    }
}
