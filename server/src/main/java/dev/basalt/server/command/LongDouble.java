package dev.basalt.server.command;

import static java.math.BigInteger.ONE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.math.BigIntegerMath;
import dev.basalt.server.resp.ErrorReply;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The 80-bit floating-point number that Redis adds with on x86-64. With Java's double, 0.1 and 0.2 would not come to
 * 0.3, as they do there. The value is {@code significand} times two to the {@code exponent}.
 */
record LongDouble(BigInteger significand, int exponent) {
    static final LongDouble ZERO = new LongDouble(BigInteger.ZERO, 0);

    private static final int BITS = 64;
    private static final int MAX_MAGNITUDE = 16_384;
    private static final int MIN_MAGNITUDE = -16_444;
    private static final int MAX_TEXT_BYTES = 5119;
    private static final int PRINTED_DECIMALS = 17;
    private static final LongDouble INFINITE = new LongDouble(ONE, MAX_MAGNITUDE);
    private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(?:inity)?");
    private static final Pattern DECIMAL = Pattern.compile("(?i)([+-]?)(?=\\.?\\d)(\\d*+)\\.?(\\d*+)(?:e([+-]?\\d+))?");
    private static final Pattern HEX =
            Pattern.compile("(?i)([+-]?)0x(?=\\.?\\p{XDigit})(\\p{XDigit}*+)\\.?(\\p{XDigit}*+)(?:p([+-]?\\d+))?");

    static LongDouble parse(byte[] bytes) {
        return parse(bytes, "ERR value is not a valid float");
    }

    static LongDouble parse(byte[] bytes, String error) {
        String text = bytes.length > MAX_TEXT_BYTES ? "" : new String(bytes, ISO_8859_1);
        Matcher parts = DECIMAL.matcher(text);
        boolean decimal = parts.matches();
        if (!decimal && INFINITY.matcher(text).matches()) {
            return INFINITE;
        } else if (!decimal && !parts.usePattern(HEX).matches()) {
            throw new ErrorReply(error);
        }
        BigInteger digits = new BigInteger(parts.group(1) + parts.group(2) + parts.group(3), decimal ? 10 : 16);
        if (digits.signum() == 0) {
            return ZERO;
        }
        BigInteger written = parts.group(4) == null ? BigInteger.ZERO : new BigInteger(parts.group(4));
        // No number of digits brings such a power back into range.
        if (written.bitLength() > (decimal ? 14 : 16)) {
            throw new ErrorReply(error);
        }
        int power = written.intValue() - parts.group(3).length() * (decimal ? 1 : 4);
        BigInteger fives = BigInteger.valueOf(5).pow(decimal ? Math.abs(power) : 0);
        LongDouble value = power < 0 ? rounded(digits, fives, power) : rounded(digits.multiply(fives), ONE, power);
        if (value.isInfinite() || value.magnitude() < MIN_MAGNITUDE) {
            throw new ErrorReply(error);
        }
        return value;
    }

    /** The nearest to the fraction times two to the {@code exponent}. */
    private static LongDouble rounded(BigInteger numerator, BigInteger denominator, int exponent) {
        int spare = BITS + 2 + denominator.bitLength();
        BigInteger[] division = numerator.abs().shiftLeft(spare).divideAndRemainder(denominator);
        // A remainder must break what would otherwise be a tie.
        BigInteger wide = division[1].signum() == 0 ? division[0] : division[0].setBit(0);
        int excess = Math.max(0, wide.bitLength() - BITS);
        BigInteger narrow = BigIntegerMath.divide(wide, ONE.shiftLeft(excess), RoundingMode.HALF_EVEN);
        return narrow.signum() == 0
                ? ZERO
                : new LongDouble(numerator.signum() < 0 ? narrow.negate() : narrow, exponent - spare + excess);
    }

    private int magnitude() {
        return significand.abs().bitLength() + exponent;
    }

    boolean isInfinite() {
        return magnitude() > MAX_MAGNITUDE;
    }

    LongDouble plus(LongDouble other) {
        int least = Math.min(exponent, other.exponent);
        LongDouble sum = rounded(
                significand.shiftLeft(exponent - least).add(other.significand.shiftLeft(other.exponent - least)),
                ONE,
                least);
        if (isInfinite() || other.isInfinite() || sum.isInfinite()) {
            throw new ErrorReply("ERR increment would produce NaN or Infinity");
        }
        return sum;
    }

    byte[] format() {
        BigDecimal rounded = new BigDecimal(significand.shiftLeft(Math.max(0, exponent)))
                .divide(
                        new BigDecimal(ONE.shiftLeft(Math.max(0, -exponent))),
                        PRINTED_DECIMALS,
                        RoundingMode.HALF_EVEN);
        return rounded.stripTrailingZeros().toPlainString().getBytes(ISO_8859_1);
    }
}
