package dev.basalt.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.basalt.formats.infer.Cutter;
import dev.basalt.formats.infer.Dialect;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.ReadOptions;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** What parts a file's cells, where its table starts, and what its columns are called. */
final class Layout {
    private static final char[] USUAL_DELIMITERS = {',', ';', '\t', '|'};
    private static final CharMatcher PADDING = CharMatcher.whitespace();

    private final char delimiter;
    private final Sample.Line first;
    private final boolean hasHeader;
    private final boolean padShortRows;
    private final Dialect dialect;

    Layout(InputFile file) {
        ReadOptions options = file.options();
        hasHeader = !Objects.equals(options.header(), false);
        padShortRows = options.padShortRows();
        Sample sample = choose(file);
        delimiter = sample.delimiter();
        int header = headerOf(sample, options);
        first = sample.lines().get(header);
        if (first.fault() != null && hasHeader) {
            throw file.problem("line " + first.number(), first.fault());
        }
        requireText(file, first);
        if (header > 0) {
            file.note("The header is on line " + first.number()
                    + ", and the lines above it are left out as titles; --skip N names another.");
        }
        dialect = describe(options.header() == null ? first.number() : 0);
    }

    private static int headerOf(Sample sample, ReadOptions options) {
        if (Objects.equals(options.header(), false)) {
            return 0;
        }
        return options.skipLines() == null ? sample.findHeader() : 0;
    }

    private static void requireText(InputFile file, Sample.Line line) {
        for (String cell : line.cells()) {
            if (cell.indexOf('\0') >= 0
                    || (cell.indexOf(Cutter.UNDECODABLE) >= 0
                            && !UTF_8.newEncoder().canEncode(cell))) {
                throw file.problem(
                        "line " + line.number(), Cutter.notText(file.options().encoding()));
            }
        }
    }

    /** The delimiter under which most records fit their header, or of two such the one that makes more columns. */
    private static Sample choose(InputFile file) {
        ReadOptions options = file.options();
        Character given = options.delimiter();
        if (given != null && (given == '"' || given == '\n' || given == '\r')) {
            throw file.problem("a quote or a line break cannot be the --delimiter");
        }
        Sample plain = new Sample(file, given != null ? given : options.format() == FileFormat.TSV ? '\t' : ',');
        if (plain.lines().isEmpty()) {
            throw file.problem("it has no header and no rows");
        }
        long bestScore = score(plain, options);
        if (given != null || (plain.delimiter() == '\t' && bestScore > 0)) {
            return plain;
        }
        Sample best = plain;
        Sample rival = null;
        for (char delimiter : USUAL_DELIMITERS) {
            if (delimiter != plain.delimiter() && occurs(delimiter, plain)) {
                Sample sample = new Sample(file, delimiter);
                long score = score(sample, options);
                if (score > bestScore) {
                    best = sample;
                    bestScore = score;
                    rival = null;
                } else if (score == bestScore && score > 0) {
                    rival = sample;
                }
            }
        }
        if (rival != null) {
            throw file.problem("both " + name(best.delimiter()) + " and " + name(rival.delimiter())
                    + " could part its cells; choose with --delimiter");
        }
        return best;
    }

    private static boolean occurs(char delimiter, Sample sample) {
        for (Sample.Line line : sample.lines()) {
            for (String cell : line.cells()) {
                if (cell.indexOf(delimiter) >= 0) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Zero if the header is one cell. */
    private static long score(Sample sample, ReadOptions options) {
        if (sample.lines().isEmpty()) {
            return 0;
        }
        int header = headerOf(sample, options);
        int width = sample.lines().get(header).size();
        return width < 2 ? 0 : (long) sample.fitting(header) << Integer.SIZE | width;
    }

    private static String name(char delimiter) {
        return delimiter == '\t' ? "tab" : "'" + delimiter + "'";
    }

    private Dialect describe(long guessedHeaderLine) {
        Quoting quoting = new Quoting(delimiter);
        boolean quotesWords = hasHeader
                && first.filled() > 1
                && first.quoted().nextClearBit(1) >= first.filled()
                && (first.quoted().get(0) || first.cells().getFirst().isEmpty())
                && first.cells().stream().anyMatch(quoting::isNeedless);
        List<String> written = new ArrayList<>();
        for (int i = 0; i < width(); i++) {
            String cell = hasHeader ? first.cells().get(i) : "";
            written.add(first.quoted().get(i) && !quotesWords ? cell : PADDING.trimFrom(cell));
        }
        List<String> names = Names.distinct(written);
        List<Dialect.Heading> headings = new ArrayList<>();
        for (int i = 0; i < width(); i++) {
            headings.add(new Dialect.Heading(
                    names.get(i),
                    written.get(i),
                    hasHeader && first.quoted().get(i),
                    hasHeader && written.get(i).isEmpty()));
        }
        return new Dialect(false, delimiter, headings, quotesWords, guessedHeaderLine);
    }

    char delimiter() {
        return delimiter;
    }

    Dialect dialect() {
        return dialect;
    }

    /** The line of the header, or of the first row if there is none. */
    long firstLine() {
        return first.number();
    }

    boolean hasHeader() {
        return hasHeader;
    }

    int width() {
        return first.size();
    }

    /** The width without the columns at the end that have no name. */
    int namedWidth() {
        return hasHeader ? first.filled() : first.size();
    }

    int leastCells() {
        return padShortRows ? 1 : namedWidth();
    }

    /** Whether the header shows that a space follows each delimiter, and so is no part of the cells. */
    boolean isSpaced() {
        boolean spaced = false;
        for (int i = first.quoted().nextClearBit(1);
                hasHeader && i < first.filled();
                i = first.quoted().nextClearBit(i + 1)) {
            if (!first.cells().get(i).startsWith(" ")) {
                return false;
            }
            spaced = true;
        }
        return spaced;
    }

    /** Why a record of this size is bad. */
    String ragged(int size) {
        return "it has " + size + (size == 1 ? " cell" : " cells") + " where line " + first.number() + " has "
                + namedWidth() + ", parted by " + name(delimiter) + ". "
                + (size < namedWidth()
                        ? "--pad-short-rows reads the missing cells as null"
                        : "Quote cells that hold the delimiter, or name another with --delimiter")
                + "; if line " + first.number() + " is a title, --skip N passes over the lines above the header";
    }
}
