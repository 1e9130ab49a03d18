package dev.basalt.query.expr;

import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.NumberText;
import dev.basalt.core.row.Values;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;

/** Conversions between types. */
public final class Casts {
    private static final int EXACT_DOUBLE_BITS = 53;
    private static final MathContext COLUMN_DIGITS = new MathContext(Limits.DECIMAL_DIGITS, RoundingMode.HALF_UP);

    private Casts() {}

    /** The type in which values of two types meet, as in a comparison, a CASE or a UNION. */
    public static ColumnType common(ColumnType a, ColumnType b) {
        if (a.equals(b)) {
            return a;
        } else if (Types.isNumber(a) && Types.isNumber(b)) {
            return commonNumber(a, b);
        } else if (Types.isString(a) && Types.isString(b)) {
            return Types.isText(a) && Types.isText(b) ? ColumnType.TEXT : ColumnType.BYTES;
        } else if (Types.isTime(a) && Types.isTime(b)) {
            boolean zoned = a.kind() == Kind.INSTANT || b.kind() == Kind.INSTANT;
            return new ColumnType(zoned ? Kind.INSTANT : Kind.TIMESTAMP, 0, Math.max(a.scale(), b.scale()));
        }
        throw new SchemaException("the types " + a + " and " + b + " do not match");
    }

    private static ColumnType commonNumber(ColumnType a, ColumnType b) {
        if (a.isFloating() || b.isFloating()) {
            return ColumnType.DOUBLE;
        } else if (Types.isInteger(a) && Types.isInteger(b)) {
            return ColumnType.LONG;
        } else if (a.equals(ColumnType.DECIMAL) || b.equals(ColumnType.DECIMAL)) {
            return ColumnType.DECIMAL;
        }
        int scale = Math.max(a.scale(), b.scale());
        return Types.decimal(Math.max(Types.precision(a) - a.scale(), Types.precision(b) - b.scale()) + scale, scale);
    }

    /** A null constant has no say in the type. */
    static List<Expr> toCommon(List<Expr> exprs) {
        ColumnType type = exprs.stream()
                .filter(each -> !Constant.isNull(each))
                .map(Expr::type)
                .reduce(Casts::common)
                .orElse(exprs.getFirst().type());
        return exprs.stream().map(each -> cast(each, type)).toList();
    }

    /** As CAST: it rounds what is too fine, and refuses what is too large. */
    public static Expr cast(Expr operand, ColumnType type) {
        if (operand.type().equals(type)) {
            return operand;
        } else if (Constant.isNull(operand)) {
            return new Constant(type, null);
        }
        Expr result = convert(operand, type);
        return operand instanceof Constant ? Constant.fold(result) : result;
    }

    /** As {@link #cast}, with null for a value that it refuses. */
    public static Expr attempt(Expr operand, ColumnType type) {
        return operand.type().equals(type) || Constant.isNull(operand)
                ? cast(operand, type)
                : new Attempt(operand, cast(new Expr.Ref(0, operand.type()), type));
    }

    /** For storing in a column. Numbers are rounded to fit, but no part of a time is dropped. */
    public static Expr assign(Expr operand, ColumnType type) {
        ColumnType from = operand.type();
        if (Constant.isNull(operand)) {
            return cast(operand, type);
        } else if (type.equals(ColumnType.DECIMAL) && from.equals(type)) {
            return RowFunction.of(type, call -> call.giveValue(call.decimal(0).round(COLUMN_DIGITS)), operand);
        } else if (Types.isTime(type) && Types.isText(from)) {
            return TimeText.cast(operand, type, true);
        } else if (Types.isTime(type) && !from.equals(type) && Types.isTime(from)) {
            return RowFunction.of(type, call -> call.giveValue(Times.exactly(call.value(0), type)), operand);
        } else if (!Types.isText(from) && !Types.isText(type)) {
            common(from, type);
        }
        return cast(operand, type);
    }

    /** Brings a value into the family of a type, and changes it only as far as making a double of it does. */
    public static Expr widen(Expr operand, ColumnType type) {
        ColumnType from = operand.type();
        if (Constant.isNull(operand)) {
            return cast(operand, type);
        } else if (Types.isText(from) && !Types.isString(type)) {
            return read(operand, type);
        } else if (Types.isString(from) && Types.isString(type)) {
            return operand;
        } else if (Types.isNumber(from) && Types.isNumber(type)) {
            boolean wider = type.isFloating() ? !from.isFloating() : Types.isInteger(from) && !from.equals(type);
            return wider
                    ? cast(operand, common(from, type.kind() == Kind.DECIMAL ? Types.decimal(1, 0) : type))
                    : operand;
        }
        return cast(operand, Types.isTime(from) && Types.isTime(type) ? common(from, type) : type);
    }

    private static Expr read(Expr text, ColumnType family) {
        if (Types.isTime(family)) {
            if (text instanceof Constant(ColumnType _, String spelled)) {
                LocalDateTime time = TimeText.parse(spelled, family);
                boolean isDate =
                        family.kind() == Kind.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT);
                return isDate ? Constant.of(time.toLocalDate()) : widen(Constant.of(time), family);
            }
            return assign(text, family);
        }
        return cast(
                text,
                family.kind() == Kind.DECIMAL
                        ? ColumnType.DECIMAL
                        : family.kind() == Kind.INT ? ColumnType.LONG : family);
    }

    private static Expr convert(Expr operand, ColumnType to) {
        ColumnType from = operand.type();
        if (Types.isText(from) && (to.kind() == Kind.TEXT || to.kind() == Kind.BYTES)) {
            return Unary.retype(to, operand);
        } else if (to.kind() == Kind.TEXT) {
            return RowFunction.of(to, call -> call.giveValue(Spelling.format(call.value(0))), operand);
        } else if (Types.isText(from)) {
            return parse(operand, to);
        } else if (to.kind() == Kind.JSON) {
            return parse(cast(operand, ColumnType.TEXT), to);
        } else if (Types.isTime(from) && Types.isTime(to)) {
            return Times.convert(operand, to);
        } else if (from.kind() == Kind.BOOLEAN && Types.isNumber(to)) {
            return cast(Unary.retype(ColumnType.INT, operand), to);
        } else if (Types.isNumber(from) && to.kind() == Kind.BOOLEAN) {
            return Comparison.NOT_EQUAL.of(operand, Constant.of(0));
        } else if (Types.isNumber(from) && Types.isNumber(to)) {
            return to.isFloating() ? toFloating(operand, to) : toExact(operand, to, RoundingMode.HALF_UP);
        }
        throw new SchemaException("cannot cast " + from + " to " + to);
    }

    private static Expr parse(Expr text, ColumnType to) {
        return switch (to.kind()) {
            case INT, LONG, FLOAT, DOUBLE ->
                new RowFunction(to, List.of(text), true, () -> {
                    NumberText number = new NumberText();
                    return call -> call.give(parseNumber(call, number, to));
                });
            case DECIMAL -> DecimalText.cast(text, to);
            case DATE, TIMESTAMP, INSTANT -> TimeText.cast(text, to, false);
            case BOOLEAN -> RowFunction.of(to, call -> call.give(Spelling.parseBoolean(call.text(0))), text);
            case TEXT, BYTES, JSON -> RowFunction.of(to, call -> call.giveValue(call.text(0)), text);
        };
    }

    private static long parseNumber(Call call, NumberText number, ColumnType to) {
        boolean read = to.isFloating()
                ? number.readDouble(call.array(0), call.start(0), call.length(0))
                : number.readLong(call.array(0), call.start(0), call.length(0));
        if (!read) {
            throw Spelling.refusal(call.text(0), to);
        } else if (to.kind() != Kind.FLOAT || !Double.isFinite(Values.fromSortable(number.stored()))) {
            return Types.checked(to, number.stored());
        }
        // By way of the double, it would be rounded twice.
        float value = Float.parseFloat(call.text(0));
        if (Float.isInfinite(value)) {
            throw DataException.outOfRange(to);
        }
        return Values.sortable(value);
    }

    private static Expr toFloating(Expr operand, ColumnType to) {
        ColumnType from = operand.type();
        if (to.kind() == Kind.FLOAT) {
            return DoubleMath.toFloat(cast(operand, ColumnType.DOUBLE));
        } else if (from.isFloating()) {
            return Unary.retype(to, operand);
        } else if (!from.isStoredAsLong()) {
            return RowFunction.of(to, call -> call.giveReal(call.decimal(0).doubleValue()), operand);
        }
        int scale = from.scale();
        double unit = (double) Decimals.powerOfTen(scale);
        return new Unary(to, operand, () -> {
            Doubles doubles = new Doubles();
            return (in, _, out, size) -> {
                double[] values = doubles.values();
                if (scale == 0 || LongMath.magnitudes(in, size) >>> EXACT_DOUBLE_BITS == 0) {
                    divide(in, unit, values, size);
                } else {
                    Arrays.setAll(
                            values, row -> BigDecimal.valueOf(in[row], scale).doubleValue());
                }
                doubles.write(out, size);
            };
        });
    }

    private static void divide(long[] in, double unit, double[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = in[row] / unit;
        }
    }

    /** The rounding applies to exact operands. A floating one goes to the nearest integer, or the even one of two. */
    static Expr toExact(Expr operand, ColumnType to, RoundingMode rounding) {
        ColumnType from = operand.type();
        if (from.isFloating() && Types.isInteger(to)) {
            return toInteger(operand, to);
        } else if (Types.isExact(from) && from.isStoredAsLong()) {
            if (to.isStoredAsLong()) {
                return Unary.of(to, operand, rescale(to.scale() - from.scale(), to, rounding));
            } else if (to.precision() == 0 || (to.scale() == from.scale() && from.widensTo(to))) {
                return DecimalMath.wide(to, operand, Types.precision(from), from.scale());
            }
        }
        Column column = Types.column(to);
        RowFunction.Body body = call -> {
            if (from.isFloating() && !Double.isFinite(call.real(0))) {
                throw DataException.outOfRange(to);
            }
            call.giveValue(fitted(Values.number(column, call.value(0)), to, rounding));
        };
        return RowFunction.of(to, body, operand);
    }

    static BigDecimal fitted(BigDecimal number, ColumnType exact, RoundingMode rounding) {
        if (exact.equals(ColumnType.DECIMAL)) {
            return number;
        }
        BigDecimal rounded = number.setScale(exact.scale(), rounding);
        if (rounded.precision() > Types.precision(exact)) {
            throw DataException.outOfRange(exact);
        }
        return rounded;
    }

    private static Unary.Kernel rescale(int places, ColumnType to, RoundingMode rounding) {
        if (places >= 0) {
            return LongMath.scale(to, Decimals.powerOfTen(places));
        }
        Divisor divisor = new Divisor(Decimals.powerOfTen(-places));
        Unary.Kernel divide = switch (rounding) {
            case FLOOR -> divisor::floor;
            case CEILING -> divisor::ceiling;
            case DOWN -> divisor::truncate;
            default -> divisor::round;
        };
        return divide.then(LongMath.scale(to, 1));
    }

    private static Expr toInteger(Expr floating, ColumnType to) {
        double limit = -(double) Types.min(to);
        return Unary.of(to, floating, (in, nulls, out, size) -> {
            for (int row = 0; row < size; row++) {
                double whole = Math.rint(Values.fromSortable(in[row]));
                if (!(whole >= -limit && whole < limit) && !Nulls.has(nulls, row)) {
                    throw DataException.outOfRange(to);
                }
                out[row] = (long) whole;
            }
        });
    }
}
