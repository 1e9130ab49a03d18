package dev.basalt.query.expr;

import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;
import java.math.RoundingMode;
import java.util.function.ObjIntConsumer;

/** Arithmetic on floats and doubles. As in PostgreSQL, finite operands never give an infinity. */
final class DoubleMath {
    private DoubleMath() {}

    /** Both operands are of the result's type. */
    static Expr apply(Arithmetic operator, Expr left, Expr right) {
        ColumnType type = left.type();
        boolean divides = operator == Arithmetic.DIVIDE || operator == Arithmetic.REMAINDER;
        return new Binary(type, left, right, () -> {
            Doubles first = new Doubles();
            Doubles second = new Doubles();
            return (a, b, nulls, out, size) -> {
                apply(operator, first.read(a, out, size), second.read(b, out, size), size);
                if (type.kind() == Kind.FLOAT) {
                    roundToFloat(first.values(), size);
                }
                if (!first.write(out, size)) {
                    settle(type, divides, a, b, nulls, out, size);
                }
            };
        });
    }

    private static void apply(Arithmetic operator, double[] a, double[] b, int size) {
        switch (operator) {
            case ADD -> {
                for (int row = 0; row < size; row++) {
                    a[row] += b[row];
                }
            }
            case SUBTRACT -> {
                for (int row = 0; row < size; row++) {
                    a[row] -= b[row];
                }
            }
            case MULTIPLY -> {
                for (int row = 0; row < size; row++) {
                    a[row] *= b[row];
                }
            }
            case DIVIDE -> {
                for (int row = 0; row < size; row++) {
                    a[row] /= b[row];
                }
            }
            case REMAINDER -> {
                for (int row = 0; row < size; row++) {
                    a[row] %= b[row];
                }
            }
        }
    }

    private static void roundToFloat(double[] values, int size) {
        for (int row = 0; row < size; row++) {
            values[row] = (float) values[row];
        }
    }

    static Expr toFloat(Expr operand) {
        return inPlace(ColumnType.FLOAT, operand, DoubleMath::roundToFloat);
    }

    /** To a whole number. The nearest is the even one of two. */
    static Expr round(Expr operand, RoundingMode mode) {
        return inPlace(operand.type(), operand, (values, size) -> {
            for (int row = 0; row < size; row++) {
                double x = values[row];
                values[row] = switch (mode) {
                    case FLOOR -> Math.floor(x);
                    case CEILING -> Math.ceil(x);
                    case DOWN -> Math.copySign(Math.floor(Math.abs(x)), x);
                    default -> Math.rint(x);
                };
            }
        });
    }

    private static Expr inPlace(ColumnType type, Expr operand, ObjIntConsumer<double[]> change) {
        return new Unary(type, operand, () -> {
            Doubles doubles = new Doubles();
            return (in, nulls, out, size) -> {
                change.accept(doubles.read(in, out, size), size);
                if (!doubles.write(out, size)) {
                    settle(type, false, in, in, nulls, out, size);
                }
            };
        });
    }

    /** Raises the errors of a batch that has infinities or NaNs, and gives its NaNs their one stored form. */
    private static void settle(
            ColumnType type, boolean divides, long[] a, long[] b, long[] nulls, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            double result = Values.fromSortable(out[row]);
            if (!Double.isFinite(result) && !Nulls.has(nulls, row)) {
                double left = Values.fromSortable(a[row]);
                double right = Values.fromSortable(b[row]);
                if (divides && right == 0 && !Double.isNaN(left)) {
                    throw DataException.divisionByZero();
                } else if (Double.isFinite(left) && Double.isFinite(right)) {
                    throw DataException.outOfRange(type);
                }
                out[row] = Values.sortable(result);
            }
        }
    }

    static Expr abs(Expr operand) {
        return Unary.of(operand.type(), operand, (in, _, out, size) -> {
            for (int row = 0; row < size; row++) {
                out[row] = in[row] ^ (in[row] >> 63);
            }
        });
    }
}
