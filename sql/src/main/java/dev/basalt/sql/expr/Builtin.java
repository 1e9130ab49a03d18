package dev.basalt.sql.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Expr;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperandCountRange;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;
import org.apache.calcite.sql.type.SqlOperandCountRanges;
import org.apache.calcite.sql.type.SqlOperandTypeChecker;
import org.apache.calcite.sql.type.SqlOperandTypeInference;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.validate.SqlValidator;
import org.jspecify.annotations.Nullable;

/** One of the functions that Basalt works out itself. */
final class Builtin extends SqlFunction {
    /** What a function takes or gives. Each has a letter in a signature. */
    private enum Family {
        TEXT('t'),
        INTEGER('i'),
        REAL('r'),
        TIME('m'),
        DATE('d'),
        BOOLEAN('b'),
        /** Any type that the other such operands can meet in. */
        COMMON('c'),
        /** As a result only: the type of the time among the operands, or else of the first. */
        SAME('=');

        private final char letter;

        Family(char letter) {
            this.letter = letter;
        }

        ColumnType type() {
            return switch (this) {
                case INTEGER -> ColumnType.INT;
                case REAL -> ColumnType.DOUBLE;
                case TIME -> ColumnType.TIMESTAMP;
                case DATE -> ColumnType.DATE;
                case BOOLEAN -> ColumnType.BOOLEAN;
                case TEXT, COMMON, SAME -> ColumnType.TEXT;
            };
        }

        static Family of(char letter) {
            return Arrays.stream(values())
                    .filter(each -> each.letter == letter)
                    .findFirst()
                    .orElseThrow();
        }

        boolean accepts(RelDataType given) {
            return SqlTypeUtil.isCharacter(given)
                    || SqlTypeUtil.isNull(given)
                    || given.getSqlTypeName() == SqlTypeName.UNKNOWN
                    || switch (this) {
                        case INTEGER, REAL -> SqlTypeUtil.isNumeric(given);
                        case TIME, DATE -> SqlTypeUtil.isDatetime(given) || SqlTypeUtil.isInterval(given);
                        default -> SqlTypes.isScalar(given);
                    };
        }
    }

    private final List<Family> operands;
    private final SqlOperandCountRange counts;
    private final Family result;
    private final Function<List<Expr>, Expr> body;

    /**
     * @param signature the operands' letters, a colon and the result's letter. Operands after a question mark are
     *     optional, and one before a plus sign may be repeated.
     */
    Builtin(String name, String signature, Function<List<Expr>, Expr> body) {
        super(name, SqlKind.OTHER_FUNCTION, null, null, OperandTypes.VARIADIC, SqlFunctionCategory.SYSTEM);
        String takes = signature.substring(0, signature.indexOf(':'));
        operands = takes.chars()
                .filter(Character::isLetter)
                .mapToObj(letter -> Family.of((char) letter))
                .toList();
        counts = SqlOperandCountRanges.between(
                takes.contains("?") ? takes.indexOf('?') : operands.size(), takes.endsWith("+") ? -1 : operands.size());
        result = Family.of(signature.charAt(signature.length() - 1));
        this.body = body;
    }

    private Family operand(int place) {
        return operands.get(Math.min(place, operands.size() - 1));
    }

    /** Text that stands where a number or a time belongs is read as one. */
    Expr apply(List<Expr> given, RelDataType type) {
        List<Expr> read = new ArrayList<>();
        for (Expr each : given) {
            Family family = operand(read.size());
            boolean isText = each.type().equals(ColumnType.TEXT) && family != Family.TEXT;
            read.add(
                    isText
                            ? Casts.widen(each, family == Family.COMMON ? SqlTypes.toColumn(type) : family.type())
                            : each);
        }
        return body.apply(read);
    }

    @Override
    public boolean isDeterministic() {
        return !getName().startsWith("RAND");
    }

    @Override
    public SqlOperandCountRange getOperandCountRange() {
        return counts;
    }

    @Override
    protected void checkOperandCount(SqlValidator validator, @Nullable SqlOperandTypeChecker checker, SqlCall call) {
        if (!counts.isValidCount(call.operandCount())) {
            throw new SqlCallBinding(validator, null, call).newValidationSignatureError();
        }
    }

    @Override
    public String getAllowedSignatures(String name) {
        return IntStream.range(0, operands.size())
                .mapToObj(place -> {
                    String family = operand(place) == Family.COMMON
                            ? "value"
                            : operand(place).name().toLowerCase(Locale.ROOT);
                    return place < counts.getMin() ? family : "[" + family + "]";
                })
                .collect(Collectors.joining(", ", name + "(", counts.getMax() < 0 ? ", ...)" : ")"));
    }

    @Override
    public boolean checkOperandTypes(SqlCallBinding call, boolean throwOnFailure) {
        boolean valid = IntStream.range(0, call.getOperandCount())
                .allMatch(place -> operand(place).accepts(call.getOperandType(place)));
        if (!valid && throwOnFailure) {
            throw call.newValidationSignatureError();
        }
        return valid;
    }

    @Override
    public SqlOperandTypeInference getOperandTypeInference() {
        return (call, _, types) -> Arrays.setAll(
                types,
                place -> operand(place) == Family.COMMON
                        ? common(call)
                        : SqlTypes.toSql(operand(place).type(), true));
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding call) {
        if (result == Family.COMMON) {
            return common(call);
        } else if (result != Family.SAME) {
            return SqlTypes.toSql(result.type(), true);
        }
        int place = Math.max(0, operands.indexOf(Family.TIME));
        RelDataType type = call.getOperandType(place);
        boolean kept = operand(place) == Family.TEXT
                ? SqlTypeUtil.isBinary(type)
                : SqlTypeUtil.isNumeric(type) || SqlTypeUtil.isDatetime(type);
        return SqlTypes.toSql(kept ? SqlTypes.toColumn(type) : operand(place).type(), true);
    }

    /** Text gives way to any other type. */
    private static RelDataType common(SqlOperatorBinding call) {
        List<RelDataType> others = call.collectOperandTypes().stream()
                .filter(type -> SqlTypes.isScalar(type) && !SqlTypeUtil.isCharacter(type) && !SqlTypeUtil.isNull(type))
                .toList();
        if (others.isEmpty()) {
            return SqlTypes.toSql(ColumnType.TEXT, true);
        }
        return SqlTypeUtil.isInterval(others.getFirst())
                ? SqlTypes.FACTORY.createTypeWithNullability(others.getFirst(), true)
                : SqlTypes.toSql(
                        others.stream()
                                .map(SqlTypes::toColumn)
                                .reduce(Casts::common)
                                .orElseThrow(),
                        true);
    }
}
