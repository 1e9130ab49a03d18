package dev.basalt.cli.csv;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A way of writing numbers or dates. A column keeps to one. */
enum Notation {
    STANDARD,
    DECIMAL_COMMA,
    /** As in 1,234.5 or 1 234.5. */
    GROUPED_WITH_POINT,
    /** As in 1.234,5 or 1 234,5. */
    GROUPED_WITH_COMMA,
    YEAR_FIRST,
    DAY_FIRST,
    MONTH_FIRST;

    private static final Pattern GROUPS_THEN_POINT =
            Pattern.compile("-?[1-9]\\d{0,2}([,\\h])\\d{3}(?:\\1\\d{3}){0,12}(?:\\.\\d+)?");
    private static final Pattern GROUPS_THEN_COMMA =
            Pattern.compile("-?[1-9]\\d{0,2}([.\\h])\\d{3}(?:\\1\\d{3}){0,12}(?:,\\d+)?");
    private static final Pattern YEAR_LEADS = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)([T ].*|)");
    private static final Pattern YEAR_TRAILS = Pattern.compile("(\\d\\d?)([-/.])(\\d\\d?)\\2(\\d{4})([T ].*|)");

    /** The cell in standard notation, or null if it is not written in this one. */
    @Nullable
    String standardise(String cell) {
        return switch (this) {
            case STANDARD -> cell.startsWith("−") ? "-" + cell.substring(1) : cell;
            case GROUPED_WITH_POINT -> STANDARD.standardise(ungrouped(cell, GROUPS_THEN_POINT));
            case GROUPED_WITH_COMMA -> DECIMAL_COMMA.standardise(ungrouped(cell, GROUPS_THEN_COMMA));
            case DECIMAL_COMMA -> cell.indexOf('.') < 0 ? cell.replace(',', '.') : null;
            case YEAR_FIRST -> isoDate(YEAR_LEADS.matcher(cell), 1, 3, 4);
            case DAY_FIRST -> isoDate(YEAR_TRAILS.matcher(cell), 4, 3, 1);
            case MONTH_FIRST -> isoDate(YEAR_TRAILS.matcher(cell), 4, 1, 3);
        };
    }

    boolean isGrouped() {
        return this == GROUPED_WITH_POINT || this == GROUPED_WITH_COMMA;
    }

    /** Whether the cell has both groups and a fraction, as no list, code or other kind of number would. */
    boolean isProvedBy(String cell) {
        return isGrouped()
                && cell.indexOf(this == GROUPED_WITH_POINT ? '.' : ',') >= 0
                && (this == GROUPED_WITH_POINT ? GROUPS_THEN_POINT : GROUPS_THEN_COMMA)
                        .matcher(cell)
                        .matches();
    }

    private static String ungrouped(String cell, Pattern grouped) {
        if (cell.length() < "1,000".length()) {
            return cell;
        }
        Matcher number = grouped.matcher(cell);
        return number.matches() ? cell.replace(number.group(1), "") : cell;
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
