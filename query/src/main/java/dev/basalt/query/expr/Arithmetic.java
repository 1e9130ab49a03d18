package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;

/** The operators on numbers. Nothing wraps, and an integer divided by an integer is rounded toward zero. */
public enum Arithmetic {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    REMAINDER("%");

    private final String symbol;

    Arithmetic(String symbol) {
        this.symbol = symbol;
    }

    public Expr of(Expr left, Expr right) {
        if (!Types.isNumber(left.type()) || !Types.isNumber(right.type())) {
            throw Types.mismatch(symbol, left, right);
        }
        ColumnType type = Casts.common(left.type(), right.type());
        if (type.isFloating()) {
            return DoubleMath.apply(this, Casts.cast(left, type), Casts.cast(right, type));
        }
        return Types.isInteger(type) ? onLongs(type, left, right) : DecimalMath.apply(this, left, right);
    }

    Expr onLongs(ColumnType type, Expr left, Expr right) {
        return switch (this) {
            case ADD -> LongMath.add(type, left, right);
            case SUBTRACT -> LongMath.subtract(type, left, right);
            case MULTIPLY -> LongMath.multiply(type, left, right);
            case DIVIDE -> LongMath.divide(type, left, right);
            case REMAINDER -> LongMath.remainder(type, left, right);
        };
    }

    public static Expr negate(Expr operand) {
        return operand instanceof Constant ? Constant.fold(negative(operand)) : negative(operand);
    }

    private static Expr negative(Expr operand) {
        ColumnType type = operand.type();
        if (type.isFloating()) {
            return MULTIPLY.of(operand, Casts.cast(Constant.of(-1), type));
        } else if (Types.isExact(type) && type.isStoredAsLong()) {
            return LongMath.subtract(type, Constant.of(0), operand);
        }
        return SUBTRACT.of(Constant.of(0), operand);
    }
}
