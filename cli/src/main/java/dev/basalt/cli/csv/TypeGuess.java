package dev.basalt.cli.csv;

import dev.basalt.formats.text.NumberText;
import dev.basalt.formats.text.TimeText;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The type that holds, unchanged, every cell seen so far in one notation. */
final class TypeGuess {
    private static final int LONG_DIGITS = 18;
    private static final int MAX_DECIMAL_SCALE = 127;

    /** No plus sign and no leading zero, which mark codes. Nor 12E3, a code more often than a number. */
    private static final Pattern NUMBER =
            Pattern.compile("-?(?:(?:0|[1-9]\\d*)(?:[eE][+-]\\d{1,3})?|(?:0|[1-9]\\d*)?\\.\\d+(?:[eE][+-]?\\d{1,3})?)");

    private static final Pattern THOUSANDS = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

    private enum Family {
        NUMBER,
        BOOLEAN,
        DATE,
        TIMESTAMP,
        INSTANT
    }

    final Notation notation;
    private @Nullable Family family;

    private boolean proved;
    private boolean fractional;
    private boolean marksMayGroupThousands = true;
    private boolean fitsLong = true;
    private boolean fitsDouble = true;
    private boolean fitsDecimal = true;
    /** Whether a double would drop a zero that was written, as in 12.50 or 1.10. */
    private boolean trailingZeros;

    private int mostDigits;
    private int leastScale = Integer.MAX_VALUE;
    private int mostScale = Integer.MIN_VALUE;

    private boolean needsNanos;
    private boolean fitsNanos = true;

    TypeGuess(Notation notation) {
        this.notation = notation;
    }

    /** Takes in a cell, and returns whether some type still holds them all. After false, it is of no more use. */
    boolean add(String cell) {
        String text = notation.standardise(cell);
        Family found = text == null ? null : classify(text);
        if (found == null || (family != null && family != found)) {
            return false;
        }
        family = found;
        proved = proved || notation.isProvedBy(cell);
        return (fitsDouble || fitsDecimal) && (fitsNanos || !needsNanos);
    }

    private @Nullable Family classify(String text) {
        if (isSmallInteger(text)) {
            leastScale = Math.min(leastScale, 0);
            mostScale = Math.max(mostScale, 0);
            return Family.NUMBER;
        }
        Temporal time = text.length() > 4 && text.charAt(4) == '-' ? TimeText.parse(text) : null;
        if (time != null) {
            return switch (time) {
                case Instant instant -> addTime(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), Family.INSTANT);
                case LocalDateTime local -> addTime(local, Family.TIMESTAMP);
                default -> Family.DATE;
            };
        }
        if (NumberText.isNotFinite(text)) {
            fractional = true;
            marksMayGroupThousands = false;
            fitsDecimal = false;
            return Family.NUMBER;
        }
        BigDecimal number = NUMBER.matcher(text).matches() ? NumberText.decimal(text) : null;
        if (number != null) {
            addNumber(text, number);
            return Family.NUMBER;
        }
        return ValueText.truth(text) == null ? null : Family.BOOLEAN;
    }

    /** The commonest cell of all, and one that every numeric type holds. */
    private static boolean isSmallInteger(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        int digits = text.length() - start;
        for (int i = start; i < text.length(); i++) {
            if (text.charAt(i) < '0' || text.charAt(i) > '9') {
                return false;
            }
        }
        return digits > 0 && digits <= 15 && (text.charAt(start) != '0' || text.length() == 1);
    }

    private void addNumber(String text, BigDecimal number) {
        boolean exponent = text.indexOf('e') >= 0 || text.indexOf('E') >= 0;
        if (exponent || number.scale() != 0) {
            fractional = true;
            marksMayGroupThousands =
                    marksMayGroupThousands && THOUSANDS.matcher(text).matches();
        } else {
            fitsLong &= number.unscaledValue().bitLength() < Long.SIZE;
        }
        fitsDouble = fitsDouble && NumberText.survivesDouble(number);
        fitsDecimal &= number.precision() <= Limits.DECIMAL_DIGITS && Math.abs(number.scale()) <= MAX_DECIMAL_SCALE;
        trailingZeros |= !exponent && number.scale() > 1 && text.endsWith("0");
        mostDigits = Math.max(mostDigits, Math.max(number.precision(), number.scale()));
        leastScale = Math.min(leastScale, number.scale());
        mostScale = Math.max(mostScale, number.scale());
    }

    private Family addTime(LocalDateTime time, Family kind) {
        needsNanos |= time.get(ChronoField.NANO_OF_SECOND) % 1000 != 0;
        fitsNanos &= time.getYear() >= 1678 && time.getYear() <= 2261;
        return kind;
    }

    /** Whether it has fractions, and every one of them could as well be a group of thousands. */
    boolean mayGroupThousands() {
        return fractional && marksMayGroupThousands;
    }

    /** See {@link Notation#isProvedBy}. */
    boolean isProved() {
        return proved;
    }

    boolean isOfFamily(TypeGuess other) {
        return family == other.family;
    }

    boolean isBeyondLong() {
        return !fractional && !fitsLong;
    }

    ColumnType type() {
        return switch (family) {
            case null -> ColumnType.TEXT;
            case BOOLEAN -> ColumnType.BOOLEAN;
            case DATE -> ColumnType.DATE;
            case TIMESTAMP -> needsNanos ? ColumnType.TIMESTAMP_NANOS : ColumnType.TIMESTAMP;
            case INSTANT -> needsNanos ? ColumnType.INSTANT_NANOS : ColumnType.INSTANT;
            case NUMBER -> fractional ? fractionType() : ColumnType.LONG;
        };
    }

    private ColumnType fractionType() {
        if (!fitsDecimal || (fitsDouble && !trailingZeros)) {
            return ColumnType.DOUBLE;
        }
        return leastScale == mostScale && leastScale > 0 && mostDigits <= LONG_DIGITS
                ? ColumnType.decimal(LONG_DIGITS, mostScale)
                : ColumnType.DECIMAL;
    }
}
