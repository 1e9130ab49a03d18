package dev.basalt.formats.infer;

import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.LimitException;
import dev.basalt.model.SchemaException;
import dev.basalt.scan.ColumnVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks each cell of a column whose type the user or the table has set, while its record can still be set aside. */
final class GivenType {
    private final int place;
    /** One for each notation that the column may turn out to have. */
    private final List<Converter> converters = new ArrayList<>();

    private final ColumnVector scratch;
    /** For each converter, the first number that only the other one could read. */
    private final Profile.@Nullable Example[] missed = new Profile.Example[2];

    private final boolean markIsOpen;
    private int likeliest;

    GivenType(int place, Column column, ReadOptions options, Dialect dialect) {
        this.place = place;
        markIsOpen = options.decimalMark() == null && isNumeric(column.type());
        scratch = new ColumnVector(column.type());
        Notation usual = Notation.usual(options);
        converters.add(new Converter(column, usual, dialect));
        Notation other = new Notation(
                options.decimalMark() == null ? ',' : usual.mark(),
                options.dateOrder() != null && usual.dayFirst(),
                usual.shortYears());
        converters.add(new Converter(column, other, dialect));
    }

    static @Nullable ColumnType of(InputFile file, String name) {
        ColumnType type =
                file.tableTypes().getOrDefault(name, file.options().types().get(name));
        if (type != null || file.tableTypes().isEmpty()) {
            return type;
        }
        return file.tableTypes().entrySet().stream()
                .filter(column -> column.getKey().equalsIgnoreCase(name))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    static boolean isNumeric(ColumnType type) {
        return switch (type.kind()) {
            case INT, LONG, FLOAT, DOUBLE, DECIMAL -> true;
            default -> false;
        };
    }

    int place() {
        return place;
    }

    /** Why the cell fits in no notation, or null if it fits. */
    @Nullable
    String misfit(CellColumn cells, int row, long line) {
        String first = attempt(likeliest, cells, row);
        if (first == null) {
            if (isWatched(1 - likeliest)
                    && cells.form(row) != CellColumn.INTEGER
                    && attempt(1 - likeliest, cells, row) != null) {
                missed[1 - likeliest] = new Profile.Example(line, cells.string(row));
            }
            return null;
        }
        String second = attempt(1 - likeliest, cells, row);
        if (second == null) {
            if (isWatched(likeliest)) {
                missed[likeliest] = new Profile.Example(line, cells.string(row));
            }
            likeliest = 1 - likeliest;
            return null;
        }
        return likeliest == 0 ? first : second;
    }

    /** Why a number does not fit under the mark that its column has turned out to have, or null if it does. */
    @Nullable
    String misfitWith(char mark, CellColumn cells, int row) {
        String why = attempt(mark == '.' ? 0 : 1, cells, row);
        return why == null ? null : why + ". --decimal-mark says how numbers are written";
    }

    /** Records the marks under which some number so far does not fit. */
    void addTo(Profile profile) {
        for (int i = 0; i < missed.length; i++) {
            Profile.Example example = missed[i];
            if (example != null) {
                profile.setExample(i == 0 ? Trait.MISFIT_WITH_POINT : Trait.MISFIT_WITH_COMMA, example);
            }
        }
    }

    private boolean isWatched(int converter) {
        return markIsOpen && missed[converter] == null;
    }

    private @Nullable String attempt(int converter, CellColumn cells, int row) {
        try {
            scratch.strings().clear();
            converters.get(converter).convert(cells, row, row + 1, scratch);
            return null;
        } catch (SchemaException | LimitException e) {
            return e.getMessage();
        }
    }
}
