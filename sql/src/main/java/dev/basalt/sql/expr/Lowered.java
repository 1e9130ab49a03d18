package dev.basalt.sql.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Expr;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;

/** A function that no statement names, but that others are rewritten to. Calcite tells such functions apart by name. */
class Lowered extends SqlFunction {
    private final Function<List<Expr>, Expr> body;

    Lowered(String name, ColumnType type, Function<List<Expr>, Expr> body) {
        super(
                name,
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(SqlTypes.toSql(type, true)),
                null,
                OperandTypes.VARIADIC,
                SqlFunctionCategory.SYSTEM);
        this.body = body;
    }

    static RexNode call(String name, ColumnType type, Function<List<Expr>, Expr> body, RexNode... operands) {
        return SqlTypes.REX_BUILDER.makeCall(new Lowered(name, type, body), operands);
    }

    Expr apply(List<Expr> operands) {
        return body.apply(operands);
    }
}
