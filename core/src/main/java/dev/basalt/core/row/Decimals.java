package dev.basalt.core.row;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.stream.LongStream;

/**
 * Decimals as byte strings that sort by value and keep their scale.
 *
 * <pre>
 * zero      0x80  scale
 * positive  0x81  exponent:2  pair...  0x00  scale      the value is 0.digits x 10^exponent
 * negative  0x7F  the same, with exponent, pairs and terminator inverted
 * </pre>
 *
 * The exponent is big-endian and offset by 0x8000. A pair is two digits plus one, with no trailing zero pair. Equal
 * values differ only in the last byte, so {@link #valueLength} bytes identify the value.
 */
public final class Decimals {
    /** In either direction, as the scale has one byte. */
    public static final int MAX_SCALE = Byte.MAX_VALUE;
    /** The most digits that always fit a long. */
    public static final int LONG_DIGITS = 18;
    /** What {@link #unscaled} gives for a value of more than {@link #LONG_DIGITS} digits. */
    public static final long TOO_LONG = Long.MIN_VALUE;

    private static final int ZERO = 0x80;
    private static final int EXPONENT_OFFSET = 0x8000;

    private static final int QUOTIENT_DIGITS = 16;
    private static final MathContext FIRST_DIGIT = new MathContext(1, RoundingMode.DOWN);
    private static final long[] POWERS_OF_TEN =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    private Decimals() {}

    /** For an exponent from 0 to {@link #LONG_DIGITS}. */
    public static long powerOfTen(int exponent) {
        return POWERS_OF_TEN[exponent];
    }

    /** Of a number that is not negative. Zero has none. */
    public static int digits(long magnitude) {
        // 1233 / 4096 is just under the logarithm of two.
        int atLeast = ((Long.SIZE - Long.numberOfLeadingZeros(magnitude)) * 1233) >> 12;
        return magnitude >= POWERS_OF_TEN[atLeast] ? atLeast + 1 : atLeast;
    }

    /** Adds {@code unscaled / 10^scale} to {@code out} without allocating, and returns its index. */
    public static int encode(long unscaled, int scale, StringSink out) {
        if (unscaled == 0) {
            int index = out.extend(2);
            out.array()[out.offset(index)] = (byte) ZERO;
            out.array()[out.offset(index) + 1] = (byte) scale;
            return index;
        }
        long magnitude = Math.abs(unscaled);
        if (magnitude < 0 || magnitude >= POWERS_OF_TEN[LONG_DIGITS]) {
            return add(encode(BigDecimal.valueOf(unscaled, scale)), out);
        }
        int digits = digits(magnitude);
        int exponent = digits - scale + EXPONENT_OFFSET;
        int pairs = (digits + 1) / 2;
        magnitude *= 1 + 9 * (digits & 1);
        for (; magnitude % 100 == 0; magnitude /= 100) {
            pairs--;
        }
        int index = out.extend(pairs + 5);
        byte[] bytes = out.array();
        int at = out.offset(index);
        int invert = (int) (unscaled >> 63);
        bytes[at] = (byte) (ZERO + (invert | 1));
        bytes[at + 1] = (byte) ((exponent >> 8) ^ invert);
        bytes[at + 2] = (byte) (exponent ^ invert);
        for (int pair = pairs - 1; pair >= 0; pair--, magnitude /= 100) {
            bytes[at + 3 + pair] = (byte) ((magnitude % 100 + 1) ^ invert);
        }
        bytes[at + 3 + pairs] = (byte) invert;
        bytes[at + 4 + pairs] = (byte) scale;
        return index;
    }

    private static int add(byte[] encoded, StringSink out) {
        return out.add(encoded, 0, encoded.length);
    }

    /** An encoded decimal's own scale. */
    public static int scale(byte[] bytes, int offset, int length) {
        return bytes[offset + length - 1];
    }

    /** An encoded decimal times {@code 10^scale}, or {@link #TOO_LONG}. The scale is at least the value's own. */
    public static long unscaled(byte[] bytes, int offset, int length, int scale) {
        int sign = (bytes[offset] & 0xFF) - ZERO;
        if (sign == 0) {
            return 0;
        }
        int invert = sign >> 1;
        int digits = exponent(bytes, offset, invert) + scale;
        if (digits > LONG_DIGITS) {
            return TOO_LONG;
        }
        int pairs = length - 5;
        long magnitude = 0;
        for (int pair = 0; pair < pairs; pair++) {
            magnitude = magnitude * 100 + (bytes[offset + 3 + pair] ^ invert) - 1;
        }
        // An odd number of digits is padded with a zero to fill the last pair.
        return sign * (digits < 2 * pairs ? magnitude / 10 : magnitude * POWERS_OF_TEN[digits - 2 * pairs]);
    }

    private static int exponent(byte[] bytes, int offset, int invert) {
        return ((((bytes[offset + 1] ^ invert) & 0xFF) << 8) | ((bytes[offset + 2] ^ invert) & 0xFF)) - EXPONENT_OFFSET;
    }

    /**
     * The quotient of both {@code /} and AVG. It has at least 16 significant digits, is rounded half away from zero, and
     * ends in zeros only to keep as many places as the dividend. The divisor is not zero.
     */
    public static BigDecimal divide(BigDecimal dividend, BigDecimal divisor) {
        int least = Math.max(dividend.scale(), 0);
        BigDecimal first = dividend.divide(divisor, FIRST_DIGIT);
        int places = Math.clamp(QUOTIENT_DIGITS - (first.precision() - first.scale()), least, MAX_SCALE);
        BigDecimal quotient =
                dividend.divide(divisor, places, RoundingMode.HALF_UP).stripTrailingZeros();
        return quotient.setScale(Math.max(quotient.scale(), least), RoundingMode.UNNECESSARY);
    }

    /**
     * Adds {@code total / 10^scale} divided by a positive count to {@code out}, and returns its index. It is {@link
     * #divide(BigDecimal, BigDecimal)} without the allocation.
     */
    public static int divide(long total, int scale, long count, StringSink out) {
        int step = LONG_DIGITS - digits(count);
        if (total == Long.MIN_VALUE || step <= 0 || scale < 0 || scale > MAX_SCALE - 2 * LONG_DIGITS) {
            return add(encode(divide(BigDecimal.valueOf(total, scale), BigDecimal.valueOf(count))), out);
        }
        long quotient = Math.abs(total) / count;
        long rest = Math.abs(total) - quotient * count;
        int places = scale;
        while (rest != 0 && quotient < POWERS_OF_TEN[QUOTIENT_DIGITS - 1]) {
            int more = Math.min(step, QUOTIENT_DIGITS - digits(quotient));
            long next = rest * POWERS_OF_TEN[more] / count;
            rest = rest * POWERS_OF_TEN[more] - next * count;
            quotient = quotient * POWERS_OF_TEN[more] + next;
            places += more;
        }
        quotient += 2 * rest >= count ? 1 : 0;
        for (; places > scale && quotient % 10 == 0; quotient /= 10) {
            places--;
        }
        return encode(total < 0 ? -quotient : quotient, places, out);
    }

    /** The exponent must fit two bytes. The scale is kept if it fits one. */
    public static byte[] encode(BigDecimal value) {
        ByteWriter out = new ByteWriter(26).fixedByte(ZERO + value.signum());
        if (value.signum() != 0) {
            int invert = value.signum() < 0 ? 0xFF : 0;
            String digits = value.stripTrailingZeros().unscaledValue().abs().toString();
            int exponent = value.precision() - value.scale() + EXPONENT_OFFSET;
            out.fixedByte((exponent >> 8) ^ invert).fixedByte(exponent ^ invert);
            for (int i = 0; i < digits.length(); i += 2) {
                int second = i + 1 < digits.length() ? digits.charAt(i + 1) - '0' : 0;
                out.fixedByte(((digits.charAt(i) - '0') * 10 + second + 1) ^ invert);
            }
            out.fixedByte(invert);
        }
        return out.fixedByte(value.scale()).toArray();
    }

    public static BigDecimal decode(byte[] bytes, int offset, int length) {
        try {
            return parse(bytes, offset, length);
        } catch (ArithmeticException
                | NumberFormatException
                | IndexOutOfBoundsException
                | NegativeArraySizeException e) {
            throw new SchemaException("a stored value is not a decimal", e);
        }
    }

    private static BigDecimal parse(byte[] bytes, int offset, int length) {
        int sign = (bytes[offset] & 0xFF) - ZERO;
        int scale = scale(bytes, offset, length);
        if (sign == 0) {
            return BigDecimal.valueOf(0, scale);
        }
        int invert = sign < 0 ? 0xFF : 0;
        int exponent = exponent(bytes, offset, invert);
        int pairs = 1 + Objects.checkIndex(length - 6, length);
        int pair = 0;
        for (int i = 0; i < pairs; i++) {
            pair = Objects.checkIndex(((bytes[offset + 3 + i] ^ invert) & 0xFF) - 1, 100);
        }
        int needed = 2 * pairs - (pair % 10 == 0 ? 1 : 0);
        long unscaled = exponent + scale >= needed ? unscaled(bytes, offset, length, scale) : TOO_LONG;
        if (unscaled != TOO_LONG) {
            return BigDecimal.valueOf(unscaled, scale);
        }
        char[] digits = new char[2 * pairs];
        for (int i = 0; i < pairs; i++) {
            pair = ((bytes[offset + 3 + i] ^ invert) & 0xFF) - 1;
            digits[2 * i] = (char) ('0' + pair / 10);
            digits[2 * i + 1] = (char) ('0' + pair % 10);
        }
        BigDecimal magnitude = new BigDecimal(digits)
                .scaleByPowerOfTen(exponent - digits.length)
                .setScale(scale, RoundingMode.UNNECESSARY);
        return sign < 0 ? magnitude.negate() : magnitude;
    }

    /** How many of an encoded decimal's bytes are the same for every spelling of its value. */
    public static int valueLength(int encodedLength) {
        return encodedLength - 1;
    }

    /** The one spelling of a value that a key uses: no trailing zeros after the point. */
    static BigDecimal canonical(BigDecimal value) {
        BigDecimal stripped = value.stripTrailingZeros();
        boolean fitsWhole = stripped.precision() - stripped.scale() <= Limits.DECIMAL_DIGITS;
        return stripped.setScale(Math.max(stripped.scale(), fitsWhole ? 0 : -MAX_SCALE), RoundingMode.UNNECESSARY);
    }
}
