package dev.basalt.sql.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Json;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of JSON_VALUE, JSON_QUERY or JSON_EXISTS. The parser has checked their order, and made operands of them:
 * each is its name as text, followed by its value if it has one.
 */
final class JsonClauses {
    private static final String RETURNING = "RETURNING";

    private final RexNode path;
    private final ColumnType usualType;
    private @Nullable ExplicitCast returning;
    private boolean wraps;
    /** By the word after ON. With no value, it raises an error. */
    private final Map<String, Optional<RexNode>> fallbacks = new HashMap<>();

    JsonClauses(String function, List<RexNode> operands, ColumnType usualType) {
        this.path = operands.get(1);
        this.usualType = usualType;
        Deque<RexNode> rest = new ArrayDeque<>(operands.subList(2, operands.size()));
        while (!rest.isEmpty()) {
            String name = name(rest.pop());
            if (name.equals(RETURNING)
                    && rest.poll() instanceof RexCall call
                    && call.getOperator() instanceof ExplicitCast cast) {
                returning = cast;
            } else if (name.equals("WRAPPER")) {
                wraps = true;
            } else if (name.startsWith("ERROR ON ")) {
                fallbacks.put(name.substring("ERROR ON ".length()), Optional.empty());
            } else if (name.equals("DEFAULT") && rest.size() > 1) {
                RexNode value = rest.pop();
                fallbacks.put(name(rest.pop()), Optional.of(value));
            } else {
                throw new StatementException(SqlState.SYNTAX, function + " takes a document and one path");
            }
        }
    }

    private static String name(RexNode operand) {
        return operand instanceof RexLiteral literal && Literals.of(literal).value() instanceof String name ? name : "";
    }

    static boolean isReturning(SqlOperatorBinding call, int place) {
        return call.isOperandLiteral(place, false)
                && SqlTypeUtil.isCharacter(call.getOperandType(place))
                && RETURNING.equals(call.getOperandLiteralValue(place, String.class));
    }

    ColumnType type() {
        return returning == null ? usualType : returning.target;
    }

    boolean wraps() {
        return wraps;
    }

    boolean hasFallbacks() {
        return !fallbacks.isEmpty();
    }

    /** What was found, in the type to return, or null if it does not fit. */
    RexNode attempt(RexNode found) {
        return returning == null ? found : returning.call(found, true);
    }

    /** The value ON EMPTY or ON ERROR. */
    RexNode fallback(String on, RexNode kind) {
        ColumnType type = type();
        RexNode none = SqlTypes.REX_BUILDER.makeNullLiteral(SqlTypes.toSql(type, true));
        RexNode value = fallbacks.getOrDefault(on, Optional.of(none)).orElse(null);
        if (value == null) {
            return Lowered.call("JSON FAILURE " + type, type, x -> Json.failure(x.get(0), x.get(1), type), kind, path);
        }
        return (returning == null ? ExplicitCast.to(type) : returning).call(value, false);
    }
}
