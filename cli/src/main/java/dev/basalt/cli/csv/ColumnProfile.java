package dev.basalt.cli.csv;

import dev.basalt.formats.text.Escapes;
import dev.basalt.model.ColumnType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Watches every cell of a column, then settles its type. Where two readings are possible, it chooses neither. */
final class ColumnProfile {
    private static final Pattern LOOKS_NUMERIC = Pattern.compile("[-+($€£]{0,2}\\d[-\\d.,/:' ]{0,60}[%)]?");

    private final String name;
    private final @Nullable ColumnType given;
    private final CsvOptions options;
    private final char delimiter;
    /** The notations in which every cell so far has a type. */
    private final List<TypeGuess> guesses = new ArrayList<>();

    private long typedCells;
    private @Nullable String misfit;

    ColumnProfile(String name, @Nullable ColumnType given, CsvOptions options, char delimiter) {
        this.name = name;
        this.given = given;
        this.options = options;
        this.delimiter = delimiter;
        if (given == null || !CsvColumn.isTextual(given)) {
            Arrays.stream(Notation.values())
                    .filter(this::isAllowed)
                    .map(TypeGuess::new)
                    .forEach(guesses::add);
        }
    }

    private boolean isAllowed(Notation notation) {
        return switch (notation) {
            // Between commas, a quoted 1,2 is as likely a list.
            case DECIMAL_COMMA -> options.decimalMark() == null ? delimiter != ',' : usesCommas();
            case GROUPED_WITH_POINT -> !usesCommas();
            case GROUPED_WITH_COMMA -> options.decimalMark() != CsvOptions.DecimalMark.POINT;
            case DAY_FIRST -> options.dateOrder() != CsvOptions.DateOrder.MDY;
            case MONTH_FIRST -> options.dateOrder() != CsvOptions.DateOrder.DMY;
            case STANDARD, YEAR_FIRST -> true;
        };
    }

    private boolean usesCommas() {
        return options.decimalMark() == CsvOptions.DecimalMark.COMMA;
    }

    void add(@Nullable String cell, long line) {
        if (cell == null || guesses.isEmpty()) {
            return;
        }
        String text = cell.strip();
        if (CsvColumn.isNullWord(text)) {
            return;
        }
        for (int i = guesses.size() - 1; i >= 0; i--) {
            if (!guesses.get(i).add(text)) {
                guesses.remove(i);
            }
        }
        if (!guesses.isEmpty()) {
            typedCells++;
        } else if (typedCells > 0 || LOOKS_NUMERIC.matcher(text).matches()) {
            misfit = "line " + line + " has " + Escapes.quoted(cell)
                    + (text.indexOf(',') < 0 ? "" : "; if that is a decimal comma, say --decimal-mark comma");
        }
    }

    boolean isTyped() {
        return typedCells > 0 && !guesses.isEmpty();
    }

    /** Whether a cell of this typed column could have held the text. */
    boolean wouldFit(String text) {
        TypeGuess guess = guesses.getFirst();
        TypeGuess alone = new TypeGuess(guess.notation);
        return CsvColumn.isNullWord(text) || (alone.add(text) && alone.isOfFamily(guess));
    }

    CsvColumn column() {
        String doubt = isTyped() ? doubt() : misfit;
        Notation notation = isTyped() && doubt == null ? guesses.getFirst().notation : Notation.STANDARD;
        if (given != null) {
            boolean commas = usesCommas()
                    && !notation.isGrouped()
                    && Number.class.isAssignableFrom(given.kind().javaType());
            return new CsvColumn(name, given, commas ? Notation.DECIMAL_COMMA : notation, null);
        }
        return new CsvColumn(
                name, isTyped() && doubt == null ? guesses.getFirst().type() : ColumnType.TEXT, notation, doubt);
    }

    /** Why the first guess left cannot be trusted, if it cannot. */
    private @Nullable String doubt() {
        TypeGuess guess = guesses.getFirst();
        if (guess.notation == Notation.DAY_FIRST && guesses.size() > 1) {
            return "its dates read with the day or the month first; say --date-order dmy or mdy";
        }
        if (guess.notation.isGrouped() && !guess.isProved() && options.decimalMark() == null) {
            return "its marks may part thousands, fractions or items; for numbers, say --decimal-mark point or comma";
        }
        if (!guess.notation.isGrouped() && guess.mayGroupThousands() && !isMarkCertain(guess.notation)) {
            return "its marks may part thousands or fractions; if fractions, say --decimal-mark "
                    + (guess.notation == Notation.STANDARD ? "point" : "comma");
        }
        return guess.isBeyondLong()
                ? "it has integers too large for a long; --type " + name + "=decimal makes numbers of them"
                : null;
    }

    /** Semicolons come from places that write a thousand as 1.000. */
    private boolean isMarkCertain(Notation notation) {
        return notation == Notation.DECIMAL_COMMA
                ? usesCommas()
                : options.decimalMark() == null ? delimiter != ';' : !usesCommas();
    }
}
