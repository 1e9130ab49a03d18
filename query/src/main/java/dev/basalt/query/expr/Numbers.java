package dev.basalt.query.expr;

import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;

/** The mathematical functions. Those of exact numbers stay exact; roots, powers and the like work in doubles. */
public final class Numbers {
    /** Beyond the reach of any double or decimal. */
    private static final int MAX_PLACES = 400;

    private Numbers() {}

    private static Expr number(String function, Expr operand) {
        if (Constant.isNull(operand) && !Types.isNumber(operand.type())) {
            return Casts.cast(operand, ColumnType.INT);
        } else if (!Types.isNumber(operand.type())) {
            throw Types.mismatch(function, operand);
        }
        return operand;
    }

    public static Expr abs(Expr operand) {
        Expr value = number("abs", operand);
        if (value.type().isFloating()) {
            return DoubleMath.abs(value);
        }
        return value.type().isStoredAsLong()
                ? LongMath.abs(value)
                : RowFunction.of(
                        value.type(), call -> call.giveValue(call.decimal(0).abs()), value);
    }

    public static Expr sign(Expr operand) {
        Expr value = number("sign", operand);
        if (value.type().isFloating()) {
            return real("sign", value, x -> x == 0 ? 0 : Math.signum(x));
        }
        return value.type().isStoredAsLong()
                ? RowFunction.of(ColumnType.INT, call -> call.give(Long.signum(call.number(0))), value)
                : RowFunction.of(
                        ColumnType.INT, call -> call.give(call.decimal(0).signum()), value);
    }

    /** To a whole number. Rounding to the nearest takes a double's halves to the even side, as PostgreSQL does. */
    public static Expr round(Expr operand, RoundingMode mode) {
        Expr value = number("round", operand);
        if (!value.type().isFloating()) {
            return round(value, Constant.of(0), mode);
        }
        return DoubleMath.round(value, mode);
    }

    /** To so many places, or with a negative number to tens, hundreds and so on. */
    public static Expr round(Expr operand, Expr places, RoundingMode mode) {
        Expr value = number("round", operand);
        Expr count = Casts.cast(places, ColumnType.INT);
        ColumnType type = value.type();
        if (Types.isExact(type)
                && !type.equals(ColumnType.DECIMAL)
                && count instanceof Constant(ColumnType _, Integer scale)
                && scale >= 0) {
            ColumnType rounded = Types.decimal(
                    Types.precision(type)
                            - type.scale()
                            + Math.min(scale, Decimals.MAX_SCALE)
                            + (scale < type.scale() ? 1 : 0),
                    scale);
            if (Types.isInteger(type) || scale == type.scale()) {
                return value;
            } else if (!rounded.equals(ColumnType.DECIMAL)) {
                return Casts.toExact(value, rounded, mode);
            }
        }
        if (type.isFloating()) {
            RowFunction.Body body = call -> call.giveReal(rounded(call, type, mode));
            return RowFunction.of(ColumnType.DOUBLE, body, value, count);
        }
        return RowFunction.of(
                Types.isInteger(type) ? type : ColumnType.DECIMAL,
                call -> call.giveValue(
                        Types.isInteger(type) && call.number(1) >= 0
                                ? call.value(0)
                                : DecimalMath.bounded(rounded(call.decimal(0), call, mode))),
                value,
                count);
    }

    private static BigDecimal rounded(BigDecimal value, Call call, RoundingMode mode) {
        return value.setScale(Math.clamp(call.number(1), -MAX_PLACES, MAX_PLACES), mode);
    }

    /** A float or double counts as the decimal that it prints as, so 2.675 rounds to 2.68. */
    private static double rounded(Call call, ColumnType type, RoundingMode mode) {
        double x = call.real(0);
        long places = call.number(1);
        if (!Double.isFinite(x)) {
            return x;
        } else if (type.kind() == Kind.DOUBLE
                && mode == RoundingMode.HALF_UP
                && places >= 0
                && places <= Decimals.LONG_DIGITS) {
            double unit = (double) Decimals.powerOfTen((int) places);
            double nearest = Math.rint(x * unit);
            // So far from a half, the error of the product cannot matter.
            if (Math.abs(nearest) < 0x1p40 && Math.abs(x * unit - nearest) < 0.499) {
                return nearest / unit;
            }
        }
        double result =
                rounded(new BigDecimal(call.value(0).toString()), call, mode).doubleValue();
        if (Double.isInfinite(result)) {
            throw DataException.outOfRange(ColumnType.DOUBLE);
        }
        return Math.copySign(result, x);
    }

    /** A function of a double, which must not make NaN of a number, or an infinity of a finite one. */
    public static Expr real(String name, Expr operand, DoubleUnaryOperator function) {
        Expr value = Casts.cast(number(name, operand), ColumnType.DOUBLE);
        return Unary.of(ColumnType.DOUBLE, value, (in, nulls, out, size) -> {
            for (int row = 0; row < size; row++) {
                double x = Values.fromSortable(in[row]);
                double result = function.applyAsDouble(x);
                out[row] = Values.sortable(
                        Double.isFinite(result) || Nulls.has(nulls, row) ? result : checked(name, result, x, x));
            }
        });
    }

    public static Expr real(String name, Expr left, Expr right, DoubleBinaryOperator function) {
        return RowFunction.of(
                ColumnType.DOUBLE,
                call -> call.giveReal(
                        checked(name, function.applyAsDouble(call.real(0), call.real(1)), call.real(0), call.real(1))),
                Casts.cast(number(name, left), ColumnType.DOUBLE),
                Casts.cast(number(name, right), ColumnType.DOUBLE));
    }

    private static double checked(String name, double result, double x, double y) {
        if ((Double.isNaN(result) && !Double.isNaN(x) && !Double.isNaN(y))
                || (Double.isInfinite(result) && Double.isFinite(x) && Double.isFinite(y))) {
            throw DataException.invalidArgument(name + " has no finite value for " + Spelling.format(x));
        }
        return result;
    }

    /** From zero up to, but not including, one. */
    public static Expr random() {
        return RowFunction.of(
                ColumnType.DOUBLE,
                call -> call.giveReal(ThreadLocalRandom.current().nextDouble()));
    }
}
