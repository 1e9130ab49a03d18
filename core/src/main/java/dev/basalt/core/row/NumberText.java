package dev.basalt.core.row;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Locale;
import java.util.regex.Pattern;

/** Reads numbers from text as a cast does, with white space around them allowed. It never throws. For one thread. */
public final class NumberText {
    /** So many digits, and as high a power of ten, are exact in a double, so that one division rounds rightly. */
    public static final int EXACT_DIGITS = 15;

    private static final Pattern NUMBER = Pattern.compile("[+-]?+([0-9]++\\.?+[0-9]*+|\\.[0-9]++)(e[+-]?+[0-9]++)?+");

    private long stored;
    private int from;
    private int to;

    /** The last number read: a long, or a {@linkplain Values#sortable sortable} double. */
    public long stored() {
        return stored;
    }

    /** Whether the text is a sign and digits that fit in a long. */
    public boolean readLong(byte[] text, int offset, int length) {
        trim(text, offset, length);
        int at = afterSign(text);
        if (at == to) {
            return false;
        }
        long negated = 0;
        for (; at < to; at++) {
            int digit = text[at] - '0';
            if (digit < 0 || digit > 9 || negated < Long.MIN_VALUE / 10 || negated * 10 < Long.MIN_VALUE + digit) {
                return false;
            }
            negated = negated * 10 - digit;
        }
        stored = text[from] == '-' ? negated : -negated;
        return text[from] == '-' || negated != Long.MIN_VALUE;
    }

    /** Whether the text is a decimal number that does not overflow a double, or NaN, Infinity or inf in any case. */
    public boolean readDouble(byte[] text, int offset, int length) {
        trim(text, offset, length);
        long digits = 0;
        int count = 0;
        int point = -1;
        for (int at = afterSign(text); at < to; at++) {
            int digit = text[at] - '0';
            if (digit >= 0 && digit <= 9 && count < EXACT_DIGITS) {
                digits = digits * 10 + digit;
                count++;
            } else if (text[at] == '.' && point < 0) {
                point = count;
            } else {
                return readAnyDouble(new String(text, from, to - from, ISO_8859_1).toLowerCase(Locale.ROOT));
            }
        }
        double magnitude = (double) digits / Decimals.powerOfTen(point < 0 ? 0 : count - point);
        return count > 0 && found(text[from] == '-' ? -magnitude : magnitude);
    }

    private boolean readAnyDouble(String word) {
        return switch (word) {
            case "nan" -> found(Double.NaN);
            case "infinity", "+infinity", "inf", "+inf" -> found(Double.POSITIVE_INFINITY);
            case "-infinity", "-inf" -> found(Double.NEGATIVE_INFINITY);
            default -> {
                double value = NUMBER.matcher(word).matches() ? Double.parseDouble(word) : Double.NaN;
                yield Double.isFinite(value) && found(value);
            }
        };
    }

    private boolean found(double value) {
        stored = Values.sortable(value);
        return true;
    }

    private void trim(byte[] text, int offset, int length) {
        from = offset;
        to = offset + length;
        while (from < to && isSpace(text[from])) {
            from++;
        }
        while (from < to && isSpace(text[to - 1])) {
            to--;
        }
    }

    private static boolean isSpace(byte character) {
        return character == ' ' || (character >= '\t' && character <= '\r');
    }

    private int afterSign(byte[] text) {
        return from < to && (text[from] == '-' || text[from] == '+') ? from + 1 : from;
    }
}
