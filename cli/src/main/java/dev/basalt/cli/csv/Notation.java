package dev.basalt.cli.csv;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A way of writing numbers or dates. A column keeps to one. */
enum Notation {
    STANDARD,
    DECIMAL_COMMA,
    YEAR_FIRST,
    DAY_FIRST,
    MONTH_FIRST;

    private static final Pattern YEAR_LEADS = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)([T ].*|)");
    private static final Pattern YEAR_TRAILS = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4})([T ].*|)");

    /** The cell in standard notation, or null if it is not written in this one. */
    @Nullable
    String standardise(String cell) {
        return switch (this) {
            case STANDARD -> cell;
            case DECIMAL_COMMA -> cell.indexOf('.') < 0 ? cell.replace(',', '.') : null;
            case YEAR_FIRST -> isoDate(YEAR_LEADS.matcher(cell), 1, 3, 4);
            case DAY_FIRST -> isoDate(YEAR_TRAILS.matcher(cell), 4, 3, 1);
            case MONTH_FIRST -> isoDate(YEAR_TRAILS.matcher(cell), 4, 1, 3);
        };
    }

    private static @Nullable String isoDate(Matcher parts, int year, int month, int day) {
        return parts.matches()
                ? parts.group(year) + "-" + twoDigits(parts.group(month)) + "-" + twoDigits(parts.group(day))
                        + parts.group(5)
                : null;
    }

    private static String twoDigits(String digits) {
        return digits.length() == 1 ? "0" + digits : digits;
    }
}
