package dev.basalt.core.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.UUID;

/**
 * Converts between Java values and the long or byte string that lies beneath each type. Both sort as the values do:
 * longs signed, byte strings unsigned. A value that the column cannot hold exactly is refused.
 *
 * <p>Booleans are 0 and 1; dates count days, and timestamps their unit, from 1970; short decimals are unscaled; floats
 * and doubles are {@link #sortable}; text and JSON are UTF-8; other decimals are as {@link Decimals} says.
 */
public final class Values {
    private static final int NANOS_DIGITS = 9;
    private static final double LEAST_PRINTED_WITH_EXPONENT = 1e7;

    private Values() {}

    /** A double's bits, turned so that they sort as signed longs: -0.0 just below 0.0, and one NaN above all. */
    public static long sortable(double value) {
        return turn(Double.doubleToLongBits(value));
    }

    public static double fromSortable(long stored) {
        return Double.longBitsToDouble(turn(stored));
    }

    /** A {@link #sortable} value with -0.0 made 0.0, so that values that compare equal are the same. */
    public static long withOneZero(long stored) {
        return stored == -1 ? 0 : stored;
    }

    /** From a double's bits to its stored form, or back. */
    public static long turn(long bits) {
        return bits ^ ((bits >> 63) >>> 1);
    }

    public static long toLong(Column column, Object value) {
        ColumnType type = column.type();
        try {
            return switch (type.kind()) {
                case BOOLEAN -> as(Boolean.class, column, value) ? 1 : 0;
                case INT -> Math.toIntExact(whole(column, value));
                case LONG -> whole(column, value);
                case FLOAT, DOUBLE -> sortable(floating(column, value));
                case DECIMAL -> decimal(column, value).unscaledValue().longValueExact();
                case DATE -> as(LocalDate.class, column, value).toEpochDay();
                case TIMESTAMP, INSTANT -> ticks(instant(column, value), type.scale());
                case TEXT, BYTES, JSON -> throw new IllegalArgumentException(column + " is stored as bytes");
            };
        } catch (ArithmeticException | NumberFormatException inexact) {
            throw cannotHold(column, value);
        }
    }

    public static byte[] toBytes(Column column, Object value) {
        try {
            return switch (column.type().kind()) {
                case BYTES -> as(byte[].class, column, value);
                case TEXT -> utf8(column, value);
                case JSON -> JsonText.checked(column, utf8(column, value));
                case DECIMAL -> Decimals.encode(decimal(column, value));
                default -> throw new IllegalArgumentException(column + " is stored as a long");
            };
        } catch (ArithmeticException | NumberFormatException inexact) {
            throw cannotHold(column, value);
        }
    }

    public static Object fromLong(ColumnType type, long stored) {
        return switch (type.kind()) {
            case BOOLEAN -> Boolean.valueOf(stored != 0);
            case INT -> Integer.valueOf((int) stored);
            case LONG -> Long.valueOf(stored);
            case FLOAT -> Float.valueOf((float) fromSortable(stored));
            case DOUBLE -> Double.valueOf(fromSortable(stored));
            case DECIMAL -> BigDecimal.valueOf(stored, type.scale());
            case DATE -> date(stored);
            case TIMESTAMP -> LocalDateTime.ofInstant(fromTicks(stored, type.scale()), ZoneOffset.UTC);
            case INSTANT -> fromTicks(stored, type.scale());
            case TEXT, BYTES, JSON -> throw new IllegalArgumentException(type + " is stored as bytes");
        };
    }

    private static LocalDate date(long epochDay) {
        try {
            return LocalDate.ofEpochDay(epochDay);
        } catch (DateTimeException e) {
            throw new SchemaException("a stored value is not a date", e);
        }
    }

    public static Object fromBytes(ColumnType type, byte[] bytes, int offset, int length) {
        return switch (type.kind()) {
            case BYTES -> Arrays.copyOfRange(bytes, offset, offset + length);
            case TEXT, JSON -> new String(bytes, offset, length, UTF_8);
            case DECIMAL -> Decimals.decode(bytes, offset, length);
            default -> throw new IllegalArgumentException(type + " is stored as a long");
        };
    }

    /**
     * Any Java number, exactly. A float or double counts as the decimal that it prints as, except that a whole one in
     * the range of a long keeps the digits that printing would round away.
     */
    public static BigDecimal number(Column column, Object value) {
        return switch (value) {
            case BigDecimal decimal -> decimal;
            case BigInteger integer -> new BigDecimal(integer);
            case Double _, Float _ ->
                isLargeWhole(((Number) value).doubleValue())
                        ? new BigDecimal(((Number) value).doubleValue())
                        : new BigDecimal(value.toString());
            case Long _, Integer _, Short _, Byte _ -> BigDecimal.valueOf(((Number) value).longValue());
            default -> throw wrongClass(column, value);
        };
    }

    private static boolean isLargeWhole(double value) {
        return Math.abs(value) >= LEAST_PRINTED_WITH_EXPONENT && Math.abs(value) <= 0x1p63 && value == Math.rint(value);
    }

    /** A value for a timestamp column; one with no zone counts as UTC. */
    public static Instant instant(Column column, Object value) {
        if (column.type().kind() == ColumnType.Kind.TIMESTAMP) {
            return as(LocalDateTime.class, column, value).toInstant(ZoneOffset.UTC);
        }
        return switch (value) {
            case OffsetDateTime time -> time.toInstant();
            case ZonedDateTime time -> time.toInstant();
            default -> as(Instant.class, column, value);
        };
    }

    /** Text as UTF-8. An enum counts as its name, and a UUID as its usual spelling. */
    public static byte[] utf8(Column column, Object value) {
        String text = switch (value) {
            case Enum<?> constant -> constant.name();
            case UUID id -> id.toString();
            default -> as(String.class, column, value);
        };
        // Encoding turns half a surrogate pair into '?', which would change the value without a word.
        if (!isBasicPlane(text) && !UTF_8.newEncoder().canEncode(text)) {
            throw new SchemaException("column " + column.name() + " cannot hold text with an unpaired surrogate");
        }
        return text.getBytes(UTF_8);
    }

    private static boolean isBasicPlane(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private static long whole(Column column, Object value) {
        return value instanceof Long || value instanceof Integer
                ? ((Number) value).longValue()
                : number(column, value).longValueExact();
    }

    private static double floating(Column column, Object value) {
        double wide = as(Number.class, column, value).doubleValue();
        boolean exact = value instanceof Double
                || value instanceof Float
                || new BigDecimal(wide).compareTo(number(column, value)) == 0;
        if (!exact || (column.type().kind() == ColumnType.Kind.FLOAT && Double.compare((float) wide, wide) != 0)) {
            throw cannotHold(column, value);
        }
        return wide;
    }

    private static BigDecimal decimal(Column column, Object value) {
        ColumnType type = column.type();
        BigDecimal number = number(column, value);
        int digits = type.precision() == 0 ? Limits.DECIMAL_DIGITS : type.precision();
        // Checked before any rescaling, which takes minutes for a number like 1e999999999.
        if (Math.abs((long) number.scale()) > Decimals.MAX_SCALE) {
            throw cannotHold(column, value);
        }
        BigDecimal scaled = type.precision() == 0 ? number : number.setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (scaled.precision() > digits) {
            throw cannotHold(column, value);
        }
        return scaled;
    }

    private static long ticks(Instant instant, int scale) {
        int nanosPerTick = scale == NANOS_DIGITS ? 1 : 1000;
        if (instant.getNano() % nanosPerTick != 0) {
            throw new ArithmeticException();
        }
        long perSecond = 1_000_000_000 / nanosPerTick;
        // Counting back from the next second keeps the product in range for the earliest ticks.
        int carry = instant.getEpochSecond() < 0 ? 1 : 0;
        return Math.addExact(
                Math.multiplyExact(instant.getEpochSecond() + carry, perSecond),
                instant.getNano() / nanosPerTick - carry * perSecond);
    }

    private static Instant fromTicks(long ticks, int scale) {
        return scale == NANOS_DIGITS
                ? Instant.ofEpochSecond(0, ticks)
                : Instant.ofEpochSecond(Math.floorDiv(ticks, 1_000_000), Math.floorMod(ticks, 1_000_000) * 1000L);
    }

    private static <T> T as(Class<T> expected, Column column, Object value) {
        if (!expected.isInstance(value)) {
            throw wrongClass(column, value);
        }
        return expected.cast(value);
    }

    private static SchemaException wrongClass(Column column, Object value) {
        return new SchemaException("column " + column.name() + " is " + column.type() + ", and needs a "
                + column.type().kind().javaType().getSimpleName() + ", not a "
                + value.getClass().getSimpleName());
    }

    private static SchemaException cannotHold(Column column, Object value) {
        return new SchemaException(
                "column " + column.name() + " is " + column.type() + ", which cannot hold " + value + " exactly");
    }
}
