package dev.basalt.sql.statement;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Converts values to the types of the columns that they go into. */
final class Assign {
    private Assign() {}

    static @Nullable Object value(@Nullable Object value, Column column) {
        ColumnType type = column.type();
        // The usual cases are settled without building an expression, which takes longer than a put.
        boolean fits = value instanceof BigDecimal number
                ? type.equals(ColumnType.DECIMAL)
                        ? number.precision() <= Limits.DECIMAL_DIGITS
                        : number.scale() == type.scale() && number.precision() <= type.precision()
                : type.kind().javaType().isInstance(value);
        if (value == null || fits) {
            return value;
        } else if (value instanceof Integer number && type.equals(ColumnType.LONG)) {
            return number.longValue();
        } else if (value instanceof Long number && type.equals(ColumnType.INT) && number == number.intValue()) {
            return number.intValue();
        } else if (value instanceof Number number
                && type.equals(ColumnType.DOUBLE)
                && Double.isFinite(number.doubleValue())) {
            return number.doubleValue();
        }
        return naming(column, () -> Casts.assign(Constant.of(value), type).value());
    }

    /** A plan whose first columns are fit for these. */
    static Plan columns(Plan plan, List<Column> targets) {
        List<Expr> columns = new ArrayList<>();
        for (ColumnType type : plan.types()) {
            int place = columns.size();
            Expr given =
                    plan instanceof Plan.Project project && project.columns().get(place) instanceof Constant constant
                            ? constant
                            : new Expr.Ref(place, type);
            columns.add(
                    place < targets.size()
                            ? naming(
                                    targets.get(place),
                                    () -> Casts.assign(given, targets.get(place).type()))
                            : given);
        }
        return new Plan.Project(plan, columns);
    }

    private static <T extends @Nullable Object> T naming(Column column, Supplier<T> conversion) {
        try {
            return conversion.get();
        } catch (DataException | SchemaException e) {
            throw new StatementException(
                    e instanceof DataException data ? SqlState.of(data) : SqlState.INVALID,
                    "for column " + column.name() + ", " + e.getMessage());
        }
    }
}
