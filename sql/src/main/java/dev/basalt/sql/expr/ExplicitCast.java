package dev.basalt.sql.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Strings;
import dev.basalt.query.expr.Times;
import dev.basalt.sql.model.TypeNames;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlBasicTypeNameSpec;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlDataTypeSpec;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql2rel.SqlRexContext;

/**
 * A CAST that the user wrote. Calcite takes it for a function, so it neither folds it by its own rules nor confuses it
 * with the casts that it adds itself.
 */
final class ExplicitCast extends SqlFunction {
    final ColumnType target;
    /** The characters of text or the places of a second to keep, or a negative number for all. */
    private final int size;

    private final boolean nullOnError;

    private ExplicitCast(ColumnType target, int size, boolean nullOnError, RelDataType type) {
        super(
                (nullOnError ? "TRY_CAST AS " : "CAST AS ") + TypeNames.declared(target) + (size < 0 ? "" : "/" + size),
                SqlKind.OTHER_FUNCTION,
                ReturnTypes.explicit(type),
                null,
                OperandTypes.ANY,
                SqlFunctionCategory.SYSTEM);
        this.target = target;
        this.size = size;
        this.nullOnError = nullOnError;
    }

    static RexNode convert(SqlRexContext context, SqlCall call) {
        if (call.operandCount() > 2 || !(call.operand(1) instanceof SqlDataTypeSpec written)) {
            throw SqlTypes.unsupported("a cast with a format, or to an interval,");
        }
        RexNode operand = context.convertExpression(call.operand(0));
        boolean nullOnError = call.getKind() == SqlKind.SAFE_CAST;
        RelDataType type = SqlTypes.FACTORY.createTypeWithNullability(
                written.deriveType(context.getValidator()), operand.getType().isNullable() || nullOnError);
        // A type that is nowhere in the text is the validator's.
        if (written.getParserPosition().getLineNum() < 1) {
            // A document's number may have a fraction, whatever it is compared with or added to.
            boolean anyNumber = SqlTypeUtil.isIntType(type) && JsonFields.hasType(operand, ColumnType.TEXT);
            return context.getRexBuilder()
                    .makeCast(anyNumber ? SqlTypes.toSql(ColumnType.DECIMAL, true) : type, operand);
        }
        ColumnType target = SqlTypes.toColumn(written);
        boolean sized = target.kind() == Kind.TEXT || target.kind() == Kind.TIMESTAMP || target.kind() == Kind.INSTANT;
        int size = sized && written.getTypeNameSpec() instanceof SqlBasicTypeNameSpec basic ? basic.getPrecision() : -1;
        return call(target, size, nullOnError, type, operand);
    }

    static ExplicitCast to(ColumnType target) {
        return new ExplicitCast(target, -1, false, SqlTypes.toSql(target, true));
    }

    /** A cast of another operand to the same type. */
    RexNode call(RexNode operand, boolean attempt) {
        return call(target, size, attempt, SqlTypes.toSql(target, true), operand);
    }

    private static RexNode call(ColumnType target, int size, boolean nullOnError, RelDataType type, RexNode operand) {
        RexNode source = JsonFields.asNumber(operand, target, nullOnError);
        // A field that is left bare can be filtered by a scan.
        return size < 0 && JsonFields.hasType(source, target)
                ? source
                : SqlTypes.REX_BUILDER.makeCall(
                        type, new ExplicitCast(target, size, nullOnError, type), List.of(source));
    }

    Expr apply(Expr operand) {
        Expr cast = nullOnError ? Casts.attempt(operand, target) : Casts.cast(operand, target);
        if (size < 0) {
            return cast;
        }
        return target.kind() == Kind.TEXT ? Strings.left(cast, Constant.of(size)) : Times.round(cast, size);
    }
}
