package dev.basalt.sql.expr;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Tabulated;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Turns Calcite's row expressions into ones that run, for one execution of a statement. */
public final class ExprTranslator {
    private final List<? extends @Nullable Object> parameters;
    private final Instant now;

    /**
     * @param parameters Java values, or expressions that bring their own types. More may be added later.
     * @param now what {@code CURRENT_TIMESTAMP} is for the whole statement
     */
    public ExprTranslator(List<? extends @Nullable Object> parameters, Instant now) {
        this.parameters = parameters;
        this.now = now.truncatedTo(ChronoUnit.MICROS);
    }

    public Expr translate(RexNode node, List<ColumnType> input) {
        return new Scope(input, node, false).translate(node);
    }

    /** Whether an expression has one value for the whole statement. */
    public static boolean isConstant(RexNode node) {
        return switch (node) {
            case RexSubQuery _, RexOver _ -> false;
            case RexCall call ->
                call.getOperator().isDeterministic()
                        && call.getOperands().stream().allMatch(ExprTranslator::isConstant);
            default -> node instanceof RexLiteral || node instanceof RexDynamicParam;
        };
    }

    /** The Java value of a {@linkplain #isConstant constant}. */
    public @Nullable Object constant(RexNode node) {
        return translate(node, List.of()).value();
    }

    /** An operand of a comparison, less the casts within a family that Calcite added. A comparison needs none. */
    public static RexNode compared(RexNode node) {
        if (node.getKind() != SqlKind.CAST) {
            return node;
        }
        RexNode inner = ((RexCall) node).getOperands().getFirst();
        List<RelDataType> types = List.of(node.getType(), inner.getType());
        boolean sameFamily = types.stream().allMatch(SqlTypeUtil::isNumeric)
                || types.stream().allMatch(SqlTypeUtil::isString)
                || types.stream().allMatch(SqlTypeUtil::isDatetime)
                || types.stream().allMatch(SqlTypeUtil::isBoolean);
        return sameFamily ? compared(inner) : node;
    }

    private Expr parameter(RexDynamicParam parameter) {
        Object value = parameters.get(parameter.getIndex());
        if (value instanceof Expr typed) {
            return typed;
        }
        ColumnType expected =
                SqlTypes.isScalar(parameter.getType()) ? SqlTypes.toColumn(parameter.getType()) : ColumnType.TEXT;
        if (value == null) {
            return new Constant(expected, null);
        }
        return value instanceof String ? Casts.widen(Constant.of(value), expected) : Constant.of(value);
    }

    private final class Scope {
        private final List<ColumnType> input;
        private final RexNode root;
        /** Whether this is the body of a {@link Tabulated}, whose one column is its first. */
        private final boolean tabulated;

        Scope(List<ColumnType> input, RexNode root, boolean tabulated) {
            this.root = root;
            this.input = input;
            this.tabulated = tabulated;
        }

        Expr translate(RexNode node) {
            return switch (node) {
                case RexInputRef ref -> new Expr.Ref(tabulated ? 0 : ref.getIndex(), input.get(ref.getIndex()));
                case RexLiteral literal -> Literals.of(literal);
                case RexDynamicParam parameter -> parameter(parameter);
                case RexSubQuery _, RexOver _ -> throw SqlTypes.unsupported("a subquery or window in this place");
                case RexCall call -> call(call);
                default -> throw SqlTypes.unsupported("the expression " + node);
            };
        }

        private Expr call(RexCall call) {
            if (isConstant(call)) {
                Expr folded = Constant.fold(build(call));
                // A decimal of fixed scale lets what is done with it run on longs.
                return folded instanceof Constant(ColumnType type, BigDecimal value) && !type.isStoredAsLong()
                        ? Constant.of(value)
                        : folded;
            }
            int column = tabulated ? -1 : columnToTabulate(call);
            return column < 0
                    ? build(call)
                    : new Tabulated(new Expr.Ref(column, input.get(column)), new Scope(input, root, true).build(call));
        }

        /** The one column that a call reads, if looking its result up would be quicker than working it out, or -1. */
        private int columnToTabulate(RexCall call) {
            if (call.getKind() == SqlKind.CAST || call.isA(Set.of(SqlKind.IS_NULL, SqlKind.IS_NOT_NULL))) {
                return -1;
            }
            ImmutableBitSet columns = RelOptUtil.InputFinder.bits(call);
            if (columns.cardinality() != 1 || !RexUtil.isDeterministic(call)) {
                return -1;
            }
            ColumnType type = input.get(columns.nth(0));
            boolean fixedWidth = type.isStoredAsLong() || type.precision() > 0;
            boolean encodes = call.equals(root)
                    && SqlTypeUtil.isDecimal(call.getType())
                    && call.getType().getPrecision() > Decimals.LONG_DIGITS;
            return !fixedWidth || (type.isStoredAsLong() && !type.isFloating() && (encodes || isSlow(call)))
                    ? columns.nth(0)
                    : -1;
        }

        /** Whether it makes text, or divides decimals. */
        private static boolean isSlow(RexNode node) {
            return node instanceof RexCall call
                    && (SqlTypeUtil.isString(call.getType())
                            || (call.getKind() == SqlKind.DIVIDE && SqlTypeUtil.isDecimal(call.getType()))
                            || call.getOperands().stream().anyMatch(Scope::isSlow));
        }

        private Expr build(RexCall call) {
            return switch (call.getOperator().getName()) {
                case "NOW", "CURRENT_TIMESTAMP" -> Constant.of(now);
                case "LOCALTIMESTAMP" -> Casts.cast(Constant.of(now), ColumnType.TIMESTAMP);
                case "CURRENT_DATE" -> Casts.cast(Constant.of(now), ColumnType.DATE);
                default -> new Calls(call, this::translate).build();
            };
        }
    }
}
