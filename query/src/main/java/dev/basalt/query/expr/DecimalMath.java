package dev.basalt.query.expr;

import com.google.common.base.Suppliers;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.Limits;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Exact arithmetic on decimals, which runs on longs for as long as the values of a batch fit them. */
final class DecimalMath {
    private DecimalMath() {}

    /** An exact number of fixed scale, as an expression of longs that fails for a value that does not fit one. */
    private record Unscaled(Expr longs, int precision, int scale) {
        int wholeDigits() {
            return precision - scale;
        }

        @Nullable
        Expr at(int wider) {
            if (wider - scale > Decimals.LONG_DIGITS) {
                return null;
            } else if (wider == scale) {
                return longs;
            }
            Expr scaled = Unary.of(
                    ColumnType.LONG, longs, LongMath.scale(ColumnType.LONG, Decimals.powerOfTen(wider - scale)));
            return longs instanceof Constant ? Constant.fold(scaled) : scaled;
        }
    }

    /** A decimal that may be too long for a long. A batch takes the slow form only if the fast one fails. */
    private record Wide(Unscaled fast, Expr slow) implements Expr {
        @Override
        public ColumnType type() {
            return slow.type();
        }

        @Override
        public Evaluator evaluator() {
            Evaluator first = encode(type(), fast.longs, fast.scale).evaluator();
            Supplier<Evaluator> second = Suppliers.memoize(slow::evaluator);
            return batch -> {
                try {
                    return first.evaluate(batch);
                } catch (DataException _) {
                    return second.get().evaluate(batch);
                }
            };
        }
    }

    private static Expr encode(ColumnType type, Expr longs, int scale) {
        return RowFunction.of(type, call -> call.giveDecimal(call.number(0), scale), longs);
    }

    /** The decimal that is an expression's stored longs with a point put in. Its type is one stored as bytes. */
    static Expr wide(ColumnType type, Expr longs, int precision, int scale) {
        return new Wide(new Unscaled(longs, precision, scale), encode(type, longs, scale));
    }

    private static @Nullable Unscaled unscaled(Expr expr) {
        ColumnType type = expr.type();
        if (expr instanceof Wide wide) {
            return wide.fast;
        } else if (expr instanceof Constant(ColumnType _, Number value)) {
            BigDecimal number = Values.number(Types.column(type), value);
            if (number.precision() <= Decimals.LONG_DIGITS && number.scale() >= 0) {
                Expr longs = Constant.of(number.unscaledValue().longValueExact());
                return new Unscaled(longs, Math.max(number.precision(), number.scale()), number.scale());
            }
        }
        if (type.isStoredAsLong()) {
            return new Unscaled(expr, Types.precision(type), type.scale());
        } else if (type.equals(ColumnType.DECIMAL)) {
            return null;
        }
        RowFunction.Body read = call -> {
            long value = Decimals.unscaled(call.array(0), call.start(0), call.length(0), type.scale());
            if (value == Decimals.TOO_LONG) {
                throw DataException.outOfRange(ColumnType.LONG);
            }
            call.give(value);
        };
        return new Unscaled(RowFunction.of(ColumnType.LONG, read, expr), type.precision(), type.scale());
    }

    static Expr apply(Arithmetic operator, Expr left, Expr right) {
        Unscaled a = unscaled(left);
        Unscaled b = unscaled(right);
        if (a == null || b == null) {
            return slow(ColumnType.DECIMAL, operator, left, right);
        } else if (operator == Arithmetic.DIVIDE) {
            return divide(left, right);
        }
        boolean multiplies = operator == Arithmetic.MULTIPLY;
        int scale = multiplies ? a.scale + b.scale : Math.max(a.scale, b.scale);
        int precision = multiplies ? a.precision + b.precision : Math.max(a.wholeDigits(), b.wholeDigits()) + scale + 1;
        ColumnType type = Types.decimal(precision, scale);
        Expr x = multiplies ? a.longs : a.at(scale);
        Expr y = multiplies ? b.longs : b.at(scale);
        if (x == null || y == null || scale > Decimals.MAX_SCALE) {
            return slow(type, operator, left, right);
        }
        return type.isStoredAsLong()
                ? operator.onLongs(type, x, y)
                : new Wide(
                        new Unscaled(operator.onLongs(ColumnType.LONG, x, y), precision, scale),
                        slow(type, operator, left, right));
    }

    private static Expr divide(Expr left, Expr right) {
        if (!left.type().isStoredAsLong() || !right.type().isStoredAsLong()) {
            return slow(ColumnType.DECIMAL, Arithmetic.DIVIDE, left, right);
        }
        int scale = left.type().scale();
        long unit = Decimals.powerOfTen(right.type().scale());
        long limit = Long.MAX_VALUE / unit;
        RowFunction.Body body = call -> {
            if (call.number(1) > 0 && call.number(0) >= -limit && call.number(0) <= limit) {
                call.giveQuotient(call.number(0) * unit, scale, call.number(1));
            } else {
                call.giveValue(exact(Arithmetic.DIVIDE, call.decimal(0), call.decimal(1)));
            }
        };
        return RowFunction.of(ColumnType.DECIMAL, body, left, right);
    }

    private static Expr slow(ColumnType type, Arithmetic operator, Expr left, Expr right) {
        return RowFunction.of(
                type, call -> call.giveValue(exact(operator, call.decimal(0), call.decimal(1))), left, right);
    }

    private static BigDecimal exact(Arithmetic operator, BigDecimal a, BigDecimal b) {
        return switch (operator) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> Decimals.divide(a, nonZero(b));
            case REMAINDER ->
                a.remainder(nonZero(b)).setScale(Math.max(a.scale(), b.scale()), RoundingMode.UNNECESSARY);
        };
    }

    private static BigDecimal nonZero(BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw DataException.divisionByZero();
        }
        return divisor;
    }

    /** A computed decimal may have more digits than a stored one, but is no larger and no finer. */
    static BigDecimal bounded(BigDecimal value) {
        long wholeDigits = (long) value.precision() - value.scale();
        if (value.signum() == 0 || wholeDigits < -Decimals.MAX_SCALE) {
            return BigDecimal.valueOf(0, Math.clamp(value.scale(), 0, Decimals.MAX_SCALE));
        } else if (wholeDigits > Decimals.MAX_SCALE + Limits.DECIMAL_DIGITS) {
            throw DataException.outOfRange(ColumnType.DECIMAL);
        }
        return value.setScale(Math.clamp(value.scale(), 0, Decimals.MAX_SCALE), RoundingMode.HALF_UP);
    }
}
