package dev.basalt.sql.translate;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.SchemaException;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Evaluator;
import dev.basalt.query.expr.Expr;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.expr.ExprTranslator;
import dev.basalt.sql.model.SqlState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** The values that are constant in one run of a query: its parameters, and what it takes from an outer row. */
final class Bindings {
    private final CompiledQuery query;
    private final Instant now;
    private final List<@Nullable Object> values;
    /** By a capture's index, or by an {@link OuterField}. */
    private final Map<Object, Integer> places;

    private final ExprTranslator expressions;

    Bindings(CompiledQuery query, List<? extends @Nullable Object> parameters, Instant now) {
        this(query, now, new ArrayList<>(), new HashMap<>());
        query.parameterPlaces().forEach(place -> values.add(parameters.get(place)));
    }

    private Bindings(CompiledQuery query, Instant now, List<@Nullable Object> values, Map<Object, Integer> places) {
        this.query = query;
        this.now = now;
        this.values = values;
        this.places = places;
        this.expressions = new ExprTranslator(values, now);
    }

    /** A column of the left side of a lateral join. */
    record OuterField(CorrelationId variable, int index) {}

    /** A value of a known type, for a plan that is only described. */
    record Unknown(ColumnType type) {}

    /** What depends on an {@link Unknown}. Where planning asks for its value, that is null. */
    private record Unread(ColumnType type) implements Expr {
        @Override
        public Evaluator evaluator() {
            return new Constant(type, null).evaluator();
        }
    }

    Bindings with(List<?> names, List<?> constants) {
        Bindings more = new Bindings(query, now, new ArrayList<>(values), new HashMap<>(places));
        for (int i = 0; i < names.size(); i++) {
            more.places.put(names.get(i), more.values.size());
            more.values.add(constants.get(i));
        }
        return more;
    }

    RexNode parameterFor(Object constant, RelDataType type) {
        values.add(constant);
        return new RexDynamicParam(type, values.size() - 1);
    }

    /** The parameter that holds an outer value; any other node as it is. */
    RexNode resolve(RexNode node) {
        Integer place = switch (node) {
            case RexDynamicParam capture -> places.get(capture.getIndex());
            case RexFieldAccess access
            when access.getReferenceExpr() instanceof RexCorrelVariable variable ->
                places.get(new OuterField(variable.id, access.getField().getIndex()));
            default -> null;
        };
        return place == null ? node : new RexDynamicParam(node.getType(), place);
    }

    Expr translate(RexNode resolved, List<ColumnType> input) {
        try {
            if (values.stream().noneMatch(Unknown.class::isInstance)) {
                return expressions.translate(resolved, input);
            }
            // As a null constant, an unknown would have no say in a result's type, so it passes for a column.
            List<ColumnType> columns = new ArrayList<>(input);
            RexNode overColumns = resolved.accept(new RexShuttle() {
                @Override
                public RexNode visitDynamicParam(RexDynamicParam parameter) {
                    if (!(values.get(parameter.getIndex()) instanceof Unknown unknown)) {
                        return parameter;
                    }
                    columns.add(unknown.type);
                    return new RexInputRef(columns.size() - 1, parameter.getType());
                }
            });
            Expr expr = expressions.translate(overColumns, columns);
            return columns.size() == input.size() ? expr : new Unread(expr.type());
        } catch (SchemaException | DataException e) {
            throw error(
                    resolved instanceof RexCall call ? call.getParserPosition() : SqlParserPos.ZERO,
                    e instanceof DataException data ? SqlState.of(data) : SqlState.INVALID,
                    String.valueOf(e.getMessage()));
        }
    }

    RuntimeException error(SqlParserPos position, SqlState state, String reason) {
        return query.text().error(position, state, reason);
    }
}
