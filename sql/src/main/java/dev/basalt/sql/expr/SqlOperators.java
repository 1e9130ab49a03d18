package dev.basalt.sql.expr;

import dev.basalt.model.ColumnType;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.avatica.util.TimeUnit;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlBasicFunction;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlIntervalQualifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlOperatorTable;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlSyntax;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.fun.SqlCastFunction;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlOperatorTables;
import org.apache.calcite.sql.validate.SqlNameMatcher;
import org.apache.calcite.sql.validate.SqlNameMatchers;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlRexConvertlet;
import org.apache.calcite.sql2rel.SqlRexConvertletTable;
import org.apache.calcite.sql2rel.StandardConvertletTable;
import org.jspecify.annotations.Nullable;

/** The operators and functions that a statement may use, and how Calcite turns them into row expressions. */
public final class SqlOperators {
    private static final Set<String> CASTS = Set.of("CAST", "TRY_CAST");
    private static final SqlOperator PLUS = additive(SqlStdOperatorTable.PLUS);
    private static final SqlOperator MINUS = additive(SqlStdOperatorTable.MINUS);
    private static final SqlOperator CONCATENATE = new SqlBinaryOperator(
            "||",
            SqlKind.OTHER,
            SqlStdOperatorTable.CONCAT.getLeftPrec(),
            true,
            call -> SqlTypes.toSql(
                    call.collectOperandTypes().stream().anyMatch(SqlTypeUtil::isBinary)
                            ? ColumnType.BYTES
                            : ColumnType.TEXT,
                    true),
            InferTypes.VARCHAR_1024,
            OperandTypes.ANY_ANY);

    /** These take the place of Calcite's operators of the same names. */
    private static final SqlOperatorTable OWN = SqlOperatorTables.of(Stream.of(
                    Functions.all().stream(),
                    JsonFunctions.all(),
                    Stream.of(
                            PLUS,
                            MINUS,
                            CONCATENATE,
                            now("NOW", SqlSyntax.FUNCTION),
                            now("CURRENT_TIMESTAMP", SqlSyntax.FUNCTION_ID),
                            cast("CAST", SqlKind.CAST),
                            cast("TRY_CAST", SqlKind.SAFE_CAST)),
                    Stream.of("LIKE", "NOT LIKE", "ILIKE", "NOT ILIKE").map(Matching::new),
                    CalciteRuntime.LIBRARY.stream(),
                    Stream.of(
                            SqlLibraryOperators.BOOL_AND, SqlLibraryOperators.BOOL_OR, SqlLibraryOperators.STRING_AGG))
            .<SqlOperator>flatMap(operators -> operators)
            .toList());

    public static final SqlOperatorTable TABLE = new SqlOperatorTable() {
        @Override
        public void lookupOperatorOverloads(
                SqlIdentifier name,
                @Nullable SqlFunctionCategory category,
                SqlSyntax syntax,
                List<SqlOperator> found,
                SqlNameMatcher matcher) {
            int before = found.size();
            // The validator asks for a cast as a function, though its syntax is special.
            boolean isCast = CASTS.contains(name.names.getLast());
            OWN.lookupOperatorOverloads(
                    name, null, isCast ? SqlSyntax.SPECIAL : syntax, found, SqlNameMatchers.liberal());
            if (found.size() == before) {
                SqlStdOperatorTable.instance().lookupOperatorOverloads(name, category, syntax, found, matcher);
            }
        }

        @Override
        public List<SqlOperator> getOperatorList() {
            return SqlOperatorTables.chain(OWN, SqlStdOperatorTable.instance()).getOperatorList();
        }
    };

    public static final SqlRexConvertletTable CONVERTLETS = SqlOperators::convertlet;

    private SqlOperators() {}

    private static @Nullable SqlRexConvertlet convertlet(SqlCall call) {
        if (call.getOperator() instanceof Matching) {
            return Matching::convert;
        } else if (call.getOperator() instanceof JsonFunctions.Rewritten function) {
            return (context, _) -> function.rewrite(call.getOperandList().stream()
                    .map(context::convertExpression)
                    .toList());
        }
        return switch (call.getKind()) {
            case CAST, SAFE_CAST -> ExplicitCast::convert;
            // Calcite would rewrite these in terms of others, and lose digits on the way.
            case PLUS, MINUS, FLOOR, CEIL, TIMESTAMP_ADD, TIMESTAMP_DIFF, IS_DISTINCT_FROM, IS_NOT_DISTINCT_FROM ->
                SqlOperators::asWritten;
            default ->
                call.getOperator().isAggregator()
                        ? SqlOperators::asWritten
                        : StandardConvertletTable.INSTANCE.get(call);
        };
    }

    private static RexNode asWritten(SqlRexContext context, SqlCall call) {
        if (call.getOperator() instanceof SqlAggFunction function) {
            return StandardConvertletTable.INSTANCE.convertAggregateFunction(context, function, call);
        }
        List<RexNode> operands = call.getOperandList().stream()
                .map(operand -> operand instanceof SqlIntervalQualifier unit && call.getKind() != SqlKind.MINUS
                        ? context.getRexBuilder()
                                .makeLiteral(Objects.requireNonNullElse(
                                        unit.timeFrameName, unit.getUnit().name()))
                        : context.convertExpression(operand))
                .toList();
        RelDataType type = context.getValidator().getValidatedNodeTypeIfKnown(call);
        return type == null
                ? context.getRexBuilder().makeCall(call.getOperator(), operands)
                : context.getRexBuilder().makeCall(type, call.getOperator(), operands);
    }

    /** Adds what PostgreSQL has and Calcite lacks: a date plus or minus days, and the difference of two times. */
    private static SqlOperator additive(SqlBinaryOperator standard) {
        return new SqlBinaryOperator(
                standard.getName(),
                standard.getKind(),
                standard.getLeftPrec(),
                true,
                call -> Objects.requireNonNullElseGet(timeResult(call), () -> standard.inferReturnType(call)),
                standard.getOperandTypeInference(),
                standard.getOperandTypeChecker()) {
            @Override
            public boolean checkOperandTypes(SqlCallBinding call, boolean throwOnFailure) {
                return timeResult(call) != null || super.checkOperandTypes(call, throwOnFailure);
            }
        };
    }

    private static @Nullable RelDataType timeResult(SqlOperatorBinding call) {
        boolean subtracts = call.getOperator().getKind() == SqlKind.MINUS;
        int first = subtracts || SqlTypeUtil.isDatetime(call.getOperandType(0)) ? 0 : 1;
        RelDataType time = call.getOperandType(first);
        RelDataType other = call.getOperandType(1 - first);
        if (SqlTypeUtil.isDate(time) && (SqlTypeUtil.isIntType(other) || SqlTypeUtil.isInterval(other))) {
            return SqlTypes.toSql(SqlTypeUtil.isIntType(other) ? ColumnType.DATE : ColumnType.TIMESTAMP, true);
        } else if (!subtracts || !SqlTypeUtil.isDatetime(time) || !SqlTypeUtil.isDatetime(other)) {
            return null;
        } else if (SqlTypeUtil.isDate(time) && SqlTypeUtil.isDate(other)) {
            return SqlTypes.toSql(ColumnType.INT, true);
        }
        SqlIntervalQualifier span = new SqlIntervalQualifier(TimeUnit.DAY, TimeUnit.SECOND, SqlParserPos.ZERO);
        return SqlTypes.FACTORY.createTypeWithNullability(SqlTypes.FACTORY.createSqlIntervalType(span), true);
    }

    private static SqlOperator now(String name, SqlSyntax syntax) {
        return SqlBasicFunction.create(
                        name,
                        ReturnTypes.explicit(SqlTypes.toSql(ColumnType.INSTANT, false)),
                        OperandTypes.NILADIC,
                        SqlFunctionCategory.TIMEDATE)
                .withSyntax(syntax);
    }

    /** Also lets text and bytes, or numbers and booleans, be cast to each other. */
    private static SqlOperator cast(String name, SqlKind kind) {
        return new SqlCastFunction(name, kind) {
            @Override
            public boolean checkOperandTypes(SqlCallBinding call, boolean throwOnFailure) {
                List<RelDataType> types = call.collectOperandTypes();
                return types.stream().allMatch(SqlTypeUtil::isString)
                        || types.stream().allMatch(type -> SqlTypeUtil.isNumeric(type) || SqlTypeUtil.isBoolean(type))
                        || super.checkOperandTypes(call, throwOnFailure);
            }
        };
    }

    /** LIKE and ILIKE for the validator, taking text and bytes alike. They go on as Calcite's own. */
    private static final class Matching extends SqlSpecialOperator {
        Matching(String name) {
            super(
                    name,
                    SqlKind.LIKE,
                    SqlStdOperatorTable.LIKE.getRightPrec(),
                    false,
                    ReturnTypes.BOOLEAN_NULLABLE,
                    InferTypes.VARCHAR_1024,
                    OperandTypes.repeat(SqlOperandCountRanges.between(2, 3), OperandTypes.STRING));
        }

        @Override
        public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
            SqlStdOperatorTable.LIKE.unparse(writer, call, leftPrecedence, rightPrecedence);
        }

        static RexNode convert(SqlRexContext context, SqlCall call) {
            String name = call.getOperator().getName();
            RexNode like = context.getRexBuilder()
                    .makeCall(
                            name.endsWith("ILIKE") ? SqlLibraryOperators.ILIKE : SqlStdOperatorTable.LIKE,
                            call.getOperandList().stream()
                                    .map(context::convertExpression)
                                    .toList());
            return name.startsWith("NOT") ? context.getRexBuilder().makeCall(SqlStdOperatorTable.NOT, like) : like;
        }
    }
}
