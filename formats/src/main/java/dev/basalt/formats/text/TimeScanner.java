package dev.basalt.formats.text;

import dev.basalt.core.row.Decimals;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;

/** Reads a date, with any time and zone, in the usual spellings, and holds what it found until the next scan. */
public final class TimeScanner {
    public static final long NO_SUCH_DAY = Long.MIN_VALUE;
    public static final int DAY_SECONDS = 86_400;

    private static final int SHORTEST = "1/1/24".length();
    private static final int LONGEST = 64;
    private static final int MAX_DIGITS = 9;
    private static final int MAX_OFFSET_HOURS = 18;
    /** As in POSIX: 69 is 1969, and 68 is 2068. */
    private static final int CENTURY_PIVOT = 69;

    private static final String[] MONTHS = {
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december"
    };
    private static final String[] WEEKDAYS = {
        "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
    };

    private byte[] text = new byte[0];
    private int at;
    private int end;
    /** How many digits the last number had. */
    private int digits;

    private long seconds;
    private int nanos;
    private boolean clock;
    private boolean zoned;
    private boolean orderMatters;
    private boolean shortYear;

    public static long epochDay(int year, int month, int day) {
        return month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(year))
                ? NO_SUCH_DAY
                : LocalDate.of(year, month, day).toEpochDay();
    }

    /** Whether the UTF-8, which has no padding, is on the calendar when 04/05/2024 is read as {@code dayFirst} says. */
    public boolean scan(byte[] bytes, int from, int to, boolean dayFirst) {
        orderMatters = false;
        if (to - from < SHORTEST || to - from > LONGEST) {
            return false;
        }
        text = bytes;
        at = from;
        end = to;
        nanos = 0;
        zoned = false;
        shortYear = false;
        if (name(WEEKDAYS) > 0) {
            skip(',');
            skipSpace();
        }
        long day = Words.isLetter(peek()) ? scanMonthNameFirst() : scanNumberFirst(dayFirst);
        if (day == NO_SUCH_DAY) {
            return false;
        }
        seconds = day * DAY_SECONDS;
        clock = at < end;
        return !clock || (scanClock() && at == end);
    }

    private long scanMonthNameFirst() {
        int month = name(MONTHS);
        if (month <= 0 || !skipSeparator()) {
            return NO_SUCH_DAY;
        }
        int day = number();
        skipOrdinal();
        return digits > 2 ? NO_SUCH_DAY : scanLastYear(skipSeparator(), month, day);
    }

    private long scanNumberFirst(boolean dayFirst) {
        int sign = skip('-') ? -1 : skip('+') ? 1 : 0;
        int first = number();
        int separator = peek();
        if (sign != 0 ? digits >= 4 && separator == '-' : digits == 4) {
            return scanAfterYear(sign < 0 ? -first : first, separator);
        }
        int firstDigits = digits;
        if (sign != 0 || firstDigits < 1 || firstDigits > 2) {
            return NO_SUCH_DAY;
        }
        boolean ordinal = skipOrdinal();
        boolean parted = skipSeparator();
        if (Words.isLetter(peek())) {
            int month = name(MONTHS);
            return scanLastYear(skipSeparator() || !parted, month, first);
        }
        int second = number();
        int secondDigits = digits;
        if (ordinal || !isDateMark(separator) || secondDigits > 2) {
            return NO_SUCH_DAY;
        }
        orderMatters = first != second;
        long day = scanLastYear(skip(separator), dayFirst ? second : first, dayFirst ? first : second);
        boolean version = shortYear && separator == '.' && firstDigits + secondDigits < 4;
        return version ? NO_SUCH_DAY : day;
    }

    private long scanAfterYear(int year, int separator) {
        if (!isDateMark(separator)) {
            return NO_SUCH_DAY;
        }
        at++;
        digits = 0;
        int month = Words.isLetter(peek()) ? name(MONTHS) : number();
        if (digits > 2 || !skip(separator)) {
            return NO_SUCH_DAY;
        }
        int day = number();
        return digits > 2 ? NO_SUCH_DAY : epochDay(year, month, day);
    }

    private long scanLastYear(boolean parted, int month, int day) {
        int year = number();
        shortYear = digits == 2;
        if (!parted || (digits != 4 && !shortYear)) {
            return NO_SUCH_DAY;
        }
        return epochDay(shortYear ? year + (year < CENTURY_PIVOT ? 2000 : 1900) : year, month, day);
    }

    private boolean scanClock() {
        // Web servers' logs put a colon between the date and the time.
        if (!skipWord("t") && !skip(':') && !skip(',') && peek() != ' ') {
            return false;
        }
        skipSpace();
        int hour = number();
        int minute = digits >= 1 && digits <= 2 && skip(':') ? sixtieths() : -1;
        int second = 0;
        if (skip(':')) {
            second = sixtieths();
            if (skip('.') || skip(',')) {
                nanos = number() * (int) Decimals.powerOfTen(MAX_DIGITS - digits);
                second = digits == 0 ? -1 : second;
            }
        }
        skipSpace();
        boolean morning = skipWord("am");
        if (morning || skipWord("pm")) {
            hour = hour < 1 || hour > 12 ? -1 : hour % 12 + (morning ? 0 : 12);
            skipSpace();
        }
        seconds += hour * 3600L + minute * 60L + second;
        return hour >= 0 && hour < 24 && minute >= 0 && second >= 0 && scanZone();
    }

    private boolean scanZone() {
        zoned = at < end;
        if (!zoned || skipWord("z") || ((skipWord("utc") || skipWord("gmt")) && at == end)) {
            return true;
        }
        int sign = skip('-') ? -1 : skip('+') ? 1 : 0;
        int written = number();
        int length = digits;
        int hours = length == 4 ? written / 100 : written;
        int minutes = length == 4 ? written % 100 : skip(':') ? sixtieths() : 0;
        seconds -= sign * (hours * 3600L + minutes * 60L);
        return sign != 0 && (length == 2 || length == 4) && hours <= MAX_OFFSET_HOURS && minutes >= 0 && minutes < 60;
    }

    private int sixtieths() {
        int value = number();
        return digits == 2 && value < 60 ? value : -1;
    }

    private int number() {
        int value = 0;
        for (digits = 0; digits < MAX_DIGITS && Words.isDigit(peek()); digits++) {
            value = value * 10 + (text[at++] - '0');
        }
        return value;
    }

    /** Takes a name, or its first three or four letters, and returns its place from 1; 0 if there is none. */
    private int name(String[] names) {
        int length = 0;
        while (at + length < end && Words.isLetter(text[at + length])) {
            length++;
        }
        for (int i = 0; length >= 3 && i < names.length; i++) {
            if ((length == names[i].length() || length <= Math.min(4, names[i].length()))
                    && startsWith(names[i], length)) {
                at += length;
                return i + 1;
            }
        }
        return 0;
    }

    private boolean skipOrdinal() {
        return skipWord("st") || skipWord("nd") || skipWord("rd") || skipWord("th");
    }

    private boolean skipWord(String word) {
        boolean found = at + word.length() <= end && startsWith(word, word.length());
        at += found ? word.length() : 0;
        return found;
    }

    private boolean startsWith(String lower, int length) {
        for (int i = 0; i < length; i++) {
            if ((text[at + i] | 0x20) != lower.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean skipSeparator() {
        boolean marked = skip('-') || skip('/') || skip('.') || skip(',');
        return skipSpace() || marked;
    }

    private boolean skipSpace() {
        int start = at;
        at = Words.isNarrowSpace(text, at, end) ? at + 3 : Words.start(text, at, end);
        return at > start;
    }

    private boolean skip(int c) {
        boolean found = at < end && text[at] == c;
        at += found ? 1 : 0;
        return found;
    }

    private int peek() {
        return at < end ? text[at] : 0;
    }

    private static boolean isDateMark(int c) {
        return c == '-' || c == '/' || c == '.';
    }

    /** From 1970, in UTC if there is a zone. */
    public long seconds() {
        return seconds;
    }

    public int nanos() {
        return nanos;
    }

    public boolean hasClock() {
        return clock;
    }

    public boolean hasZone() {
        return zoned;
    }

    /** Whether the other order of day and month would read differently. This holds after a failed scan too. */
    public boolean orderMatters() {
        return orderMatters;
    }

    public boolean hasShortYear() {
        return shortYear;
    }

    /** A {@link LocalDate}, a {@link LocalDateTime} or, if there is a zone, an {@link Instant}. */
    public Temporal value() {
        if (zoned) {
            return Instant.ofEpochSecond(seconds, nanos);
        }
        LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC);
        return clock ? time : time.toLocalDate();
    }
}
