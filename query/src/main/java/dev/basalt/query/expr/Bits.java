package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import java.util.function.LongBinaryOperator;

/** Operations on the bits of integers, in two's complement. None can overflow. */
public final class Bits {
    private Bits() {}

    /** The operation must keep an int an int, as and, or and exclusive or do. */
    public static Expr combine(Expr left, Expr right, LongBinaryOperator operation) {
        return apply(Casts.common(integer(left).type(), integer(right).type()), left, right, operation);
    }

    /** Bits that pass the top of the type are lost, and the distance is taken modulo its width. */
    public static Expr shiftLeft(Expr value, Expr distance) {
        ColumnType type = integer(value).type();
        return apply(
                type, value, distance, type.equals(ColumnType.INT) ? (a, b) -> (int) a << (int) b : (a, b) -> a << b);
    }

    public static Expr count(Expr value) {
        long mask = integer(value).type().equals(ColumnType.INT) ? Integer.toUnsignedLong(-1) : -1;
        return apply(ColumnType.INT, value, Constant.of(mask), (a, b) -> Long.bitCount(a & b));
    }

    private static Expr apply(ColumnType type, Expr left, Expr right, LongBinaryOperator operation) {
        return Binary.of(type, integer(left), integer(right), (a, b, _, out, size) -> {
            for (int row = 0; row < size; row++) {
                out[row] = operation.applyAsLong(a[row], b[row]);
            }
        });
    }

    private static Expr integer(Expr operand) {
        if (Types.isInteger(operand.type())) {
            return operand;
        } else if (Constant.isNull(operand)) {
            return new Constant(ColumnType.INT, null);
        }
        throw Types.mismatch("an operation on bits", operand);
    }
}
