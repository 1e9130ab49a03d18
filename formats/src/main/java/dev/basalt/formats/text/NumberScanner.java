package dev.basalt.formats.text;

import dev.basalt.core.row.Decimals;
import java.math.BigDecimal;

/** Reads a number as people write it, such as -1 234,50 or 1.5e-3, and holds what it found until the next scan. */
public final class NumberScanner {
    private static final int MAX_EXPONENT_DIGITS = 3;
    private static final int APOSTROPHE = '\'';

    /** The number with a point, and with no groups. */
    private final char[] plain = new char[NumberText.MAX_CHARACTERS];

    private int length;
    private int at;
    private long magnitude;
    private int precision;
    private int scale;
    private boolean negative;
    private boolean plus;
    private int group;
    private boolean accounting;
    private boolean fraction;
    private boolean exponent;
    private boolean leadingZero;
    private boolean bareExponent;

    /** Whether the UTF-8, which has no padding, is a number with {@code mark} before any fraction. */
    public boolean scan(byte[] text, int from, int to, char mark) {
        if (from == to || to - from > plain.length) {
            return false;
        }
        boolean bracketed = text[from] == '(' && text[to - 1] == ')';
        accounting = to - from > 1 && (bracketed || text[to - 1] == '-');
        return scanSigned(text, bracketed ? from + 1 : from, accounting ? to - 1 : to, mark);
    }

    private boolean scanSigned(byte[] text, int from, int to, char mark) {
        length = 0;
        magnitude = 0;
        precision = 0;
        scale = 0;
        at = from;
        scanSign(text, to);
        int first = at;
        int whole = scanDigits(text, to);
        leadingZero = whole > 1 && text[first] == '0';
        bareExponent = false;
        int groups = at;
        boolean grouped =
                whole >= 1 && whole <= 3 && text[first] != '0' && scanGroups(text, to, mark == '.' ? ',' : '.');
        group = !grouped ? 0 : text[groups] < 0 ? ' ' : text[groups];
        fraction = at < to && text[at] == mark;
        if (fraction) {
            at++;
            plain[length++] = '.';
            scale = scanDigits(text, to);
        }
        if (fraction ? scale == 0 : whole == 0) {
            return false;
        }
        exponent = at < to && (text[at] | 0x20) == 'e';
        return exponent ? !grouped && !accounting && scanExponent(text, to) : at == to;
    }

    private void scanSign(byte[] text, int to) {
        if (accounting) {
            negative = true;
            plus = false;
            plain[length++] = '-';
            return;
        }
        boolean typeset = Words.isMinusSign(text, at, to);
        negative = typeset || text[at] == '-';
        plus = text[at] == '+';
        at += typeset ? 3 : negative || plus ? 1 : 0;
        if (negative) {
            plain[length++] = '-';
        }
    }

    private int scanDigits(byte[] text, int to) {
        int start = at;
        for (; at < to && Words.isDigit(text[at]); at++) {
            plain[length++] = (char) text[at];
            magnitude = magnitude * 10 + (text[at] - '0');
            precision += precision > 0 || text[at] != '0' ? 1 : 0;
        }
        return at - start;
    }

    /** Stops before anything that is not a group of three, which then fails the scan. */
    private boolean scanGroups(byte[] text, int to, char groupMark) {
        int start = at;
        while (at < to && text[at] == text[start]) {
            int c = text[at];
            int width = c == groupMark || c == ' ' || c == APOSTROPHE
                    ? 1
                    : Words.isNoBreakSpace(text, at, to) ? 2 : Words.isNarrowSpace(text, at, to) ? 3 : 0;
            int digits = at + width;
            while (digits < to && Words.isDigit(text[digits])) {
                digits++;
            }
            if (width == 0 || digits - at - width != 3) {
                break;
            }
            at += width;
            scanDigits(text, to);
        }
        return at > start;
    }

    private boolean scanExponent(byte[] text, int to) {
        int start = at++;
        boolean signed = at < to && (text[at] == '-' || text[at] == '+');
        at += signed ? 1 : 0;
        if (at == to || to - at > MAX_EXPONENT_DIGITS) {
            return false;
        }
        int power = 0;
        for (; at < to; at++) {
            if (!Words.isDigit(text[at])) {
                return false;
            }
            power = power * 10 + (text[at] - '0');
        }
        for (int i = start; i < to; i++) {
            plain[length++] = (char) text[i];
        }
        scale += text[start + 1] == '-' ? power : -power;
        bareExponent = !signed && !fraction;
        return true;
    }

    public boolean hasLeadingZero() {
        return leadingZero;
    }

    /** Whether it has an exponent with no sign and no fraction before it, as 12E3 has. */
    public boolean hasBareExponent() {
        return bareExponent;
    }

    public boolean isNegative() {
        return negative;
    }

    public boolean hasPlus() {
        return plus;
    }

    /** Whether it is negative as in accounts: (3.25) or 3.25-. */
    public boolean isAccounting() {
        return accounting;
    }

    /** What parts its thousands, with a space for any kind of space; 0 if nothing does. */
    public int group() {
        return group;
    }

    public boolean hasFraction() {
        return fraction;
    }

    public boolean hasExponent() {
        return exponent;
    }

    /** Whether {@link #unscaled()} holds all the digits. */
    public boolean isShort() {
        return precision <= Decimals.LONG_DIGITS;
    }

    public long unscaled() {
        return negative ? -magnitude : magnitude;
    }

    public int scale() {
        return scale;
    }

    public BigDecimal decimal() {
        return isShort() ? BigDecimal.valueOf(unscaled(), scale) : new BigDecimal(plain, 0, length);
    }

    /** As {@link ValueText#parse} reads it. */
    public String plain() {
        return new String(plain, 0, length);
    }
}
