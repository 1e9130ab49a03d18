package dev.basalt.sql.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.Primitives;
import dev.basalt.core.row.Values;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.sql.jdbc.boilerplate.JdbcObject;
import dev.basalt.sql.model.SqlState;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Calendar;
import java.util.Locale;
import java.util.UUID;
import javax.sql.rowset.serial.SerialBlob;
import javax.sql.rowset.serial.SerialClob;
import org.jspecify.annotations.Nullable;

/** Gives a column's value as the class that a getter asks for, or refuses where that would change it. */
final class Conversions {
    private static final Column ANY_NUMBER = new Column(1, "number", ColumnType.DECIMAL, true);

    private Conversions() {}

    /** What {@code getObject} gives. */
    static Object natural(Object value) {
        return value instanceof Instant instant ? instant.atOffset(ZoneOffset.UTC) : value;
    }

    /** The calendar gives the zone of a {@link Date} or {@link Timestamp}. */
    static <T> T convert(Object value, Class<T> type, @Nullable Calendar zone, String column) throws SQLException {
        Object converted;
        try {
            converted = type == Object.class ? natural(value) : type.isInstance(value) ? value : to(type, value, zone);
        } catch (ArithmeticException | IllegalArgumentException | DateTimeException | CharacterCodingException unfit) {
            converted = null;
        }
        if (converted == null) {
            String shown = value instanceof byte[] ? "bytes" : Ascii.truncate(String.valueOf(value), 60, "...");
            throw Errors.of(
                    SqlState.BAD_VALUE,
                    "column " + column + " holds " + shown + ", which a " + type.getTypeName()
                            + " cannot hold exactly");
        }
        return Primitives.wrap(type).cast(converted);
    }

    private static @Nullable Object to(Class<?> type, Object value, @Nullable Calendar zone)
            throws SQLException, CharacterCodingException {
        return switch (Primitives.wrap(type).getName()) {
            case "java.lang.String" -> text(value);
            case "java.lang.Boolean" -> truth(value);
            case "java.lang.Byte" -> number(value).byteValueExact();
            case "java.lang.Short" -> number(value).shortValueExact();
            case "java.lang.Integer" -> number(value).intValueExact();
            case "java.lang.Long" -> number(value).longValueExact();
            case "java.lang.Float" -> nearest(value, floating(value).floatValue());
            case "java.lang.Double" -> nearest(value, floating(value).doubleValue());
            case "java.math.BigDecimal" -> number(value);
            case "java.math.BigInteger" ->
                value instanceof String text
                        ? new BigInteger(text)
                        : number(value).toBigIntegerExact();
            case "java.util.UUID" -> uuid(value);
            case "java.time.LocalDate" -> day(value);
            case "java.time.LocalDateTime" -> reading(value);
            case "java.time.LocalTime" -> LocalTime.parse(text(value));
            case "java.time.Instant" -> reading(value).toInstant(ZoneOffset.UTC);
            case "java.time.OffsetDateTime" -> reading(value).atOffset(ZoneOffset.UTC);
            case "java.time.ZonedDateTime" -> reading(value).atZone(ZoneOffset.UTC);
            case "java.sql.Date" -> LegacyTimes.date(day(value), zone);
            case "java.sql.Time" -> Time.valueOf(text(value));
            case "java.sql.Timestamp", "java.util.Date" ->
                value instanceof Instant instant
                        ? Timestamp.from(instant)
                        : LegacyTimes.timestamp(reading(value), zone);
            case "[B" -> bytes(value);
            case "java.io.InputStream" -> new ByteArrayInputStream(bytes(value));
            case "java.io.Reader" -> new StringReader(text(value));
            case "java.sql.Blob" -> new SerialBlob(bytes(value));
            case "java.sql.Clob" -> new SerialClob(text(value).toCharArray());
            default -> throw JdbcObject.unsupported("reading a column as a " + type.getTypeName());
        };
    }

    private static String text(Object value) throws CharacterCodingException {
        return switch (value) {
            case byte[] bytes ->
                UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            case BigDecimal decimal -> decimal.toPlainString();
            case LocalDateTime time ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
            case Instant _ -> text(reading(value)) + "+00";
            default -> value.toString();
        };
    }

    private static byte[] bytes(Object value) throws CharacterCodingException {
        return value instanceof byte[] bytes ? bytes : text(value).getBytes(UTF_8);
    }

    private static @Nullable Boolean truth(Object value) throws CharacterCodingException {
        return switch (text(value).toLowerCase(Locale.ROOT)) {
            case "true", "t" -> Boolean.TRUE;
            case "false", "f" -> Boolean.FALSE;
            default -> {
                int number = number(value).intValueExact();
                yield (number == 0 || number == 1) ? Boolean.valueOf(number == 1) : null;
            }
        };
    }

    private static BigDecimal number(Object value) throws CharacterCodingException {
        return switch (value) {
            case Number _ -> Values.number(ANY_NUMBER, value);
            case Boolean truth -> truth ? BigDecimal.ONE : BigDecimal.ZERO;
            default -> new BigDecimal(text(value).strip());
        };
    }

    private static Number floating(Object value) throws CharacterCodingException {
        return value instanceof Number number ? number : number(value);
    }

    /** A fraction may be rounded, as is the nature of floating point, but no integer changes and nothing overflows. */
    private static @Nullable Number nearest(Object value, Number rounded) throws CharacterCodingException {
        double result = rounded.doubleValue();
        if (value instanceof Double || value instanceof Float) {
            double exact = ((Number) value).doubleValue();
            return Double.isFinite(exact) == Double.isFinite(result) && (exact == 0) == (result == 0) ? rounded : null;
        }
        BigDecimal exact = number(value);
        boolean kept = exact.scale() == 0
                ? new BigDecimal(result).compareTo(exact) == 0
                : Double.isFinite(result) && (exact.signum() == 0) == (result == 0);
        return kept ? rounded : null;
    }

    private static @Nullable UUID uuid(Object value) throws CharacterCodingException {
        if (value instanceof byte[] bytes && bytes.length == 2 * Long.BYTES) {
            ByteBuffer halves = ByteBuffer.wrap(bytes);
            return new UUID(halves.getLong(), halves.getLong());
        }
        String text = text(value);
        UUID id = UUID.fromString(text);
        return id.toString().equalsIgnoreCase(text) ? id : null;
    }

    private static LocalDate day(Object value) throws CharacterCodingException {
        LocalDateTime reading = reading(value);
        if (!reading.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw new DateTimeException("it has a time of day");
        }
        return reading.toLocalDate();
    }

    /** SQL's own zone is UTC. */
    private static LocalDateTime reading(Object value) throws CharacterCodingException {
        return switch (value) {
            case LocalDateTime time -> time;
            case LocalDate date -> date.atStartOfDay();
            case Instant instant -> LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            default -> {
                String text = text(value).replace(' ', 'T');
                yield text.contains("T")
                        ? LocalDateTime.parse(text)
                        : LocalDate.parse(text).atStartOfDay();
            }
        };
    }
}
