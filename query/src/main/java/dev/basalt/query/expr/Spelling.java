package dev.basalt.query.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Values as text, written and read as PostgreSQL does. */
final class Spelling {
    /** Reading a decimal takes time that grows with the square of its length. */
    private static final int MAX_NUMBER_CHARACTERS = 1000;

    private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]+");
    private static final Pattern NUMBER = Pattern.compile("[+-]?([0-9]++\\.?+[0-9]*+|\\.[0-9]++)(e[+-]?[0-9]{1,9})?");
    private static final Pattern TIME = Pattern.compile("([+-]?[0-9]{4,9})-([0-9]{1,2})-([0-9]{1,2})"
            + "(?:[ t]([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\\.([0-9]{1,9}))?)?"
            + " ?(?:z|utc|([+-][0-9]{2}(?::?[0-9]{2})?))?)?");

    private Spelling() {}

    static String format(Object value) {
        return switch (value) {
            case Double number -> floating(number, number.toString(), 15);
            case Float number -> floating(number.doubleValue(), number.toString(), 6);
            case BigDecimal number -> number.toPlainString();
            case byte[] bytes -> decode(bytes);
            case LocalDateTime time -> time.toLocalDate() + " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time);
            case Instant time -> format(Times.inUtc(time)) + "+00";
            default -> value.toString();
        };
    }

    private static String floating(double value, String shortest, int plainDigits) {
        if (!Double.isFinite(value)) {
            return shortest;
        }
        BigDecimal digits = new BigDecimal(shortest).abs().stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        String sign = shortest.startsWith("-") ? "-" : "";
        return exponent >= -4 && exponent < plainDigits
                ? sign + digits.toPlainString()
                : sign
                        + digits.scaleByPowerOfTen(-exponent).toPlainString()
                        + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    static String decode(byte[] bytes) {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException _) {
            throw DataException.invalidArgument("bytes that are not UTF-8 cannot be read as text");
        }
    }

    /** A value for {@link Call#giveValue}, which checks its range. */
    static Object parse(String text, ColumnType type) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        return switch (type.kind()) {
            case BOOLEAN ->
                switch (word) {
                    case "true", "t", "yes", "y", "on", "1" -> true;
                    case "false", "f", "no", "n", "off", "0" -> false;
                    default -> throw DataException.malformed(text, type);
                };
            case DECIMAL -> {
                if (word.length() > MAX_NUMBER_CHARACTERS
                        || !NUMBER.matcher(word).matches()) {
                    throw DataException.malformed(text, type);
                }
                yield new BigDecimal(word);
            }
            case INT, LONG, FLOAT, DOUBLE -> throw new IllegalArgumentException("NumberText reads a " + type);
            case DATE, TIMESTAMP, INSTANT -> Times.rounded(parseTime(text, type), type);
            case TEXT, BYTES, JSON -> text;
        };
    }

    /** Why some text could not be read as an integer or a floating type. */
    static DataException refusal(String text, ColumnType type) {
        return (type.isFloating() ? NUMBER : INTEGER)
                        .matcher(text.trim().toLowerCase(Locale.ROOT))
                        .matches()
                ? DataException.outOfRange(type)
                : DataException.malformed(text, type);
    }

    /** A date with an optional time and offset, as a time in UTC. */
    static LocalDateTime parseTime(String text, ColumnType type) {
        Matcher parts = TIME.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw DataException.malformed(text, type);
        }
        IntUnaryOperator part = group -> parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
        String fraction = Objects.requireNonNullElse(parts.group(7), "");
        try {
            return LocalDate.of(part.applyAsInt(1), part.applyAsInt(2), part.applyAsInt(3))
                    .atTime(part.applyAsInt(4), part.applyAsInt(5), part.applyAsInt(6))
                    .plusNanos(part.applyAsInt(7) * Decimals.powerOfTen(9 - fraction.length()))
                    .minusSeconds(
                            parts.group(8) == null
                                    ? 0
                                    : ZoneOffset.of(parts.group(8)).getTotalSeconds());
        } catch (DateTimeException _) {
            throw DataException.malformed(text, type);
        }
    }
}
