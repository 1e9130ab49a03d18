package dev.basalt.query.expr;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.row.Decimals;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;

/** Reads a date with an optional time and offset, such as {@code 2024-5-6 07:08:09.5+02}, from bytes. For one thread. */
final class TimeText {
    private static final int NANO_DIGITS = 9;
    private static final int MAX_OFFSET_MINUTES = 18 * 60;

    private byte[] text = {};
    private int at;
    private int end;
    private boolean valid;
    private long epochSecond;
    private int nano;

    /** The time in UTC. */
    static LocalDateTime parse(String text, ColumnType wanted) {
        byte[] bytes = text.getBytes(UTF_8);
        TimeText time = new TimeText();
        try {
            if (time.read(bytes, 0, bytes.length)) {
                return LocalDateTime.ofEpochSecond(time.epochSecond, time.nano, ZoneOffset.UTC);
            }
        } catch (DateTimeException _) {
            throw DataException.outOfRange(wanted);
        }
        throw DataException.malformed(text, wanted);
    }

    /** A date is the day that the time lies in, and a timestamp the nearest, unless it must be exact. */
    static Expr cast(Expr operand, ColumnType to, boolean exactly) {
        return new RowFunction(to, List.of(operand), true, () -> {
            TimeText time = new TimeText();
            return call -> {
                if (!time.read(call.array(0), call.start(0), call.length(0))) {
                    throw DataException.malformed(call.text(0), to);
                } else if (exactly && !time.isWholeIn(to)) {
                    throw Times.inexact(parse(call.text(0), to), to);
                }
                call.give(time.ticks(to));
            };
        });
    }

    private boolean isWholeIn(ColumnType type) {
        return type.kind() == ColumnType.Kind.DATE
                ? nano == 0 && epochSecond % Times.SECONDS_PER_DAY == 0
                : nano % Decimals.powerOfTen(NANO_DIGITS - type.scale()) == 0;
    }

    private long ticks(ColumnType type) {
        if (type.kind() == ColumnType.Kind.DATE) {
            return Types.checked(type, Math.floorDiv(epochSecond, Times.SECONDS_PER_DAY));
        }
        long perSecond = Decimals.powerOfTen(type.scale());
        long nanosPerTick = Decimals.powerOfTen(NANO_DIGITS - type.scale());
        // The earliest ticks fit a long, though the start of their second does not.
        int borrowed = epochSecond < 0 ? 1 : 0;
        try {
            return Math.addExact(
                    Math.multiplyExact(epochSecond + borrowed, perSecond),
                    (nano + nanosPerTick / 2) / nanosPerTick - borrowed * perSecond);
        } catch (ArithmeticException _) {
            throw DataException.outOfRange(type);
        }
    }

    private boolean read(byte[] bytes, int offset, int length) {
        text = bytes;
        at = offset;
        end = offset + length;
        valid = true;
        nano = 0;
        while (at < end && Character.isWhitespace(text[at])) {
            at++;
        }
        while (at < end && Character.isWhitespace(text[end - 1])) {
            end--;
        }
        int year = sign() * number(4, 9, Integer.MAX_VALUE);
        int month = after('-').number(1, 2, 12);
        int day = after('-').number(1, 2, 31);
        if (!valid || month == 0 || day == 0 || day > Month.of(month).length(Year.isLeap(year))) {
            return false;
        }
        epochSecond = LocalDate.of(year, month, day).toEpochDay() * Times.SECONDS_PER_DAY;
        if (accept(' ') || accept('t')) {
            epochSecond += secondOfDay() - 60L * offsetMinutes();
        }
        return valid && at == end;
    }

    private int secondOfDay() {
        int second = 3600 * number(1, 2, 23) + 60 * after(':').number(2, 2, 59);
        if (accept(':')) {
            second += number(2, 2, 59);
            if (accept('.')) {
                int start = at;
                nano = (int)
                        (number(1, NANO_DIGITS, Integer.MAX_VALUE) * Decimals.powerOfTen(NANO_DIGITS - (at - start)));
            }
        }
        return second;
    }

    private int offsetMinutes() {
        accept(' ');
        if (at == end || accept('z')) {
            return 0;
        } else if (accept('u')) {
            valid &= accept('t') && accept('c');
            return 0;
        }
        valid &= text[at] == '+' || text[at] == '-';
        int sign = sign();
        int minutes = 60 * number(2, 2, 18);
        if (accept(':') || at < end) {
            minutes += number(2, 2, 59);
        }
        valid &= minutes <= MAX_OFFSET_MINUTES;
        return sign * minutes;
    }

    private int sign() {
        return !accept('+') && accept('-') ? -1 : 1;
    }

    private TimeText after(char separator) {
        valid &= accept(separator);
        return this;
    }

    /** A letter matches in either case. */
    private boolean accept(char wanted) {
        boolean found = at < end && (text[at] == wanted || (wanted >= 'a' && text[at] == wanted - ('a' - 'A')));
        at += found ? 1 : 0;
        return found;
    }

    private int number(int leastDigits, int mostDigits, int greatest) {
        int start = at;
        int value = 0;
        while (at < end && at - start < mostDigits && text[at] >= '0' && text[at] <= '9') {
            value = 10 * value + text[at++] - '0';
        }
        valid &= at - start >= leastDigits && value <= greatest;
        return value;
    }
}
