package dev.basalt.formats.infer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Decimals;
import dev.basalt.formats.text.NumberText;
import dev.basalt.formats.text.TimeScanner;
import dev.basalt.formats.text.TimeText;
import dev.basalt.scan.ColumnBatch;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * One column's cells in a chunk, before its type is known. A cell in one of the commonest spellings is held as a
 * number, from which {@link #spell} gives back the very text; any other is held as UTF-8.
 */
public final class CellColumn {
    static final int NULL = 0;
    static final int TEXT = 1;
    /** Text that was marked so as to be taken for nothing else. */
    static final int VERBATIM = 2;
    /** A JSON array or object. */
    static final int NESTED = 3;
    /** Days. */
    static final int DATE = 4;
    /** Seconds, as in 2013-01-31T10:00:00. */
    static final int TIME = 5;
    /** Seconds, as in 2013-01-31 10:00:00. */
    static final int SPACED_TIME = 6;
    /** Seconds, as in 2013-01-31T10:00:00Z. */
    static final int INSTANT = 7;
    /** Digits. A number with a fraction has this form plus its scale. */
    static final int INTEGER = 8;

    private static final int QUOTED = 0x40;
    private static final int DATE_LENGTH = "2013-01-31".length();
    private static final int TIME_LENGTH = "2013-01-31T10:00:00".length();

    private final byte[] tags = new byte[ColumnBatch.CAPACITY];
    /** For a cell that is held as text, its offset in the high half and its length in the low. */
    private final long[] values = new long[ColumnBatch.CAPACITY];

    private final ByteWriter text = new ByteWriter(0);
    private int lastDate = -1;
    private long lastDay;

    void clear() {
        Arrays.fill(tags, (byte) NULL);
        text.clear();
    }

    void setNull(int row) {
        tags[row] = NULL;
    }

    /** Returns false if the text has an unpaired surrogate. */
    boolean set(int row, char[] chars, int from, int length, boolean quoted) {
        int form = NULL;
        if (length > 0 && chars[from] <= '9') {
            form = length >= DATE_LENGTH && chars[from + 4] == '-'
                    ? readTime(row, chars, from, length)
                    : readNumber(row, chars, from, from + length);
        }
        if (form == NULL) {
            return setText(row, chars, from, length, TEXT, quoted);
        }
        tags[row] = (byte) (quoted ? form | QUOTED : form);
        return true;
    }

    boolean setText(int row, char[] chars, int from, int length, int form, boolean quoted) {
        int start = text.extend(length);
        byte[] bytes = text.array();
        int seen = 0;
        for (int i = 0; i < length; i++) {
            seen |= chars[from + i];
            bytes[start + i] = (byte) chars[from + i];
        }
        if (seen >= 0x80) {
            String cell = new String(chars, from, length);
            if (seen >= Character.MIN_SURROGATE && !UTF_8.newEncoder().canEncode(cell)) {
                return false;
            }
            byte[] encoded = cell.getBytes(UTF_8);
            text.extend(encoded.length - length);
            System.arraycopy(encoded, 0, text.array(), start, encoded.length);
        }
        tags[row] = (byte) (quoted ? form | QUOTED : form);
        values[row] = (long) start << Integer.SIZE | (text.length() - start);
        return true;
    }

    private int readNumber(int row, char[] chars, int from, int to) {
        boolean negative = chars[from] == '-';
        int first = negative ? from + 1 : from;
        if (to - first > Decimals.LONG_DIGITS) {
            return NULL;
        }
        long value = 0;
        int point = to;
        for (int i = first; i < to; i++) {
            int digit = chars[i] - '0';
            if (digit >= 0 && digit <= 9) {
                value = value * 10 + digit;
            } else if (chars[i] == '.' && point == to && i + 1 < to) {
                point = i;
            } else {
                return NULL;
            }
        }
        if (point == first || (chars[first] == '0' && point > first + 1) || (negative && value == 0)) {
            return NULL;
        }
        values[row] = negative ? -value : value;
        return point == to ? INTEGER : INTEGER + to - point - 1;
    }

    private int readTime(int row, char[] chars, int from, int length) {
        boolean zoned = length == TIME_LENGTH + 1 && chars[from + TIME_LENGTH] == 'Z';
        int century = pair(chars, from);
        int year = pair(chars, from + 2);
        int month = pair(chars, from + 5);
        int day = pair(chars, from + 8);
        if ((century | year | month | day) < 0 || chars[from + 7] != '-') {
            return NULL;
        }
        int date = ((century * 100 + year) * 100 + month) * 100 + day;
        if (date != lastDate) {
            lastDate = date;
            lastDay = TimeScanner.epochDay(century * 100 + year, month, day);
        }
        if (lastDay == TimeScanner.NO_SUCH_DAY || (length != TIME_LENGTH && !zoned)) {
            values[row] = lastDay;
            return length == DATE_LENGTH && lastDay != TimeScanner.NO_SUCH_DAY ? DATE : NULL;
        }
        int hour = pair(chars, from + 11);
        int minute = pair(chars, from + 14);
        int second = pair(chars, from + 17);
        if ((hour | minute | second | (23 - hour) | (59 - minute) | (59 - second)) < 0
                || chars[from + 13] != ':'
                || chars[from + 16] != ':') {
            return NULL;
        }
        values[row] = lastDay * TimeScanner.DAY_SECONDS + hour * 3600L + minute * 60L + second;
        char separator = chars[from + DATE_LENGTH];
        return separator == 'T' ? (zoned ? INSTANT : TIME) : separator == ' ' && !zoned ? SPACED_TIME : NULL;
    }

    /** Two digits' value, or a negative number. */
    private static int pair(char[] chars, int at) {
        int tens = chars[at] - '0';
        int ones = chars[at + 1] - '0';
        return (tens * 10 + ones) | ((tens | ones | (9 - tens) | (9 - ones)) >> 31);
    }

    int form(int row) {
        return tags[row] & ~QUOTED;
    }

    boolean isQuoted(int row) {
        return (tags[row] & QUOTED) != 0;
    }

    /** Where the run of cells that have this one's form and quoting ends. */
    int runEnd(int row, int rows) {
        int same = row + 1 < rows ? Arrays.mismatch(tags, row, rows - 1, tags, row + 1, rows) : -1;
        return same < 0 ? rows : row + same + 1;
    }

    long value(int row) {
        return values[row];
    }

    /** Makes the cell one that is held as text, so that {@link #from} and {@link #to} apply. */
    void spell(int row) {
        int form = form(row);
        if (form < DATE) {
            return;
        }
        int start = text.length();
        write(text, form, values[row]);
        tags[row] = (byte) ((tags[row] & QUOTED) | TEXT);
        values[row] = (long) start << Integer.SIZE | (text.length() - start);
    }

    private static void write(ByteWriter out, int form, long value) {
        switch (form) {
            case DATE -> TimeText.writeDate(out, value);
            case TIME -> TimeText.writeSeconds(out, value, 'T');
            case SPACED_TIME -> TimeText.writeSeconds(out, value, ' ');
            case INSTANT -> TimeText.writeSeconds(out, value, 'T');
            default -> NumberText.write(out, value, form - INTEGER);
        }
        if (form == INSTANT) {
            out.fixedByte('Z');
        }
    }

    byte[] bytes() {
        return text.array();
    }

    int from(int row) {
        return (int) (values[row] >>> Integer.SIZE);
    }

    int to(int row) {
        return from(row) + (int) values[row];
    }

    String string(int row) {
        if (form(row) < DATE) {
            return new String(bytes(), from(row), to(row) - from(row), UTF_8);
        }
        ByteWriter out = new ByteWriter();
        write(out, form(row), values[row]);
        return new String(out.toArray(), UTF_8);
    }

    void writeTo(ByteWriter out, int rows) {
        int used = rows;
        while (used > 0 && tags[used - 1] == NULL) {
            used--;
        }
        boolean uniform = used > 0 && runEnd(0, used) == used;
        out.fixedInt(used).flag(uniform).raw(tags, 0, uniform ? 1 : used);
        int at = out.extend(used * Long.BYTES);
        ByteBuffer.wrap(out.array(), at, used * Long.BYTES)
                .order(ByteOrder.nativeOrder())
                .asLongBuffer()
                .put(values, 0, used);
        out.fixedInt(text.length()).raw(text.array(), 0, text.length());
    }

    /** Reads what {@link #writeTo} wrote, from a little-endian buffer. */
    void readFrom(ByteBuffer in) {
        clear();
        int used = in.getInt();
        if (in.get() != 0) {
            Arrays.fill(tags, 0, used, in.get());
        } else {
            in.get(tags, 0, used);
        }
        in.slice().order(ByteOrder.nativeOrder()).asLongBuffer().get(values, 0, used);
        in.position(in.position() + used * Long.BYTES);
        int length = in.getInt();
        text.extend(length);
        in.get(text.array(), 0, length);
    }
}
