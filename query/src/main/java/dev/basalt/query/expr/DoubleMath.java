package dev.basalt.query.expr;

import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;

/** Arithmetic on floats and doubles. As in PostgreSQL, finite operands never give an infinity. */
final class DoubleMath {
    private static final long EXPONENT = 0x7FF0_0000_0000_0000L;
    private static final long EXPONENT_ONE = 0x0010_0000_0000_0000L;

    private DoubleMath() {}

    /** {@link Values#sortable} without its test for NaN, which would keep a loop from being vectorised. */
    static long raw(double value) {
        long bits = Double.doubleToRawLongBits(value);
        return bits ^ ((bits >> 63) >>> 1);
    }

    /** Both operands are of the result's type. */
    static Expr apply(Arithmetic operator, Expr left, Expr right) {
        ColumnType type = left.type();
        boolean divides = operator == Arithmetic.DIVIDE || operator == Arithmetic.REMAINDER;
        return new Binary(type, left, right, (a, b, nulls, out, size) -> {
            switch (operator) {
                case ADD -> add(a, b, out, size);
                case SUBTRACT -> subtract(a, b, out, size);
                case MULTIPLY -> multiply(a, b, out, size);
                case DIVIDE -> divide(a, b, out, size);
                case REMAINDER -> remainder(a, b, out, size);
            }
            if (type.kind() == Kind.FLOAT) {
                roundToFloat(out, out, size);
            }
            if (!allFinite(out, size)) {
                settle(type, divides, a, b, nulls, out, size);
            }
        });
    }

    private static void add(long[] a, long[] b, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = raw(Values.fromSortable(a[row]) + Values.fromSortable(b[row]));
        }
    }

    private static void subtract(long[] a, long[] b, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = raw(Values.fromSortable(a[row]) - Values.fromSortable(b[row]));
        }
    }

    private static void multiply(long[] a, long[] b, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = raw(Values.fromSortable(a[row]) * Values.fromSortable(b[row]));
        }
    }

    private static void divide(long[] a, long[] b, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = raw(Values.fromSortable(a[row]) / Values.fromSortable(b[row]));
        }
    }

    private static void remainder(long[] a, long[] b, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = raw(Values.fromSortable(a[row]) % Values.fromSortable(b[row]));
        }
    }

    private static void roundToFloat(long[] in, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = raw((float) Values.fromSortable(in[row]));
        }
    }

    static Expr toFloat(Expr operand) {
        return Unary.of(ColumnType.FLOAT, operand, (in, nulls, out, size) -> {
            roundToFloat(in, out, size);
            if (!allFinite(out, size)) {
                settle(ColumnType.FLOAT, false, in, in, nulls, out, size);
            }
        });
    }

    static boolean allFinite(long[] values, int size) {
        long carries = 0;
        for (int row = 0; row < size; row++) {
            carries |= ((values[row] ^ (values[row] >> 63)) & EXPONENT) + EXPONENT_ONE;
        }
        return carries >= 0;
    }

    /** Raises the errors of a batch that has infinities or NaNs, and gives its NaNs their one stored form. */
    private static void settle(ColumnType type, boolean divides, long[] a, long[] b, long[] nulls, long[] out, int size) {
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
