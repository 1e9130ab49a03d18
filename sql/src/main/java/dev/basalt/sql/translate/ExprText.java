package dev.basalt.sql.translate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.basalt.query.expr.Constant;
import dev.basalt.sql.compile.WindowCalls;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/** Expressions as EXPLAIN shows them. */
record ExprText(IntFunction<String> names, Bindings bindings) {
    private static final int MOST_SHOWN = 12;

    String of(List<RexNode> nodes, String separator) {
        boolean listed = separator.startsWith(",") || nodes.size() == 1;
        String shown = nodes.stream()
                .limit(MOST_SHOWN)
                .map(node -> !listed && isLooserThan(node, separator) ? "(" + of(node) + ")" : of(node))
                .collect(joining(separator));
        return nodes.size() > MOST_SHOWN ? shown + separator + (nodes.size() - MOST_SHOWN) + " more" : shown;
    }

    private static boolean isLooserThan(RexNode node, String operator) {
        boolean logical = operator.equals(" AND ") || operator.equals(" OR ");
        return logical ? node.isA(SqlKind.OR) || node.isA(SqlKind.AND) : node.isA(SqlKind.BINARY_ARITHMETIC);
    }

    private String of(RexNode node) {
        if (node instanceof RexLiteral flag && flag.getTypeName() == SqlTypeName.SYMBOL) {
            return String.valueOf(flag.getValue()).toLowerCase(Locale.ROOT);
        } else if (!RexOver.containsOver(node)
                && Translator.isConstant(node)
                && bindings.translate(node, List.of()) instanceof Constant constant) {
            return literal(constant.value());
        }
        return switch (node) {
            case RexInputRef ref -> names.apply(ref.getIndex());
            case RexOver over -> name(over) + "(" + of(WindowCalls.arguments(over), ", ") + ")";
            case RexCall call -> call(call);
            default -> "?";
        };
    }

    private String call(RexCall call) {
        List<RexNode> operands = call.getOperands();
        String operator = call.getOperator().getName();
        if (call.isA(SqlKind.CAST)) {
            return of(operands.getFirst());
        }
        return switch (call.getOperator().getSyntax()) {
            case SPECIAL ->
                call.isA(SqlKind.LIKE)
                        ? of(operands.subList(0, 2), " " + operator + " ")
                        : name(call) + "(" + of(operands, ", ") + ")";
            case BINARY -> of(operands, " " + operator + " ");
            case POSTFIX -> of(operands, "") + " " + operator;
            default -> name(call) + "(" + of(operands, ", ") + ")";
        };
    }

    private static String name(RexCall call) {
        return call.getOperator().getName().toLowerCase(Locale.ROOT);
    }

    private static String literal(@Nullable Object value) {
        return switch (value) {
            case null -> "NULL";
            case Number _, Boolean _ -> value.toString();
            case byte[] bytes -> literal(new String(bytes, UTF_8));
            default -> "'" + value.toString().replace("'", "''") + "'";
        };
    }
}
