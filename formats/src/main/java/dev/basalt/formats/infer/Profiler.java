package dev.basalt.formats.infer;

import com.google.common.base.Ascii;
import dev.basalt.formats.text.NumberScanner;
import dev.basalt.formats.text.TimeScanner;
import dev.basalt.formats.text.Words;
import dev.basalt.scan.ColumnBatch;
import org.jspecify.annotations.Nullable;

/** Finds the traits of a chunk's cells. For one thread. */
final class Profiler {
    /** After so many words, and more words than values, the rest of a chunk's column is not worth reading. */
    private static final int ENOUGH_WORDS = 16;

    private static final int EXAMPLE_CHARACTERS = 200;
    private static final long FIRST_NANO_SECOND = Long.MIN_VALUE / 1_000_000_000;
    private static final long LAST_NANO_SECOND = Long.MAX_VALUE / 1_000_000_000 - 1;

    private final Dialect dialect;
    private final NumberScanner number = new NumberScanner();
    private final TimeScanner time = new TimeScanner();
    private Profile profile = new Profile();
    private CellColumn cells = new CellColumn();
    private long[] lines = new long[0];

    Profiler(Dialect dialect) {
        this.dialect = dialect;
    }

    /** The {@code opening} is the column's profile in the file's first chunk, if that is an earlier one. */
    Profile profile(CellColumn column, int rows, long[] rowLines, @Nullable Profile opening) {
        profile = opening == null ? new Profile() : opening.sequel();
        boolean words = opening != null && opening.count(Trait.WORD) > ColumnBatch.CAPACITY / 2;
        cells = column;
        lines = rowLines;
        for (int from = 0, to; from < rows; from = to) {
            to = cells.runEnd(from, rows);
            int form = cells.form(from);
            switch (form) {
                case CellColumn.NULL -> {}
                case CellColumn.TEXT -> {
                    if (words) {
                        addFamily(Trait.WORD, from, to);
                    } else {
                        addTexts(from, to);
                    }
                }
                case CellColumn.VERBATIM -> addFamily(Trait.WORD, from, to);
                case CellColumn.NESTED -> addFamily(Trait.NESTED, from, to);
                case CellColumn.DATE, CellColumn.TIME, CellColumn.SPACED_TIME, CellColumn.INSTANT ->
                    addTimes(form, from, to);
                default -> addNumbers(form - CellColumn.INTEGER, from, to);
            }
        }
        return profile;
    }

    private void addTimes(int form, int from, int to) {
        addValues(form == CellColumn.INSTANT ? Trait.ZONED_TIME : Trait.LOCAL_TIME, from, to);
        if (form != CellColumn.DATE) {
            note(Trait.CLOCK, from);
        }
        long unit = form == CellColumn.DATE ? TimeScanner.DAY_SECONDS : 1;
        for (int row = from; row < to; row++) {
            noteFarYear(cells.value(row) * unit, row);
        }
    }

    private void noteFarYear(long seconds, int row) {
        if (seconds < FIRST_NANO_SECOND || seconds > LAST_NANO_SECOND) {
            note(Trait.FAR_YEAR, row);
        }
    }

    private void addNumbers(int scale, int from, int to) {
        boolean eitherMark = scale == 0 || isLiteral(from);
        int start = from;
        for (; !eitherMark && start < to && !profile.has(Trait.NOT_COMMA); start++) {
            cells.spell(start);
            addText(start);
        }
        if (start == to) {
            return;
        }
        addValues(Trait.NUMBER, start, to);
        long signs = 0;
        long magnitudes = 0;
        for (int row = start; row < to; row++) {
            signs |= cells.value(row);
            magnitudes |= Math.abs(cells.value(row));
        }
        if (signs < 0) {
            note(Trait.NEGATIVE, start);
        }
        int telling = scale == 0 && NumberRange.hasFewDigits(magnitudes) ? start + 1 : to;
        for (int row = start; row < telling; row++) {
            profile.withPoint.add(cells.value(row), scale);
            if (eitherMark) {
                profile.withComma.add(cells.value(row), scale);
            }
        }
    }

    private void addTexts(int from, int to) {
        for (int row = from; row < to; row++) {
            long words = profile.count(Trait.WORD);
            if (words > ENOUGH_WORDS && 2 * words > row) {
                profile.count(Trait.WORD, to - row);
                return;
            }
            addText(row);
        }
    }

    private void addText(int row) {
        byte[] text = cells.bytes();
        int from = Words.start(text, cells.from(row), cells.to(row));
        int to = Words.end(text, from, cells.to(row));
        switch (Words.meaning(text, from, to)) {
            case NULL -> note(Trait.NULL_WORD, row);
            case TRUE, FALSE -> addValues(Trait.BOOLEAN, row, row + 1);
            case NAN -> {
                note(Trait.NAN, row);
                noteQuotes(row);
            }
            case INFINITY, MINUS_INFINITY -> {
                note(Trait.INFINITY, row);
                addValues(Trait.NUMBER, row, row + 1);
            }
            case NONE -> {
                if (!addNumber(text, from, to, row) && !addTime(text, from, to, row)) {
                    addFamily(Trait.WORD, row, row + 1);
                }
            }
        }
    }

    private boolean addNumber(byte[] text, int from, int to, int row) {
        boolean literal = isLiteral(row);
        boolean point = number.scan(text, from, to, '.');
        int pointScale = number.scale();
        if (point) {
            addReading(profile.withPoint, literal, row);
        }
        boolean comma = literal ? point : number.scan(text, from, to, ',');
        if (comma) {
            addReading(profile.withComma, literal, row);
        }
        if (!point && !comma) {
            return false;
        }
        if (point != comma) {
            note(point ? Trait.NOT_COMMA : Trait.NOT_POINT, row);
        } else if (pointScale != number.scale()) {
            note(Trait.MARK_MATTERS, row);
        }
        addValues(Trait.NUMBER, row, row + 1);
        return true;
    }

    private void addReading(NumberRange range, boolean literal, int row) {
        range.add(number);
        if (number.hasLeadingZero()) {
            note(Trait.LEADING_ZERO, row);
        }
        if (number.hasBareExponent() && !literal) {
            note(Trait.BARE_EXPONENT, row);
        }
        if (number.isNegative() || number.hasPlus()) {
            note(number.hasPlus() ? Trait.PLUS : number.isAccounting() ? Trait.ACCOUNTING : Trait.NEGATIVE, row);
        }
    }

    private boolean addTime(byte[] text, int from, int to, int row) {
        boolean dayFirst = time.scan(text, from, to, true);
        if (dayFirst) {
            addTimeReading(row);
        }
        boolean zoned = time.hasZone();
        if (time.orderMatters()) {
            boolean monthFirst = time.scan(text, from, to, false);
            if (monthFirst) {
                addTimeReading(row);
                zoned = time.hasZone();
            } else if (!dayFirst) {
                return false;
            }
            note(
                    dayFirst == monthFirst
                            ? Trait.ORDER_MATTERS
                            : dayFirst ? Trait.NOT_MONTH_FIRST : Trait.NOT_DAY_FIRST,
                    row);
        } else if (!dayFirst) {
            return false;
        }
        addValues(zoned ? Trait.ZONED_TIME : Trait.LOCAL_TIME, row, row + 1);
        return true;
    }

    private void addTimeReading(int row) {
        noteFarYear(time.seconds(), row);
        if (time.hasClock()) {
            note(Trait.CLOCK, row);
        }
        if (time.hasShortYear()) {
            note(Trait.SHORT_YEAR, row);
        }
        if (time.nanos() % 1000 != 0) {
            note(Trait.NANOSECONDS, row);
        }
    }

    private boolean isLiteral(int row) {
        return dialect.json() && !cells.isQuoted(row);
    }

    private void addValues(Trait family, int from, int to) {
        addFamily(family, from, to);
        noteQuotes(from);
    }

    private void noteQuotes(int row) {
        if (!cells.isQuoted(row)) {
            note(Trait.BARE, row);
        } else if (!profile.has(Trait.MARKED_AS_TEXT)
                && (dialect.json() || cells.string(row).indexOf(dialect.delimiter()) < 0)) {
            note(Trait.MARKED_AS_TEXT, row);
        }
    }

    private void addFamily(Trait family, int from, int to) {
        note(family, from);
        profile.count(family, to - from);
    }

    private void note(Trait trait, int row) {
        if (!profile.has(trait)) {
            profile.setExample(
                    trait, new Profile.Example(lines[row], Ascii.truncate(cells.string(row), EXAMPLE_CHARACTERS, "")));
        }
    }
}
