package dev.basalt.sql.expr;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.model.JsonField.Kind;
import dev.basalt.model.JsonField.Reading;
import dev.basalt.model.JsonPath;
import dev.basalt.query.expr.Choice;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Json;
import dev.basalt.query.expr.Logic;
import dev.basalt.sql.expr.JsonFields.Way;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlPostfixOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.InferTypes;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** The functions that look inside JSON, each rewritten to {@link JsonFields}. */
final class JsonFunctions {
    private static final Map<String, Kind[]> TESTS = Map.of(
            "VALUE", EnumSet.complementOf(EnumSet.of(Kind.INVALID)).toArray(Kind[]::new),
            "SCALAR", new Kind[] {Kind.NULL, Kind.BOOLEAN, Kind.NUMBER, Kind.STRING},
            "ARRAY", new Kind[] {Kind.ARRAY},
            "OBJECT", new Kind[] {Kind.OBJECT});

    private JsonFunctions() {}

    /** An operator that is rewritten once its operands have been converted. */
    interface Rewritten {
        RexNode rewrite(List<RexNode> operands);
    }

    static Stream<SqlOperator> all() {
        return Stream.concat(
                Stream.of(
                        new Named("->", ColumnType.JSON, 2, x -> arrow(x, Reading.JSON)),
                        new Named("->>", ColumnType.TEXT, 2, x -> arrow(x, Reading.TEXT)),
                        new Named("JSON_VALUE", ColumnType.TEXT, Named.CLAUSES, JsonFunctions::value),
                        new Named("JSON_QUERY", ColumnType.JSON, Named.CLAUSES, JsonFunctions::query),
                        new Named("JSON_EXISTS", ColumnType.BOOLEAN, Named.CLAUSES, JsonFunctions::exists),
                        new Named("JSON_TYPEOF", ColumnType.TEXT, 1, JsonFunctions::typeName)),
                TESTS.keySet().stream().flatMap(kind -> Stream.of(new Test(kind, false), new Test(kind, true))));
    }

    private static RexNode arrow(List<RexNode> operands, Reading reading) {
        return JsonFields.read(operands.get(0), operands.get(1), Way.ARROW, reading);
    }

    private static RexNode read(List<RexNode> operands, Reading reading) {
        return JsonFields.read(operands.get(0), operands.get(1), Way.PATH, reading);
    }

    private static RexNode typeName(List<RexNode> operands) {
        // What is not there has no name, so the rest of a chain of arrows may be read as one path.
        RexNode kind = JsonFields.chained(operands.getFirst(), JsonPath.ROOT, Reading.KIND);
        return Lowered.call("JSON KIND NAME", ColumnType.TEXT, x -> Json.kindName(x.getFirst()), kind);
    }

    private static RexNode value(List<RexNode> operands) {
        JsonClauses clauses = new JsonClauses("JSON_VALUE", operands, ColumnType.TEXT);
        RexNode found = read(
                operands,
                switch (clauses.type().kind()) {
                    case INT -> Reading.INT;
                    case LONG -> Reading.LONG;
                    case DOUBLE -> Reading.DOUBLE;
                    case JSON -> throw SqlTypes.unsupported("JSON_VALUE returning JSON, which JSON_QUERY does,");
                    default -> Reading.SCALAR;
                });
        return withFallbacks(clauses.attempt(found), operands, clauses);
    }

    private static RexNode query(List<RexNode> operands) {
        JsonClauses clauses = new JsonClauses("JSON_QUERY", operands, ColumnType.JSON);
        RexNode found = read(operands, Reading.JSON);
        if (clauses.wraps()) {
            found = Lowered.call("JSON WRAPPED", ColumnType.JSON, x -> Json.inArray(x.getFirst()), found);
        }
        return withFallbacks(clauses.attempt(found), operands, clauses);
    }

    private static RexNode withFallbacks(RexNode found, List<RexNode> operands, JsonClauses clauses) {
        if (!clauses.hasFallbacks()) {
            return found;
        }
        RexNode kind = read(operands, Reading.KIND);
        RexNode onError = clauses.fallback("ERROR", kind);
        RexNode onEmpty = JsonFields.isStrict(operands.get(1)) ? onError : clauses.fallback("EMPTY", kind);
        Function<List<Expr>, Expr> body = x -> Choice.coalesce(List.of(
                x.get(0),
                Choice.when(
                        List.of(Json.isKind(x.get(1), Kind.MISSING), Logic.not(Json.isKind(x.get(1), Kind.NULL))),
                        List.of(x.get(2), x.get(3), new Constant(clauses.type(), null)))));
        return Lowered.call("JSON FALLBACKS " + clauses.type(), clauses.type(), body, found, kind, onEmpty, onError);
    }

    private static RexNode exists(List<RexNode> operands) {
        JsonClauses clauses = new JsonClauses("JSON_EXISTS", operands, ColumnType.BOOLEAN);
        RexNode kind = read(operands, Reading.KIND);
        RexNode present = SqlTypes.REX_BUILDER.makeCall(SqlStdOperatorTable.NOT, is(kind, Kind.INVALID, Kind.MISSING));
        if (!clauses.hasFallbacks()) {
            return present;
        }
        RexNode failed =
                JsonFields.isStrict(operands.get(1)) ? is(kind, Kind.INVALID, Kind.MISSING) : is(kind, Kind.INVALID);
        return SqlTypes.REX_BUILDER.makeCall(
                SqlStdOperatorTable.CASE, failed, clauses.fallback("ERROR", kind), present);
    }

    /** In plain comparisons, which a scan can take. */
    private static RexNode is(RexNode kind, Kind... kinds) {
        RexBuilder rex = SqlTypes.REX_BUILDER;
        return RexUtil.composeDisjunction(
                rex,
                Arrays.stream(kinds)
                        .map(each -> rex.makeCall(
                                SqlStdOperatorTable.EQUALS,
                                kind,
                                rex.makeExactLiteral(BigDecimal.valueOf(each.code()))))
                        .toList());
    }

    private static boolean isText(RelDataType type) {
        return SqlTypeUtil.isString(type) || SqlTypeUtil.isNull(type) || type.getSqlTypeName() == SqlTypeName.UNKNOWN;
    }

    private static final class Named extends SqlFunction implements Rewritten {
        /** In place of a count: a document, a path, and then what {@link JsonClauses} reads. */
        static final int CLAUSES = -1;

        private final ColumnType type;
        private final int count;
        private final Rewritten body;

        Named(String name, ColumnType type, int count, Rewritten body) {
            super(
                    name,
                    SqlKind.OTHER_FUNCTION,
                    null,
                    InferTypes.VARCHAR_1024,
                    OperandTypes.VARIADIC,
                    SqlFunctionCategory.SYSTEM);
            this.type = type;
            this.count = count;
            this.body = body;
        }

        @Override
        public RexNode rewrite(List<RexNode> operands) {
            return body.rewrite(operands);
        }

        @Override
        public boolean checkOperandTypes(SqlCallBinding call, boolean throwOnFailure) {
            List<RelDataType> types = call.collectOperandTypes();
            boolean valid = (count == CLAUSES ? types.size() >= 2 : types.size() == count)
                    && isText(types.get(0))
                    && (count == 1 || isText(types.get(1)) || (count == 2 && SqlTypeUtil.isIntType(types.get(1))));
            if (!valid && throwOnFailure) {
                throw call.newValidationSignatureError();
            }
            return valid;
        }

        @Override
        public String getAllowedSignatures(String name) {
            return count == 2 ? "json " + name + " key or index" : name + (count == 1 ? "(json)" : "(json, path)");
        }

        @Override
        public RelDataType inferReturnType(SqlOperatorBinding call) {
            return call.getOperandCount() > 3 && JsonClauses.isReturning(call, 2)
                    ? SqlTypes.FACTORY.createTypeWithNullability(call.getOperandType(3), true)
                    : SqlTypes.toSql(type, true);
        }
    }

    /** {@code IS [NOT] JSON}, on bytes as well as text. */
    private static final class Test extends SqlPostfixOperator implements Rewritten {
        private final String kinds;
        private final boolean negated;

        Test(String kinds, boolean negated) {
            super(
                    (negated ? "IS NOT JSON " : "IS JSON ") + kinds,
                    SqlKind.OTHER,
                    SqlStdOperatorTable.IS_JSON_VALUE.getLeftPrec(),
                    ReturnTypes.BOOLEAN_FORCE_NULLABLE,
                    InferTypes.VARCHAR_1024,
                    OperandTypes.STRING);
            this.kinds = kinds;
            this.negated = negated;
        }

        @Override
        public RexNode rewrite(List<RexNode> operands) {
            RexNode test = is(
                    JsonFields.read(operands.getFirst(), JsonPath.ROOT, Reading.KIND),
                    requireNonNull(TESTS.get(kinds)));
            return negated ? SqlTypes.REX_BUILDER.makeCall(SqlStdOperatorTable.NOT, test) : test;
        }
    }
}
