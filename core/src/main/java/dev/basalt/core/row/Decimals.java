package dev.basalt.core.row;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.math.RoundingMode;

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
    static final int MAX_SCALE = Byte.MAX_VALUE;

    private static final int ZERO = 0x80;
    private static final int EXPONENT_OFFSET = 0x8000;

    private Decimals() {}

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
        int scale = bytes[offset + length - 1];
        if (sign == 0) {
            return BigDecimal.valueOf(0, scale);
        }
        int invert = sign < 0 ? 0xFF : 0;
        int exponent = ((((bytes[offset + 1] ^ invert) & 0xFF) << 8) | ((bytes[offset + 2] ^ invert) & 0xFF))
                - EXPONENT_OFFSET;
        int pairs = length - 5;
        char[] digits = new char[2 * pairs];
        for (int i = 0; i < pairs; i++) {
            int pair = ((bytes[offset + 3 + i] ^ invert) & 0xFF) - 1;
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
