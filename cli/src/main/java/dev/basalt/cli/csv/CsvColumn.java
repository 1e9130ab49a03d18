package dev.basalt.cli.csv;

import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A column of a file, with the type that its cells are read as. */
public final class CsvColumn {
    private static final Set<String> NULL_WORDS =
            Set.of("", "-", "na", "n/a", "#n/a", "<na>", "null", "none", "nil", "\\n");
    private static final int LONGEST_NULL_WORD = 4;

    private final Column column;
    private final Notation notation;
    private final boolean textual;
    private final @Nullable String whyText;

    CsvColumn(String name, ColumnType type, Notation notation, @Nullable String whyText) {
        this.column = new Column(1, name, type, true);
        this.notation = notation;
        this.textual = isTextual(type);
        this.whyText = whyText;
    }

    public String name() {
        return column.name();
    }

    public ColumnType type() {
        return column.type();
    }

    /** What kept a column that looks like numbers or dates as text. */
    public Optional<String> whyText() {
        return Optional.ofNullable(whyText);
    }

    /**
     * The cell's value. Text is kept as it stands; in other columns padding is dropped, and words like NA are null.
     *
     * @throws dev.basalt.model.SchemaException if the cell is not of the column's type
     */
    public @Nullable Object value(@Nullable String cell) {
        if (cell == null) {
            return null;
        }
        if (textual) {
            return ValueText.parse(column, cell);
        }
        String text = cell.strip();
        if (isNullWord(text)) {
            return null;
        }
        String standard = notation.standardise(text);
        if (standard == null) {
            throw new SchemaException(
                    "column " + name() + " has " + Escapes.quoted(cell) + ", which is not in the column's notation");
        }
        return ValueText.parse(column, standard);
    }

    static boolean isTextual(ColumnType type) {
        return type.kind().javaType() == String.class || type.kind() == ColumnType.Kind.BYTES;
    }

    static boolean isNullWord(String text) {
        boolean endsInDigit = !text.isEmpty() && Character.isDigit(text.charAt(text.length() - 1));
        return !endsInDigit && text.length() <= LONGEST_NULL_WORD && NULL_WORDS.contains(text.toLowerCase(Locale.ROOT));
    }
}
