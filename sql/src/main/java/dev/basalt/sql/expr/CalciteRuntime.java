package dev.basalt.sql.expr;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.Limits;
import dev.basalt.query.expr.Call;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.RowFunction;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TimeZone;
import java.util.function.Function;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.linq4j.function.Function1;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexExecutorImpl;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlLibraryOperators;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Runs the rarer functions through Calcite's generated code, a row at a time. Only listed functions run, and every
 * value reaches them as data, so nothing that a user writes becomes code.
 */
final class CalciteRuntime {
    /** The functions that are not in the standard table. */
    static final List<SqlOperator> LIBRARY = List.of(
            SqlLibraryOperators.ACOSD,
            SqlLibraryOperators.ACOSH,
            SqlLibraryOperators.ASIND,
            SqlLibraryOperators.ASINH,
            SqlLibraryOperators.ATAND,
            SqlLibraryOperators.ATANH,
            SqlLibraryOperators.COSD,
            SqlLibraryOperators.COTH,
            SqlLibraryOperators.CSC,
            SqlLibraryOperators.CSCH,
            SqlLibraryOperators.DIFFERENCE,
            SqlLibraryOperators.MD5,
            SqlLibraryOperators.SEC,
            SqlLibraryOperators.SECH,
            SqlLibraryOperators.SHA1,
            SqlLibraryOperators.SHA256,
            SqlLibraryOperators.SHA512,
            SqlLibraryOperators.SIND,
            SqlLibraryOperators.SOUNDEX,
            SqlLibraryOperators.STRING_TO_ARRAY,
            SqlLibraryOperators.TAND,
            SqlLibraryOperators.TO_CHAR_PG,
            SqlLibraryOperators.TO_DATE_PG,
            SqlLibraryOperators.TO_TIMESTAMP_PG);

    private static final Set<String> STANDARD = Set.of("ARRAY", "MAP", "ITEM", "CARDINALITY");
    /** Results grow by a small factor at most, so this keeps them within the limit on values. */
    private static final int MAX_INPUT_CHARACTERS = 16 << 20;

    private final Function<RexNode, Expr> translator;
    private final List<Expr> inputs = new ArrayList<>();

    private CalciteRuntime(Function<RexNode, Expr> translator) {
        this.translator = translator;
    }

    static Expr call(RexCall call, Function<RexNode, Expr> translator) {
        return new CalciteRuntime(translator).compile(call);
    }

    private Expr compile(RexCall call) {
        RexNode rewritten = rewrite(call);
        String name = call.getOperator().getName();
        ColumnType type = SqlTypes.toColumn(rewritten.getType());
        RelDataTypeFactory.Builder row = SqlTypes.FACTORY.builder();
        inputs.forEach(input -> row.add("c" + row.getFieldCount(), SqlTypes.toSql(input.type(), true)));
        Function1<DataContext, @Nullable Object @Nullable []> code;
        try {
            code = RexExecutorImpl.getExecutable(SqlTypes.REX_BUILDER, List.of(rewritten), row.build())
                    .getFunction();
        } catch (RuntimeException _) {
            throw SqlTypes.unsupported(name + " with these types");
        }
        return new RowFunction(type, inputs, false, () -> {
            @Nullable Object[] values = new Object[inputs.size()];
            DataContext context = DataContexts.of(Map.of(
                    "inputRecord",
                    values,
                    DataContext.Variable.TIME_ZONE.camelName,
                    TimeZone.getTimeZone(ZoneOffset.UTC),
                    DataContext.Variable.LOCALE.camelName,
                    Locale.US));
            return each -> {
                read(each, values, name);
                each.giveValue(fromCalcite(run(code, context, name), type));
            };
        });
    }

    private RexNode rewrite(RexCall call) {
        SqlOperator operator = call.getOperator();
        if (!LIBRARY.contains(operator) && !STANDARD.contains(operator.getName())) {
            throw SqlTypes.unsupported(operator.getName());
        }
        List<RexNode> operands = new ArrayList<>();
        for (RexNode operand : call.getOperands()) {
            if (operand instanceof RexLiteral literal
                    && (literal.isNull() || literal.getTypeName() == SqlTypeName.SYMBOL)) {
                operands.add(operand);
            } else if (operand instanceof RexCall inner && !SqlTypes.isScalar(operand.getType())) {
                operands.add(rewrite(inner));
            } else {
                inputs.add(translator.apply(operand));
                ColumnType type = inputs.getLast().type();
                operands.add(new RexInputRef(inputs.size() - 1, SqlTypes.toSql(type, true)));
            }
        }
        RelDataType type =
                SqlTypeUtil.isCharacter(call.getType()) ? SqlTypes.toSql(ColumnType.TEXT, true) : call.getType();
        return call.clone(SqlTypes.FACTORY.createTypeWithNullability(type, true), operands);
    }

    private void read(Call call, @Nullable Object[] values, String name) {
        long characters = 0;
        for (int place = 0; place < values.length; place++) {
            values[place] = toCalcite(call.get(place), name);
            if (values[place] instanceof String text) {
                characters += text.length();
                Limits.check(characters, MAX_INPUT_CHARACTERS, "characters of input to " + name);
            }
        }
    }

    private static @Nullable Object run(
            Function1<DataContext, @Nullable Object @Nullable []> code, DataContext context, String name) {
        try {
            return requireNonNull(code.apply(context))[0];
        } catch (RuntimeException | StackOverflowError e) {
            throw DataException.invalidArgument(
                    name + " failed: " + Objects.requireNonNullElse(e.getMessage(), "its input is not valid"));
        }
    }

    private static @Nullable Object toCalcite(@Nullable Object value, String name) {
        return switch (value) {
            case byte[] bytes -> new ByteString(bytes);
            case LocalDate date ->
                (Integer) (int) (millis(date.atStartOfDay().toInstant(ZoneOffset.UTC), name)
                        / Duration.ofDays(1).toMillis());
            case LocalDateTime time -> millis(time.toInstant(ZoneOffset.UTC), name);
            case Instant time -> millis(time, name);
            case null, default -> value;
        };
    }

    private static long millis(Instant time, String name) {
        if (time.getNano() % 1_000_000 != 0 || Math.abs(time.getEpochSecond()) > Integer.MAX_VALUE * 1000L) {
            throw DataException.invalidArgument(
                    name + " works in milliseconds, which cannot hold " + time + "; use date_trunc first");
        }
        return time.toEpochMilli();
    }

    private static @Nullable Object fromCalcite(@Nullable Object value, ColumnType type) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case BYTES -> ((ByteString) value).getBytes();
            case DATE -> LocalDate.ofEpochDay(((Number) value).longValue());
            case TIMESTAMP ->
                LocalDateTime.ofInstant(Instant.ofEpochMilli(((Number) value).longValue()), ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochMilli(((Number) value).longValue());
            case TEXT -> value.toString();
            default -> value;
        };
    }
}
