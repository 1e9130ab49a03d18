package dev.basalt.query.expr;

import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.model.ColumnType;
import java.util.Arrays;

/** For operands whose stored longs cannot be compared directly: a number with the sign of left minus right. */
final class Order {
    private Order() {}

    /** Text, bytes, or exact numbers of which one is stored as bytes. */
    static Expr ofBytes(Expr left, Expr right) {
        if (Types.isString(left.type())) {
            return RowFunction.of(ColumnType.INT, call -> call.give(compare(call, 0)), left, right);
        }
        int ignored = -Decimals.valueLength(0);
        return RowFunction.of(ColumnType.INT, call -> call.give(compare(call, ignored)), encoded(left), encoded(right));
    }

    private static Expr encoded(Expr number) {
        return number.type().isStoredAsLong() ? Casts.cast(number, ColumnType.DECIMAL) : number;
    }

    private static int compare(Call call, int ignored) {
        return Arrays.compareUnsigned(
                call.array(0),
                call.start(0),
                call.end(0) - ignored,
                call.array(1),
                call.start(1),
                call.end(1) - ignored);
    }

    /** Longs that count different units. */
    static Expr ofScaled(Expr left, Expr right) {
        if (left.type().scale() > right.type().scale()) {
            return Arithmetic.negate(ofScaled(right, left));
        }
        long ratio = Types.isTime(left.type())
                ? Times.ticksPerDay(right.type()) / Times.ticksPerDay(left.type())
                : Decimals.powerOfTen(right.type().scale() - left.type().scale());
        return Binary.of(ColumnType.INT, left, right, (a, b, _, out, size) -> {
            for (int row = 0; row < size; row++) {
                long high = Math.multiplyHigh(a[row], ratio);
                long low = a[row] * ratio;
                out[row] = high == low >> 63 ? Long.compare(low, b[row]) : (high >> 63) | 1;
            }
        });
    }

    /** Rounding the long to a double would make some unequal values equal. */
    static Expr ofLongAndDouble(Expr left, Expr right) {
        if (left.type().isFloating()) {
            return Arithmetic.negate(ofLongAndDouble(right, left));
        }
        return Binary.of(ColumnType.INT, left, right, (a, b, _, out, size) -> {
            for (int row = 0; row < size; row++) {
                double rounded = (double) a[row];
                double other = Values.fromSortable(b[row]);
                if (rounded != other) {
                    out[row] = rounded > other ? 1 : -1;
                } else {
                    out[row] = other == 0x1p63 ? -1 : Long.compare(a[row], (long) other);
                }
            }
        });
    }
}
