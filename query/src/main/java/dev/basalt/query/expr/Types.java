package dev.basalt.query.expr;

import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.stream.Collectors;

/** What expressions need to know of column types. */
final class Types {
    private static final int INT_DIGITS = 10;
    private static final int LONG_DIGITS = 19;
    private static final long LAST_DAY = LocalDate.MAX.toEpochDay();
    private static final long FIRST_DAY = LocalDate.MIN.toEpochDay();

    private Types() {}

    static boolean isInteger(ColumnType type) {
        return type.kind() == Kind.INT || type.kind() == Kind.LONG;
    }

    static boolean isExact(ColumnType type) {
        return isInteger(type) || type.kind() == Kind.DECIMAL;
    }

    static boolean isNumber(ColumnType type) {
        return isExact(type) || type.isFloating();
    }

    static boolean isText(ColumnType type) {
        return type.kind() == Kind.TEXT || type.kind() == Kind.JSON;
    }

    static boolean isString(ColumnType type) {
        return isText(type) || type.kind() == Kind.BYTES;
    }

    static boolean isTime(ColumnType type) {
        return type.kind() == Kind.DATE || type.kind() == Kind.TIMESTAMP || type.kind() == Kind.INSTANT;
    }

    /** A decimal of fixed scale, or of free scale if it needs more digits than a column has. */
    static ColumnType decimal(int precision, int scale) {
        return precision > Limits.DECIMAL_DIGITS
                ? ColumnType.DECIMAL
                : ColumnType.decimal(Math.max(precision, 1), scale);
    }

    /** For an exact type of fixed scale. */
    static int precision(ColumnType type) {
        return switch (type.kind()) {
            case INT -> INT_DIGITS;
            case LONG -> LONG_DIGITS;
            default -> type.precision();
        };
    }

    /** The greatest long that lies beneath a type. */
    static long max(ColumnType type) {
        return switch (type.kind()) {
            case INT -> Integer.MAX_VALUE;
            case DECIMAL -> Decimals.powerOfTen(type.precision()) - 1;
            case DATE -> LAST_DAY;
            default -> Long.MAX_VALUE;
        };
    }

    static long min(ColumnType type) {
        return switch (type.kind()) {
            case DECIMAL -> -max(type);
            case DATE -> FIRST_DAY;
            default -> ~max(type);
        };
    }

    static long checked(ColumnType type, long stored) {
        if (stored < min(type) || stored > max(type)) {
            throw DataException.outOfRange(type);
        }
        return stored;
    }

    static long toLong(ColumnType type, Object value) {
        try {
            return Values.toLong(column(type), value);
        } catch (SchemaException _) {
            throw DataException.outOfRange(type);
        }
    }

    static byte[] toBytes(ColumnType type, Object value) {
        if (value instanceof BigDecimal number) {
            return Decimals.encode(number);
        }
        try {
            return Values.toBytes(column(type), value);
        } catch (SchemaException _) {
            throw DataException.malformed(value.toString(), type);
        }
    }

    /** A column of a type, for the code in {@code core} that converts and binds values. */
    static Column column(ColumnType type) {
        return new Column(1, "value", type, false);
    }

    static SchemaException mismatch(String operation, Expr... operands) {
        return new SchemaException("cannot apply " + operation + " to "
                + Arrays.stream(operands).map(each -> each.type().toString()).collect(Collectors.joining(" and ")));
    }
}
