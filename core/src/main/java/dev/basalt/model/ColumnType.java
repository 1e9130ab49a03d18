package dev.basalt.model;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Locale;

/**
 * What a column holds.
 *
 * @param precision a decimal's digits, or 0 when each value keeps its own scale; 0 for other kinds
 * @param scale the digits after the point: a decimal's, or a timestamp's (6 or 9); 0 for other kinds
 */
public record ColumnType(Kind kind, int precision, int scale) {
    public static final ColumnType BOOLEAN = plain(Kind.BOOLEAN);
    public static final ColumnType INT = plain(Kind.INT);
    public static final ColumnType LONG = plain(Kind.LONG);
    public static final ColumnType FLOAT = plain(Kind.FLOAT);
    public static final ColumnType DOUBLE = plain(Kind.DOUBLE);
    /** Up to 38 digits, each value with its own scale. {@link #decimal} of at most 18 digits scans faster. */
    public static final ColumnType DECIMAL = plain(Kind.DECIMAL);

    public static final ColumnType TEXT = plain(Kind.TEXT);
    public static final ColumnType BYTES = plain(Kind.BYTES);
    public static final ColumnType JSON = plain(Kind.JSON);
    public static final ColumnType DATE = plain(Kind.DATE);
    /** A date and time with no zone, to the microsecond. */
    public static final ColumnType TIMESTAMP = new ColumnType(Kind.TIMESTAMP, 0, 6);
    /** A date and time with no zone, to the nanosecond, in the years 1678 to 2261. */
    public static final ColumnType TIMESTAMP_NANOS = new ColumnType(Kind.TIMESTAMP, 0, 9);
    /** A timestamp with a zone, held in UTC, to the microsecond. */
    public static final ColumnType INSTANT = new ColumnType(Kind.INSTANT, 0, 6);
    /** A timestamp with a zone, held in UTC, to the nanosecond, in the years 1678 to 2261. */
    public static final ColumnType INSTANT_NANOS = new ColumnType(Kind.INSTANT, 0, 9);

    private static final int LONG_DIGITS = 18;

    /** The families of types, each with the Java class that its values are read as. */
    public enum Kind {
        BOOLEAN(Boolean.class),
        INT(Integer.class),
        LONG(Long.class),
        FLOAT(Float.class),
        DOUBLE(Double.class),
        DECIMAL(BigDecimal.class),
        TEXT(String.class),
        BYTES(byte[].class),
        JSON(String.class),
        DATE(LocalDate.class),
        TIMESTAMP(LocalDateTime.class),
        INSTANT(Instant.class);

        private final Class<?> javaType;

        Kind(Class<?> javaType) {
            this.javaType = javaType;
        }

        public Class<?> javaType() {
            return javaType;
        }
    }

    public ColumnType {
        boolean valid = switch (kind) {
            case DECIMAL -> scale >= 0 && scale <= precision && precision <= Limits.DECIMAL_DIGITS;
            case TIMESTAMP, INSTANT -> precision == 0 && (scale == 6 || scale == 9);
            default -> precision == 0 && scale == 0;
        };
        if (!valid) {
            throw new SchemaException(
                    "there is no " + kind + " type of precision " + precision + " and scale " + scale);
        }
    }

    /** A decimal of {@code precision} digits, at most 38, of which {@code scale} follow the point. */
    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Kind.DECIMAL, precision, scale);
    }

    private static ColumnType plain(Kind kind) {
        return new ColumnType(kind, 0, 0);
    }

    /** Beneath every type lies a long or a byte string, and either sorts as the values do. */
    public boolean isStoredAsLong() {
        return switch (kind) {
            case TEXT, BYTES, JSON -> false;
            case DECIMAL -> precision > 0 && precision <= LONG_DIGITS;
            default -> true;
        };
    }

    public boolean isFloating() {
        return kind == Kind.FLOAT || kind == Kind.DOUBLE;
    }

    /** Whether {@code wider} holds every value of this type exactly. */
    public boolean widensTo(ColumnType wider) {
        return equals(wider)
                || switch (wider.kind) {
                    case LONG -> kind == Kind.INT;
                    case DOUBLE -> kind == Kind.INT || kind == Kind.FLOAT;
                    case DECIMAL ->
                        wholeDigits() >= 0
                                && (wider.precision == 0
                                        || (wider.scale >= scale && wider.wholeDigits() >= wholeDigits()));
                    case TEXT -> kind == Kind.JSON;
                    default -> false;
                };
    }

    /** Whether what was stored under this type can be read as {@code wider} with no conversion. */
    public boolean isStoredLike(ColumnType wider) {
        return isStoredAsLong() == wider.isStoredAsLong() && isFloating() == wider.isFloating() && scale == wider.scale;
    }

    /** Whether keys of this type are also keys of {@code wider}. A decimal of no fixed scale is trimmed in a key. */
    public boolean keepsKeysAs(ColumnType wider) {
        return widensTo(wider) && isStoredLike(wider) && (equals(wider) || !wider.equals(DECIMAL));
    }

    private int wholeDigits() {
        return switch (kind) {
            case INT -> 10;
            case LONG -> 19;
            case DECIMAL -> precision == 0 ? -1 : precision - scale;
            default -> -1;
        };
    }

    @Override
    public String toString() {
        String name = kind.name().toLowerCase(Locale.ROOT);
        if (precision > 0) {
            return name + "(" + precision + "," + scale + ")";
        }
        return scale == 9 ? name + "_nanos" : name;
    }
}
