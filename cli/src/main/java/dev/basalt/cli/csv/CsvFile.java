package dev.basalt.cli.csv;

import static java.util.Objects.requireNonNullElse;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Limits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A CSV file whose delimiter and column names are known. Each pass over its rows reads it again. */
public final class CsvFile {
    private final CsvSource source;
    private final CsvOptions options;
    private final char delimiter;
    private final long firstLine;
    private final List<String> firstCells = new ArrayList<>();
    private final List<String> names;

    public CsvFile(CsvSource source, CsvOptions options) {
        this.source = source;
        this.options = options;
        Character given = options.delimiter();
        delimiter = given != null ? given : Delimiters.find(source, options);
        try (Records records = new Records(source, options, delimiter)) {
            if (!records.next() || records.filledSize() == 0) {
                throw source.problem("has no header and no rows");
            }
            firstLine = records.line();
            int size = hasHeader(options) ? records.filledSize() : records.size();
            Limits.check(size, Limits.COLUMNS, "columns in " + source.name());
            for (int i = 0; i < size; i++) {
                firstCells.add(requireNonNullElse(records.cell(i), "").strip());
            }
        }
        if (firstCells.stream().anyMatch(cell -> cell.indexOf('\0') >= 0)) {
            throw source.problem(
                    firstLine, "holds NUL characters. If it is CSV, name its encoding, such as --encoding UTF-16LE");
        }
        names = distinctNames(hasHeader(options) ? firstCells : Collections.nCopies(firstCells.size(), ""));
    }

    private static boolean hasHeader(CsvOptions options) {
        return !Objects.equals(options.header(), false);
    }

    /** A column with no name is called column_N, and one whose name is taken gets its place as a suffix. */
    private static List<String> distinctNames(List<String> header) {
        Set<String> written = new HashSet<>(header);
        Set<String> names = new LinkedHashSet<>();
        for (String cell : header) {
            String name = cell;
            while (name.isEmpty() || names.contains(name) || (!name.equals(cell) && written.contains(name))) {
                name = (name.isEmpty() ? "column" : name) + "_" + (names.size() + 1);
            }
            names.add(name);
        }
        return List.copyOf(names);
    }

    public CsvSource source() {
        return source;
    }

    public List<String> names() {
        return names;
    }

    public boolean isTypeGiven(String column) {
        return options.types().containsKey(column);
    }

    /** Refuses a name, given with {@code option}, that is not one of the file's columns. */
    public void requireColumn(String name, String option) {
        if (!names.contains(name)) {
            throw source.problem(
                    "has no column " + name + " for " + option + "; its columns are " + String.join(", ", names));
        }
    }

    /**
     * Reads the whole file to settle each column's type and notation.
     *
     * @param known types that are already settled, beside those in the options
     */
    public List<CsvColumn> inferColumns(Map<String, ColumnType> known) {
        options.types().keySet().forEach(name -> requireColumn(name, "--type"));
        ColumnProfile[] profiles = names.stream()
                .map(name -> new ColumnProfile(
                        name, known.getOrDefault(name, options.types().get(name)), options, delimiter))
                .toArray(ColumnProfile[]::new);
        try (Rows rows = rows()) {
            while (rows.next()) {
                for (int i = 0; i < profiles.length; i++) {
                    profiles[i].add(rows.cell(i), rows.line());
                }
            }
        }
        if (options.header() == null && known.isEmpty()) {
            refuseDataAsHeader(profiles);
        }
        return Arrays.stream(profiles).map(ColumnProfile::column).toList();
    }

    private void refuseDataAsHeader(ColumnProfile[] profiles) {
        int[] typed = IntStream.range(0, profiles.length)
                .filter(i -> profiles[i].isTyped())
                .toArray();
        if (Arrays.stream(typed).allMatch(i -> profiles[i].wouldFit(firstCells.get(i)))
                && Arrays.stream(typed).anyMatch(i -> !CsvColumn.isNullWord(firstCells.get(i)))) {
            throw source.problem(
                    firstLine,
                    "looks like data, not column names. Say --no-header if it is data, or --header if it is not");
        }
    }

    public Rows rows() {
        return new Rows();
    }

    /** One pass over the rows below the header, each of which has a cell for every column. */
    public final class Rows implements AutoCloseable {
        private final Records records = new Records(source, options, delimiter);
        private final String[] nulls = options.nulls().toArray(String[]::new);
        private boolean atHeader = hasHeader(options);

        private Rows() {}

        public boolean next() {
            if (atHeader) {
                atHeader = false;
                records.next();
            }
            if (!records.next()) {
                return false;
            }
            if (records.size() != names.size()) {
                checkRagged();
            }
            return true;
        }

        private void checkRagged() {
            String titles =
                    ", and if line " + firstLine + " is a title, pass over the lines above the header with --skip N";
            if (records.filledSize() > names.size()) {
                throw ragged("Quote cells that hold the delimiter or name another with --delimiter" + titles);
            }
            if (records.size() < names.size() && !options.padShortRows()) {
                throw ragged("--pad-short-rows reads the missing cells as null" + titles);
            }
        }

        private CsvException ragged(String advice) {
            return source.problem(
                    line(),
                    "has " + records.size() + (records.size() == 1 ? " cell" : " cells") + " where line " + firstLine
                            + " has " + names.size() + ", parted by " + Delimiters.name(delimiter) + ". " + advice);
        }

        public long line() {
            return records.line();
        }

        public long characters() {
            return records.characters();
        }

        /** Null for a cell that is empty and not quoted, or that the options call null. */
        public @Nullable String cell(int column) {
            String cell = records.cell(column);
            for (String word : nulls) {
                if (cell != null && (word.equals(cell) || word.equals(cell.strip()))) {
                    return null;
                }
            }
            return cell;
        }

        @Override
        public void close() {
            records.close();
        }
    }
}
