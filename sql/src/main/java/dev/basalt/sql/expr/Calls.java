package dev.basalt.sql.expr;

import dev.basalt.query.expr.Arithmetic;
import dev.basalt.query.expr.Bits;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Choice;
import dev.basalt.query.expr.Comparison;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Like;
import dev.basalt.query.expr.Logic;
import dev.basalt.query.expr.Membership;
import dev.basalt.query.expr.Numbers;
import dev.basalt.query.expr.Regex;
import dev.basalt.query.expr.StringBuilding;
import dev.basalt.query.expr.Strings;
import dev.basalt.query.expr.Tabulated;
import dev.basalt.query.expr.TimeField;
import dev.basalt.query.expr.Times;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Builds the expression for one call. */
final class Calls {
    private static final Map<SqlKind, Comparison> COMPARISONS = Map.of(
            SqlKind.EQUALS, Comparison.EQUAL,
            SqlKind.NOT_EQUALS, Comparison.NOT_EQUAL,
            SqlKind.LESS_THAN, Comparison.LESS,
            SqlKind.LESS_THAN_OR_EQUAL, Comparison.AT_MOST,
            SqlKind.GREATER_THAN, Comparison.GREATER,
            SqlKind.GREATER_THAN_OR_EQUAL, Comparison.AT_LEAST);

    private final RexCall call;
    private final Function<RexNode, Expr> translator;

    Calls(RexCall call, Function<RexNode, Expr> translator) {
        this.call = call;
        this.translator = translator;
    }

    private Expr operand(int place) {
        return translator.apply(call.getOperands().get(place));
    }

    private List<Expr> operands() {
        return call.getOperands().stream().map(translator).toList();
    }

    private Expr compared(RexNode node) {
        return translator.apply(ExprTranslator.compared(node));
    }

    private Expr compared(int place) {
        return compared(call.getOperands().get(place));
    }

    private RelDataType type(int place) {
        return call.getOperands().get(place).getType();
    }

    Expr build() {
        if (call.getOperator() instanceof ExplicitCast cast) {
            return cast.apply(operand(0));
        } else if (call.getOperator() instanceof Lowered function) {
            return function.apply(operands());
        } else if (call.getOperator().getName().equals("DATE_PART") || call.getKind() == SqlKind.EXTRACT) {
            return extract();
        } else if (call.getOperator() instanceof Builtin function) {
            return function.apply(operands(), call.getType());
        } else if (COMPARISONS.containsKey(call.getKind())) {
            return COMPARISONS.get(call.getKind()).of(compared(0), compared(1));
        }
        return switch (call.getKind()) {
            case CAST -> Casts.widen(operand(0), SqlTypes.toColumn(call.getType()));
            case AND -> Logic.and(terms(SqlKind.NOT_EQUALS));
            case OR -> Logic.or(terms(SqlKind.EQUALS));
            case NOT -> Logic.not(operand(0));
            case IS_NULL -> Logic.isNull(compared(0));
            case IS_NOT_NULL -> Logic.not(Logic.isNull(compared(0)));
            case IS_TRUE -> Logic.isTrue(operand(0));
            case IS_NOT_TRUE -> Logic.not(Logic.isTrue(operand(0)));
            case IS_FALSE -> Logic.isTrue(Logic.not(operand(0)));
            case IS_NOT_FALSE -> Logic.not(Logic.isTrue(Logic.not(operand(0))));
            case IS_DISTINCT_FROM -> Comparison.distinct(compared(0), compared(1));
            case IS_NOT_DISTINCT_FROM -> Logic.not(Comparison.distinct(compared(0), compared(1)));
            case SEARCH -> translator.apply(RexUtil.expandSearch(SqlTypes.REX_BUILDER, null, call));
            case CASE -> choice();
            case COALESCE -> Choice.coalesce(operands());
            case PLUS, CHECKED_PLUS -> arithmetic(Arithmetic.ADD);
            case MINUS, CHECKED_MINUS -> arithmetic(Arithmetic.SUBTRACT);
            case TIMES, CHECKED_TIMES -> arithmetic(Arithmetic.MULTIPLY);
            case DIVIDE, CHECKED_DIVIDE -> arithmetic(Arithmetic.DIVIDE);
            case MOD -> arithmetic(Arithmetic.REMAINDER);
            case MINUS_PREFIX, CHECKED_MINUS_PREFIX -> Arithmetic.negate(operand(0));
            case PLUS_PREFIX -> operand(0);
            case FLOOR ->
                call.operandCount() == 1 ? Numbers.round(number(), RoundingMode.FLOOR) : field(1).floor(operand(0));
            case CEIL ->
                call.operandCount() == 1 ? Numbers.round(number(), RoundingMode.CEILING) : field(1).ceiling(operand(0));
            case TIMESTAMP_ADD -> field(0).add(operand(2), operand(1));
            case TIMESTAMP_DIFF -> field(0).between(operand(1), operand(2));
            case LIKE -> like();
            case SIMILAR -> Regex.similar(operand(0), operand(1), escape());
            case TRIM -> trim();
            default ->
                switch (call.getOperator().getName()) {
                    case "||" -> StringBuilding.concatenate(operands());
                    case "&" -> Functions.bitAnd(operand(0), operand(1));
                    case "<<" -> Bits.shiftLeft(operand(0), operand(1));
                    case "^" -> throw SqlTypes.unsupported("^, which could mean power() or bitxor(),");
                    default -> CalciteRuntime.call(call, translator);
                };
        };
    }

    /** The operands of AND or OR, in which the constants that one value is compared with make one list. */
    private List<Expr> terms(SqlKind listed) {
        Map<RexNode, List<Constant>> lists = new HashMap<>();
        List<Supplier<Expr>> terms = new ArrayList<>();
        for (RexNode term : call.getOperands()) {
            List<RexNode> sides = term.getKind() == listed ? ((RexCall) term).getOperands() : List.of();
            if (sides.isEmpty()
                    || !ExprTranslator.isConstant(sides.get(1))
                    || !RexUtil.isDeterministic(term)
                    || !(compared(sides.get(1)) instanceof Constant constant)) {
                terms.add(() -> translator.apply(term));
                continue;
            }
            RexNode value = ExprTranslator.compared(sides.get(0));
            List<Constant> list = lists.computeIfAbsent(value, _ -> new ArrayList<>());
            if (list.isEmpty()) {
                terms.add(() ->
                        list.size() == 1 ? translator.apply(term) : in(value, list, listed == SqlKind.NOT_EQUALS));
            }
            list.add(constant);
        }
        return terms.stream().map(Supplier::get).toList();
    }

    private Expr in(RexNode value, List<Constant> list, boolean negated) {
        Expr operand = translator.apply(value);
        Expr found = operand.type().isStoredAsLong()
                ? Membership.in(operand, list)
                : new Tabulated(operand, Membership.in(new Expr.Ref(0, operand.type()), list));
        return negated ? Logic.not(found) : found;
    }

    private Expr choice() {
        List<Expr> conditions = new ArrayList<>();
        List<Expr> results = new ArrayList<>();
        for (int place = 0; place < call.operandCount(); place++) {
            if (RexUtil.isCasePredicate(call, place)) {
                conditions.add(operand(place));
            } else {
                results.add(compared(place));
            }
        }

        return Choice.when(conditions, results);
    }

    private Expr arithmetic(Arithmetic operator) {
        Expr left = operand(0);
        Expr right = operand(1);
        if (Stream.of(left, right).anyMatch(each -> each instanceof Constant constant && constant.value() == null)) {
            return new Constant(SqlTypes.toColumn(call.getType()), null);
        } else if (SqlTypeUtil.isDatetime(type(0)) && SqlTypeUtil.isDatetime(type(1))) {
            return difference(right, left);
        } else if (SqlTypeUtil.isDatetime(type(0))) {
            return shift(left, operator == Arithmetic.ADD ? right : Arithmetic.negate(right), type(1));
        } else if (SqlTypeUtil.isDatetime(type(1))) {
            return shift(right, left, type(0));
        }
        return operator.of(left, right);
    }

    private Expr difference(Expr earlier, Expr later) {
        if (!SqlTypeUtil.isInterval(call.getType())) {
            return Times.daysBetween(earlier, later);
        }
        return call.getType().getSqlTypeName().isYearMonth()
                ? Times.monthsBetween(earlier, later)
                : Times.secondsBetween(earlier, later);
    }

    private static Expr shift(Expr time, Expr amount, RelDataType unit) {
        if (!SqlTypeUtil.isInterval(unit)) {
            return Times.plusDays(time, amount);
        }
        return unit.getSqlTypeName().isYearMonth() ? Times.plusMonths(time, amount) : Times.plusSeconds(time, amount);
    }

    private Expr number() {
        if (SqlTypeUtil.isInterval(type(0))) {
            throw SqlTypes.unsupported("rounding an interval");
        }
        return operand(0);
    }

    private TimeField field(int place) {
        return Functions.field(operand(place));
    }

    private Expr extract() {
        return SqlTypeUtil.isInterval(type(1))
                ? field(0).extract(operand(1), type(1).getSqlTypeName().isYearMonth())
                : field(0).extract(operand(1));
    }

    private Expr escape() {
        return call.operandCount() > 2 ? operand(2) : Constant.of("");
    }

    private Expr like() {
        List<Expr> operands = Stream.of(operand(0), operand(1), escape())
                .map(each -> ((SqlLikeOperator) call.getOperator()).isCaseSensitive() ? each : lower(each))
                .toList();
        return Like.of(operands.get(0), operands.get(1), operands.get(2));
    }

    private static Expr lower(Expr text) {
        return text instanceof Constant ? Constant.fold(StringBuilding.lower(text)) : StringBuilding.lower(text);
    }

    private Expr trim() {
        Object ends = operand(0).value();
        return Strings.trim(operand(2), operand(1), !"TRAILING".equals(ends), !"LEADING".equals(ends));
    }
}
