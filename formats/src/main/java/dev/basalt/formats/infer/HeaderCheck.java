package dev.basalt.formats.infer;

import dev.basalt.formats.spi.InputFile;
import java.util.List;

/** Keeps a file's first record from being lost as a header, when it would fit among the rows of every typed column. */
final class HeaderCheck {
    private final Dialect dialect;
    private final Profiler profiler;
    private boolean someValue;
    private boolean someName;

    HeaderCheck(Dialect dialect) {
        this.dialect = dialect;
        profiler = new Profiler(dialect);
    }

    void add(Dialect.Heading heading, Profile column, boolean quotesWords) {
        List<Trait> families = column.families();
        if (dialect.headerLine() == 0 || someName || families.size() != 1 || families.getFirst() == Trait.WORD) {
            return;
        }
        CellColumn cell = new CellColumn();
        cell.set(0, heading.written().toCharArray(), 0, heading.written().length(), false);
        List<Trait> own = profiler.profile(cell, 1, new long[1], null).families();
        boolean marked = heading.quoted() && !quotesWords && heading.written().indexOf(dialect.delimiter()) < 0;
        someValue |= !own.isEmpty();
        someName = marked || !(own.isEmpty() || own.equals(families));
    }

    void check(InputFile file) {
        if (someValue && !someName) {
            throw file.problem(
                    "line " + dialect.headerLine(),
                    "it looks like data, not column names. Say --no-header if it is data, or --header if it is not");
        }
    }
}
