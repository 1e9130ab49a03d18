package dev.basalt.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.basalt.formats.infer.Chunk;
import dev.basalt.formats.infer.Cutter;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.text.Lookalikes;
import dev.basalt.formats.text.Words;
import dev.basalt.model.Limits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's first records, as they part at one delimiter, and where its header lies if that is the delimiter. */
final class Sample {
    private static final int RECORDS = 100;

    /**
     * A record that is not blank.
     *
     * @param filled its size without the empty cells at its end, which spreadsheets add
     * @param fault what is wrong with its quotes, in which case its text is one cell
     */
    record Line(
            long number,
            List<String> cells,
            BitSet quoted,
            int filled,
            @Nullable String fault) {
        int size() {
            return cells.size();
        }
    }

    private final char delimiter;
    private final List<Line> lines = new ArrayList<>();
    private final Lookalikes lookalikes = new Lookalikes();
    /** The commonest size of a record. */
    private final int width;

    private long characters;

    Sample(InputFile file, char delimiter) {
        this.delimiter = delimiter;
        try (CsvCutter cutter = new CsvCutter(file, delimiter, 0, Limits.COLUMNS)) {
            cutter.skipLines(requireNonNullElse(file.options().skipLines(), 0));
            Chunk chunk = new Chunk(RECORDS);
            while (lines.size() < RECORDS / 2 && characters < Cutter.MAX_RECORD_CHARACTERS / 16 && cutter.fill(chunk)) {
                new Collector().parse(chunk);
                for (Chunk.Fault fault : chunk.faults()) {
                    lines.add(new Line(fault.line(), List.of(fault.text()), new BitSet(), 1, fault.reason()));
                }
            }
        }
        lines.sort(Comparator.comparingLong(Line::number));
        width = commonestSize();
    }

    private int commonestSize() {
        int best = 0;
        int bestCount = 0;
        for (Line line : lines) {
            int count = line.size() == best ? 0 : count(line.size());
            if (count > bestCount || (count == bestCount && best == 1 && count > 1)) {
                best = line.size();
                bestCount = count;
            }
        }
        return best;
    }

    private int count(int size) {
        int count = 0;
        for (Line line : lines) {
            count += line.size() == size && line.fault() == null ? 1 : 0;
        }
        return count;
    }

    char delimiter() {
        return delimiter;
    }

    List<Line> lines() {
        return lines;
    }

    /** How many records, the header included, have a cell for each of the header's names and no more. */
    int fitting(int header) {
        Line names = lines.get(header);
        int count = 0;
        for (Line line : lines.subList(header, lines.size())) {
            count += line.fault() == null && line.size() >= names.filled() && line.filled() <= names.size() ? 1 : 0;
        }
        return count;
    }

    /** The first record that spans the table, if it reads as a header and those above it as titles; otherwise 0. */
    int findHeader() {
        int span = 0;
        for (Line line : lines) {
            span = line.size() == width ? Math.max(span, line.filled()) : span;
        }
        int first = 0;
        while (first < lines.size()
                && (lines.get(first).filled() != span || lines.get(first).fault() != null)) {
            first++;
        }
        if (first == 0 || first >= lines.size() - 1 || span < 2) {
            return 0;
        }
        Line header = lines.get(first);
        int widestTitle = 0;
        for (Line title : lines.subList(0, first)) {
            widestTitle = Math.max(widestTitle, title.filled());
        }
        boolean apart = header.number() > lines.get(first - 1).number() + 1;
        int values = countValues(header);
        if (values == 0 && namesValues(first)) {
            return first;
        }
        String top = lines.getFirst().cells().getFirst().strip();
        boolean sentence = top.contains(" ") || top.startsWith("sep=") || top.startsWith("#");
        boolean plainTitles = widestTitle == 1
                ? apart
                        || sentence
                        || (span > 2 && (delimiter == ',' || lines.getFirst().size() > 1))
                : apart && values == 0;
        return plainTitles && values < span ? first : 0;
    }

    private int countValues(Line line) {
        int values = 0;
        for (String cell : line.cells()) {
            values += isValue(cell) ? 1 : 0;
        }
        return values;
    }

    /** Whether some name stands above a column of mostly numbers or dates. */
    private boolean namesValues(int header) {
        List<Line> rows = lines.subList(header + 1, lines.size());
        for (int column = 0; column < lines.get(header).filled(); column++) {
            int values = 0;
            for (Line row : rows) {
                values += column < row.size() && isValue(row.cells().get(column)) ? 1 : 0;
            }
            if (2 * values > rows.size()
                    && !isEmptyOrNull(lines.get(header).cells().get(column))) {
                return true;
            }
        }
        return false;
    }

    private boolean isValue(String cell) {
        return !isEmptyOrNull(cell) && lookalikes.looksTyped(cell);
    }

    private static boolean isEmptyOrNull(String cell) {
        byte[] word = cell.strip().getBytes(UTF_8);
        return Words.meaning(word, 0, word.length) == Words.Meaning.NULL;
    }

    private final class Collector extends CellHandler {
        private final List<String> cells = new ArrayList<>();
        private BitSet quoted = new BitSet();
        private int filled;

        Collector() {
            super(delimiter);
        }

        @Override
        void cell(int index, char[] text, int from, int length, boolean inQuotes) {
            // One cell past the limit is enough to refuse the file.
            if (index <= Limits.COLUMNS) {
                cells.add(new String(text, from, length));
                quoted.set(index, inQuotes);
                characters += length;
                filled = cells.getLast().isBlank() ? filled : index + 1;
            }
        }

        @Override
        void endRecord(Chunk chunk, int record, int size) {
            if (filled > 0) {
                lines.add(new Line(chunk.line(record), List.copyOf(cells), quoted, filled, null));
            }
            cells.clear();
            quoted = new BitSet();
            filled = 0;
        }
    }
}
