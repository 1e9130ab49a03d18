package dev.basalt.query.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;

/** Values as text, written and read as PostgreSQL does. */
final class Spelling {
    /** Reading a decimal takes time that grows with the square of its length. */
    private static final int MAX_NUMBER_CHARACTERS = 1000;

    private static final Pattern INTEGER = Pattern.compile("[+-]?[0-9]+");
    private static final Pattern NUMBER = Pattern.compile("[+-]?([0-9]++\\.?+[0-9]*+|\\.[0-9]++)(e[+-]?[0-9]{1,9})?");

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

    static boolean parseBoolean(String text) {
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "on", "1" -> true;
            case "false", "f", "no", "n", "off", "0" -> false;
            default -> throw DataException.malformed(text, ColumnType.BOOLEAN);
        };
    }

    static BigDecimal parseDecimal(String text) {
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (word.length() > MAX_NUMBER_CHARACTERS || !NUMBER.matcher(word).matches()) {
            throw DataException.malformed(text, ColumnType.DECIMAL);
        }
        return new BigDecimal(word);
    }

    /** Why some text could not be read as an integer or a floating type. */
    static DataException refusal(String text, ColumnType type) {
        return (type.isFloating() ? NUMBER : INTEGER)
                        .matcher(text.trim().toLowerCase(Locale.ROOT))
                        .matches()
                ? DataException.outOfRange(type)
                : DataException.malformed(text, type);
    }
}
