package dev.basalt.formats.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ByteStrings;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A scalar type of a file, and the exact way from its values to those of a column type.
 *
 * <p>A file's value comes as a long or as bytes; a float or double comes {@linkplain Values#sortable sortable}. What is
 * returned is what a vector holds: the stored long, or the index of a string that was added to {@code out}.
 */
public final class SourceType {
    public static final SourceType BOOLEAN = same(ColumnType.BOOLEAN);
    public static final SourceType INT = same(ColumnType.INT);
    public static final SourceType LONG = same(ColumnType.LONG);
    public static final SourceType FLOAT = same(ColumnType.FLOAT);
    public static final SourceType DOUBLE = same(ColumnType.DOUBLE);
    public static final SourceType DATE = same(ColumnType.DATE);
    public static final SourceType BYTES =
            ofBytes(ColumnType.BYTES, (bytes, at, length, out) -> out.add(bytes, at, length));
    public static final SourceType TEXT = ofBytes(ColumnType.TEXT, (bytes, at, length, out) -> {
        checkText(bytes, at, length);
        return out.add(bytes, at, length);
    });

    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long SECONDS_PER_DAY = 86_400;

    private final ColumnType type;
    private final @Nullable FromLong fromLong;
    private final @Nullable FromBytes fromBytes;

    /** Converts a value that comes as a long. */
    public interface FromLong {
        long store(long value, ByteStrings out);
    }

    /** Converts a value that comes as bytes. */
    public interface FromBytes {
        long store(byte[] bytes, int at, int length, ByteStrings out);
    }

    private SourceType(ColumnType type, @Nullable FromLong fromLong, @Nullable FromBytes fromBytes) {
        this.type = type;
        this.fromLong = fromLong;
        this.fromBytes = fromBytes;
    }

    /** For longs that are already in the stored form. */
    public static SourceType same(ColumnType type) {
        return new SourceType(type, null, null);
    }

    public static SourceType ofLong(ColumnType type, FromLong conversion) {
        return new SourceType(type, conversion, null);
    }

    public static SourceType ofBytes(ColumnType type, FromBytes conversion) {
        return new SourceType(type, null, conversion);
    }

    /** An unsigned integer in the low bits of a long. */
    public static SourceType unsigned(int bits) {
        if (bits < Long.SIZE) {
            return ofLong(
                    bits < Integer.SIZE ? ColumnType.INT : ColumnType.LONG, (value, _) -> value & ((1L << bits) - 1));
        }
        return ofLong(
                ColumnType.decimal(20, 0),
                (value, out) -> value >= 0
                        ? Decimals.encode(value, 0, out)
                        : add(Decimals.encode(new BigDecimal(Long.toUnsignedString(value))), out));
    }

    /** An unscaled decimal, as a long or as big-endian two's complement. */
    public static SourceType decimal(int precision, int scale) {
        boolean fits = precision > 0 && precision <= Limits.DECIMAL_DIGITS && scale >= 0 && scale <= precision;
        ColumnType type = fits ? ColumnType.decimal(precision, scale) : ColumnType.DECIMAL;
        String name = "decimal(" + precision + "," + scale + ")";
        long bound = fits ? Decimals.powerOfTen(Math.min(precision, Decimals.LONG_DIGITS)) : 0;
        boolean isShort = type.isStoredAsLong();
        FromLong fromLong = (value, out) -> {
            if (value <= -bound || value >= bound) {
                return store(BigDecimal.valueOf(value, scale), type, name, out);
            }
            return isShort ? value : Decimals.encode(value, scale, out);
        };
        return new SourceType(type, fromLong, (bytes, at, length, out) -> {
            BigInteger value = length == 0 ? BigInteger.ZERO : new BigInteger(bytes, at, length);
            return value.bitLength() < Long.SIZE
                    ? fromLong.store(value.longValue(), out)
                    : store(new BigDecimal(value, scale), type, name, out);
        });
    }

    /** Adds a decimal that keeps its own scale. */
    public static long store(BigDecimal value, String sourceName, ByteStrings out) {
        return store(value, ColumnType.DECIMAL, sourceName, out);
    }

    private static long store(BigDecimal value, ColumnType type, String sourceName, ByteStrings out) {
        int digits = type.precision() == 0 ? Limits.DECIMAL_DIGITS : type.precision();
        if (value.precision() > digits || Math.abs((long) value.scale()) > Decimals.MAX_SCALE) {
            throw cannotHold(
                    sourceName,
                    value,
                    "the column has room for " + digits + " digits and a scale of up to " + Decimals.MAX_SCALE);
        }
        return add(Decimals.encode(value), out);
    }

    /** Text that spells a decimal: what {@link FileTypes#spelledDecimal} writes. */
    public static SourceType spelledDecimal() {
        return ofBytes(
                ColumnType.DECIMAL,
                (bytes, at, length, out) ->
                        store(new BigDecimal(new String(bytes, at, length, UTF_8)), "decimal", out));
    }

    public static SourceType json() {
        Column column = new Column(1, "json", ColumnType.JSON, true);
        return ofBytes(ColumnType.JSON, (bytes, at, length, out) -> {
            checkText(bytes, at, length);
            try {
                return add(Values.toBytes(column, new String(bytes, at, length, UTF_8)), out);
            } catch (SchemaException e) {
                throw new SchemaException("a value that is marked as JSON is not one JSON value", e);
            }
        });
    }

    /** Sixteen bytes, most significant first. */
    public static SourceType uuid() {
        return ofBytes(ColumnType.TEXT, (bytes, at, length, out) -> {
            ByteBuffer halves = ByteBuffer.wrap(bytes, at, length);
            return add(new UUID(halves.getLong(), halves.getLong()).toString(), out);
        });
    }

    /** Ticks of {@code 10^-digits} seconds since 1970. */
    public static SourceType timestamp(int digits, boolean zoned) {
        ColumnType type =
                new ColumnType(zoned ? ColumnType.Kind.INSTANT : ColumnType.Kind.TIMESTAMP, 0, Math.max(digits, 6));
        if (digits == type.scale()) {
            return same(type);
        }
        long factor = Decimals.powerOfTen(type.scale() - digits);
        long bound = Long.MAX_VALUE / factor;
        return ofLong(type, (value, _) -> {
            if (value > bound || value < -bound) {
                throw cannotHold(
                        "timestamp", value + (digits == 0 ? " s" : " ms"), "it is over 292,000 years from 1970");
            }
            return value * factor;
        });
    }

    /** Ticks of {@code 10^-digits} seconds since midnight, which become ISO 8601 text. */
    public static SourceType time(int digits) {
        long perSecond = Decimals.powerOfTen(digits);
        return ofLong(ColumnType.TEXT, (value, out) -> {
            if (value == SECONDS_PER_DAY * perSecond) {
                return add("24:00:00", out);
            }
            if (value < 0 || value > SECONDS_PER_DAY * perSecond) {
                throw cannotHold("time", value, "it lies outside the day");
            }
            return add(
                    DateTimeFormatter.ISO_LOCAL_TIME.format(
                            LocalTime.ofNanoOfDay(value * (NANOS_PER_SECOND / perSecond))),
                    out);
        });
    }

    /** Ticks of {@code 10^-digits} seconds, which become ISO 8601 text. */
    public static SourceType duration(int digits) {
        return ofLong(ColumnType.TEXT, (value, out) -> add("PT" + seconds(value, digits), out));
    }

    /** Months, days and milliseconds as unsigned little-endian ints, as both Parquet and Avro have them. */
    public static SourceType interval() {
        return ofBytes(ColumnType.TEXT, (bytes, at, length, out) -> {
            ByteBuffer parts = ByteBuffer.wrap(bytes, at, length).order(ByteOrder.LITTLE_ENDIAN);
            long months = Integer.toUnsignedLong(parts.getInt());
            long days = Integer.toUnsignedLong(parts.getInt());
            return add(interval(months, days, Integer.toUnsignedLong(parts.getInt()), 3), out);
        });
    }

    /** ISO 8601, with no part carried into another, since months and days have no fixed length. */
    public static String interval(long months, long days, long ticks, int digits) {
        return "P" + months + "M" + days + "DT" + seconds(ticks, digits);
    }

    private static String seconds(long ticks, int digits) {
        return BigDecimal.valueOf(ticks, digits).stripTrailingZeros().toPlainString() + "S";
    }

    public static SchemaException cannotHold(String sourceName, Object value, String reason) {
        return new SchemaException("the " + sourceName + " value " + value + " cannot be held exactly: " + reason);
    }

    public static long add(String text, ByteStrings out) {
        return add(text.getBytes(UTF_8), out);
    }

    private static long add(byte[] bytes, ByteStrings out) {
        return out.add(bytes, 0, bytes.length);
    }

    public static void checkText(byte[] bytes, int at, int length) {
        if (!Utf8.isWellFormed(bytes, at, length)) {
            throw new SchemaException("a value that is marked as text is not UTF-8");
        }
    }

    public ColumnType type() {
        return type;
    }

    /** Whether a long needs no conversion. */
    boolean isSame() {
        return fromLong == null && fromBytes == null;
    }

    public long store(long value, ByteStrings out) {
        if (isSame()) {
            return value;
        }
        if (fromLong == null) {
            throw new IllegalStateException("a number stands where bytes belong");
        }
        return fromLong.store(value, out);
    }

    public long store(byte[] bytes, int at, int length, ByteStrings out) {
        if (fromBytes == null) {
            throw new IllegalStateException("bytes stand where a number belongs");
        }
        Limits.check(length, Limits.VALUE_BYTES, "bytes in a value");
        return fromBytes.store(bytes, at, length, out);
    }
}
