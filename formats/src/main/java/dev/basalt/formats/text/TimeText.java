package dev.basalt.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.io.ByteWriter;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Prints dates and times in ISO 8601, and reads any spelling that can mean only one. */
public final class TimeText {
    private static final int LAST_PLAIN_YEAR = 9999;

    private TimeText() {}

    /** As {@link TimeScanner#value()}; null for other text. */
    static @Nullable Temporal parse(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        TimeScanner time = new TimeScanner();
        return time.scan(bytes, 0, bytes.length, true) && !time.orderMatters() && !time.hasShortYear()
                ? time.value()
                : null;
    }

    public static void writeDate(ByteWriter out, long epochDay) {
        LocalDate date = LocalDate.ofEpochDay(epochDay);
        int year = date.getYear();
        if (year < 0 || year > LAST_PLAIN_YEAR) {
            out.raw(date.toString().getBytes(UTF_8));
            return;
        }
        int at = out.extend("2013-01-31".length());
        byte[] bytes = out.array();
        NumberText.putPair(bytes, at, year / 100);
        NumberText.putPair(bytes, at + 2, year % 100);
        putField(bytes, at + 4, '-', date.getMonthValue());
        putField(bytes, at + 7, '-', date.getDayOfMonth());
    }

    /** The date, then {@code separator}, then the time of day in whole seconds. */
    public static void writeSeconds(ByteWriter out, long epochSecond, char separator) {
        writeDate(out, Math.floorDiv(epochSecond, TimeScanner.DAY_SECONDS));
        int second = Math.floorMod(epochSecond, TimeScanner.DAY_SECONDS);
        int at = out.extend("T10:00:00".length());
        byte[] bytes = out.array();
        putField(bytes, at, separator, second / 3600);
        putField(bytes, at + 3, ':', second / 60 % 60);
        putField(bytes, at + 6, ':', second % 60);
    }

    /** As the JDK does, this prints an instant's fraction in threes, and a local time's without its last zeros. */
    static void write(ByteWriter out, long epochSecond, int nanos, boolean zoned) {
        writeSeconds(out, epochSecond, 'T');
        if (nanos != 0) {
            int step = zoned ? 1000 : 10;
            int digits = 9;
            int fraction = nanos;
            for (; fraction % step == 0; fraction /= step) {
                digits -= zoned ? 3 : 1;
            }
            NumberText.writeDigits(out.fixedByte('.'), fraction, digits);
        }
        if (zoned) {
            out.fixedByte('Z');
        }
    }

    static String format(Instant time, boolean zoned) {
        ByteWriter out = new ByteWriter();
        write(out, time.getEpochSecond(), time.getNano(), zoned);
        return new String(out.array(), 0, out.length(), UTF_8);
    }

    private static void putField(byte[] bytes, int at, char before, int value) {
        bytes[at] = (byte) before;
        NumberText.putPair(bytes, at + 1, value);
    }
}
