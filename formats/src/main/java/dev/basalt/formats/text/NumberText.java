package dev.basalt.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads and prints numbers, with a point before the fraction whatever the locale. */
public final class NumberText {
    /** Longer than any number that a column holds, and short enough that parsing it takes no time. */
    static final int MAX_CHARACTERS = 400;

    private static final Map<String, Double> NOT_FINITE = Map.of(
            "NaN", Double.NaN,
            "nan", Double.NaN,
            "Infinity", Double.POSITIVE_INFINITY,
            "Inf", Double.POSITIVE_INFINITY,
            "inf", Double.POSITIVE_INFINITY,
            "-Infinity", Double.NEGATIVE_INFINITY,
            "-Inf", Double.NEGATIVE_INFINITY,
            "-inf", Double.NEGATIVE_INFINITY);

    private NumberText() {}

    public static boolean isNotFinite(String text) {
        return NOT_FINITE.containsKey(text);
    }

    /** The number, or null if the text is not one. */
    public static @Nullable BigDecimal decimal(String text) {
        try {
            return text.length() > MAX_CHARACTERS ? null : new BigDecimal(text);
        } catch (NumberFormatException notANumber) {
            return null;
        }
    }

    /** Whether the nearest double prints as this same number. */
    public static boolean survivesDouble(BigDecimal number) {
        if (hasFewDigits(number)) {
            return true;
        }
        double nearest = number.doubleValue();
        return Double.isFinite(nearest) && BigDecimal.valueOf(nearest).compareTo(number) == 0;
    }

    private static boolean survivesFloat(BigDecimal number) {
        float nearest = number.floatValue();
        return Float.isFinite(nearest) && new BigDecimal(Float.toString(nearest)).compareTo(number) == 0;
    }

    /** Every decimal of up to 15 digits, away from the ends of the range, has a double of its own. */
    private static boolean hasFewDigits(BigDecimal number) {
        return number.precision() <= 15 && number.scale() > -200 && number.scale() < 200;
    }

    /** The nearest double or float, or null if that would lose one of the digits given. */
    static @Nullable Number floating(String text, boolean single) {
        Double special = NOT_FINITE.get(text);
        BigDecimal number = special == null ? decimal(text) : null;
        if (number == null) {
            return special;
        }
        double nearest = single ? number.floatValue() : number.doubleValue();
        if (number.signum() == 0) {
            return text.startsWith("-") ? -0.0 : 0.0;
        }
        boolean keepsDigits = (single ? survivesFloat(number) : survivesDouble(number))
                || (Double.isFinite(nearest)
                        && new BigDecimal(nearest)
                                        .round(new MathContext(number.precision()))
                                        .compareTo(number)
                                == 0);
        return keepsDigits ? nearest : null;
    }

    /** Spares the reader an exponent where the number is of an everyday size. */
    static String format(Number floating) {
        String text = floating.toString();
        double size = Math.abs(floating.doubleValue());
        if (text.indexOf('E') < 0 || size < 1e-7 || size >= 1e16) {
            return text;
        }
        BigDecimal plain = new BigDecimal(text).stripTrailingZeros();
        return plain.setScale(Math.max(1, plain.scale()), RoundingMode.UNNECESSARY)
                .toPlainString();
    }

    /** Writes {@code unscaled / 10^scale}, for a scale from 0 to 18. */
    public static void write(ByteWriter out, long unscaled, int scale) {
        if (unscaled == Long.MIN_VALUE) {
            out.raw(BigDecimal.valueOf(unscaled, scale).toPlainString().getBytes(UTF_8));
            return;
        }
        if (unscaled < 0) {
            out.fixedByte('-');
        }
        long magnitude = Math.abs(unscaled);
        long whole = scale == 0 ? magnitude : magnitude / Decimals.powerOfTen(scale);
        int digits = 1;
        while (digits <= Decimals.LONG_DIGITS && whole >= Decimals.powerOfTen(digits)) {
            digits++;
        }
        writeDigits(out, whole, digits);
        if (scale > 0) {
            writeDigits(out.fixedByte('.'), magnitude - whole * Decimals.powerOfTen(scale), scale);
        }
    }

    /** Writes what {@link #format} gives, and without allocating if the number has few digits. */
    static void write(ByteWriter out, double value) {
        int scale = 6;
        long unscaled = Math.round(value * 1e6);
        if (unscaled == 0 || Math.abs(value) >= 1e9 || unscaled / 1e6 != value) {
            out.raw(format(value).getBytes(UTF_8));
            return;
        }
        for (; scale > 1 && unscaled % 10 == 0; scale--) {
            unscaled /= 10;
        }
        write(out, unscaled, scale);
    }

    static void writeDigits(ByteWriter out, long value, int digits) {
        int start = out.extend(digits);
        byte[] bytes = out.array();
        long rest = value;
        int at = start + digits;
        for (; at - start >= 2; rest /= 100) {
            at -= 2;
            putPair(bytes, at, (int) (rest % 100));
        }
        if (at > start) {
            bytes[start] = (byte) ('0' + rest);
        }
    }

    static void putPair(byte[] bytes, int at, int value) {
        bytes[at] = (byte) ('0' + value / 10);
        bytes[at + 1] = (byte) ('0' + value % 10);
    }
}
