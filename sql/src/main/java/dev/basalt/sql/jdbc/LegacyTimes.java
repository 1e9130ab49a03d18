package dev.basalt.sql.jdbc;

import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Converts between {@code java.time}'s zoneless values and {@code java.sql}'s, which count milliseconds. What is kept is
 * the reading of the clock in the calendar's zone, or in the JVM's when there is no calendar.
 */
final class LegacyTimes {
    private LegacyTimes() {}

    @SuppressWarnings("JavaUtilDate") // JDBC's classes extend it.
    static LocalDate localDate(Date date, @Nullable Calendar zone) {
        return reading(date.getTime(), zone).toLocalDate();
    }

    static LocalDateTime localDateTime(Timestamp time, @Nullable Calendar zone) {
        return reading(time.getTime(), zone).withNano(time.getNanos());
    }

    /** Null for a day that the zone or the old calendar skipped. */
    static @Nullable Date date(LocalDate day, @Nullable Calendar zone) {
        Date date = new Date(millis(day.atStartOfDay(), zone));
        return localDate(date, zone).equals(day) ? date : null;
    }

    /** Null for a time that the zone skipped, as it does when summer time begins. */
    static @Nullable Timestamp timestamp(LocalDateTime reading, @Nullable Calendar zone) {
        Timestamp time = new Timestamp(millis(reading, zone));
        time.setNanos(reading.get(ChronoField.NANO_OF_SECOND));
        return localDateTime(time, zone).equals(reading) ? time : null;
    }

    /** By way of a calendar, since these classes are Julian before 1582 and know no local mean time. */
    private static long millis(LocalDateTime reading, @Nullable Calendar zone) {
        return builder(zone)
                .setDate(reading.getYear(), reading.getMonthValue() - 1, reading.getDayOfMonth())
                .setTimeOfDay(reading.getHour(), reading.getMinute(), reading.getSecond())
                .build()
                .getTimeInMillis();
    }

    private static LocalDateTime reading(long millis, @Nullable Calendar zone) {
        Calendar fields = builder(zone).setInstant(millis).build();
        int year = fields.get(Calendar.YEAR);
        return LocalDate.of(
                        fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                        fields.get(Calendar.MONTH) + 1,
                        1)
                .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(fields.get(Calendar.HOUR_OF_DAY), fields.get(Calendar.MINUTE), fields.get(Calendar.SECOND));
    }

    private static Calendar.Builder builder(@Nullable Calendar zone) {
        return new Calendar.Builder()
                .setCalendarType("gregory")
                .setTimeZone(zone == null ? TimeZone.getDefault() : zone.getTimeZone());
    }
}
