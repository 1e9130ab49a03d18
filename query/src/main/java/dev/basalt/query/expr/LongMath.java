package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.util.function.LongBinaryOperator;

/**
 * Checked arithmetic on the longs beneath any type. Each loop also gathers the size of its operands, and only a batch
 * that might have left the result's range is looked at again, row by row.
 */
final class LongMath {
    private LongMath() {}

    /** Values under two to this power, either side of zero, are in a type's range. */
    private static int safeBits(ColumnType type) {
        return Long.SIZE - 1 - Long.numberOfLeadingZeros(Types.max(type));
    }

    private static int bits(long magnitudes) {
        return Long.SIZE - Long.numberOfLeadingZeros(magnitudes);
    }

    static Expr add(ColumnType type, Expr left, Expr right) {
        int bits = safeBits(type);
        return Binary.of(type, left, right, (a, b, nulls, out, size) -> {
            if (add(a, b, out, size, 1L << (bits - 1)) >>> bits != 0) {
                recheck(type, Math::addExact, a, b, nulls, out, size);
            }
        });
    }

    private static long add(long[] a, long[] b, long[] out, int size, long bias) {
        long seen = 0;
        for (int row = 0; row < size; row++) {
            seen |= (a[row] + bias) | (b[row] + bias);
            out[row] = a[row] + b[row];
        }
        return seen;
    }

    static Expr subtract(ColumnType type, Expr left, Expr right) {
        int bits = safeBits(type);
        return Binary.of(type, left, right, (a, b, nulls, out, size) -> {
            if (subtract(a, b, out, size, 1L << (bits - 1)) >>> bits != 0) {
                recheck(type, Math::subtractExact, a, b, nulls, out, size);
            }
        });
    }

    private static long subtract(long[] a, long[] b, long[] out, int size, long bias) {
        long seen = 0;
        for (int row = 0; row < size; row++) {
            seen |= (a[row] + bias) | (b[row] + bias);
            out[row] = a[row] - b[row];
        }
        return seen;
    }

    static Expr multiply(ColumnType type, Expr left, Expr right) {
        int bits = safeBits(type);
        return Binary.of(type, left, right, (a, b, nulls, out, size) -> {
            if (bits(magnitudes(a, size)) + bits(magnitudes(b, size)) > bits) {
                recheck(type, Math::multiplyExact, a, b, nulls, out, size);
            } else {
                multiply(a, b, out, size);
            }
        });
    }

    private static void multiply(long[] a, long[] b, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = a[row] * b[row];
        }
    }

    static long magnitudes(long[] values, int size) {
        long seen = 0;
        for (int row = 0; row < size; row++) {
            seen |= values[row] ^ (values[row] >> 63);
        }
        return seen;
    }

    private static void recheck(
            ColumnType type, LongBinaryOperator exact, long[] a, long[] b, long[] nulls, long[] out, int size) {
        try {
            for (int row = 0; row < size; row++) {
                if (!Nulls.has(nulls, row)) {
                    out[row] = Types.checked(type, exact.applyAsLong(a[row], b[row]));
                }
            }
        } catch (ArithmeticException _) {
            throw DataException.outOfRange(type);
        }
    }

    /** Multiplies by a positive constant, in place if need be. A factor of one only checks the range. */
    static Unary.Kernel scale(ColumnType type, long factor) {
        long min = Types.min(type) / factor;
        long max = Types.max(type) / factor;
        return (in, nulls, out, size) -> {
            if (magnitudes(in, size) >= max) {
                for (int row = 0; row < size; row++) {
                    if ((in[row] < min || in[row] > max) && !Nulls.has(nulls, row)) {
                        throw DataException.outOfRange(type);
                    }
                }
            }
            scale(in, factor, out, size);
        };
    }

    private static void scale(long[] in, long factor, long[] out, int size) {
        for (int row = 0; row < size; row++) {
            out[row] = in[row] * factor;
        }
    }

    static Expr divide(ColumnType type, Expr left, Expr right) {
        if (right instanceof Constant(ColumnType of, Object value) && value != null && Types.toLong(of, value) > 0) {
            return Unary.of(type, left, new Divisor(Types.toLong(of, value))::truncate);
        }
        long min = Types.min(type);
        return Binary.of(type, left, right, (a, b, nulls, out, size) -> {
            for (int row = 0; row < size; row++) {
                if (b[row] != 0 && (b[row] != -1 || a[row] != min)) {
                    out[row] = a[row] / b[row];
                } else if (!Nulls.has(nulls, row)) {
                    throw b[row] == 0 ? DataException.divisionByZero() : DataException.outOfRange(type);
                }
            }
        });
    }

    static Expr remainder(ColumnType type, Expr left, Expr right) {
        if (right instanceof Constant(ColumnType of, Object value) && value != null && Types.toLong(of, value) > 0) {
            return Unary.of(type, left, new Divisor(Types.toLong(of, value))::remainder);
        }
        return Binary.of(type, left, right, (a, b, nulls, out, size) -> {
            for (int row = 0; row < size; row++) {
                if (b[row] != 0) {
                    out[row] = a[row] % b[row];
                } else if (!Nulls.has(nulls, row)) {
                    throw DataException.divisionByZero();
                }
            }
        });
    }

    static Expr abs(Expr operand) {
        ColumnType type = operand.type();
        Unary.Kernel abs = (in, nulls, out, size) -> {
            long signs = 0;
            for (int row = 0; row < size; row++) {
                long magnitude = (in[row] ^ (in[row] >> 63)) - (in[row] >> 63);
                signs |= magnitude;
                out[row] = magnitude;
            }
            for (int row = 0; signs < 0 && row < size; row++) {
                if (out[row] < 0 && !Nulls.has(nulls, row)) {
                    throw DataException.outOfRange(type);
                }
            }
        };
        return Unary.of(type, operand, abs.then(scale(type, 1)));
    }
}
