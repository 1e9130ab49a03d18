package dev.basalt.formats.text;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads ISO 8601 dates and times, with a T or a space between the two. */
public final class TimeText {
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[T ](\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)?(?: ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?))?)?");

    private TimeText() {}

    /** A {@link LocalDate}, a {@link LocalDateTime} or, if the text has a zone, an {@link Instant}; null for other text. */
    public static @Nullable Temporal parse(String text) {
        Matcher parts = TIME.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        try {
            LocalDate date = LocalDate.of(number(text, parts, 1), number(text, parts, 2), number(text, parts, 3));
            if (parts.start(4) < 0) {
                return date;
            }
            int nanos = number(text, parts, 7) * Math.powExact(10, 9 - (parts.end(7) - parts.start(7)));
            LocalDateTime time =
                    date.atTime(number(text, parts, 4), number(text, parts, 5), number(text, parts, 6), nanos);
            String zone = parts.group(8);
            return zone == null ? time : time.toInstant(zone.equals("UTC") ? ZoneOffset.UTC : ZoneOffset.of(zone));
        } catch (DateTimeException notOnTheCalendar) {
            return null;
        }
    }

    private static int number(String text, Matcher parts, int group) {
        return parts.start(group) < 0 ? 0 : Integer.parseInt(text, parts.start(group), parts.end(group), 10);
    }
}
