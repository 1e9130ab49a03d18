package dev.basalt.formats.csv;

import dev.basalt.formats.infer.Chunk;
import dev.basalt.formats.infer.Cutter;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.model.Limits;
import java.nio.CharBuffer;

/** Cuts CSV at the line breaks outside quotes. A record whose quotes are wrong costs only its first line. */
final class CsvCutter extends Cutter {
    private static final String ADVICE = " (a quoted cell ends at its closing quote, and doubles the quotes within)";
    private static final int NEEDS_MORE = -1;
    private static final int UNCLOSED = -2;

    private final char delimiter;
    private final int leastCells;
    private final int mostCells;
    /** The line breaks in the quoted cells of the record in hand. */
    private int breaks;

    /** The bounds on cells tell a cell of several lines from a stray quote that some later quote happens to close. */
    CsvCutter(InputFile file, char delimiter, int leastCells, int mostCells) {
        super(file);
        this.delimiter = delimiter;
        this.leastCells = leastCells;
        this.mostCells = mostCells;
    }

    @Override
    protected boolean cut(Chunk chunk) {
        char[] chars = text;
        int stop = at;
        for (int limit = end; stop < limit; stop++) {
            char c = chars[stop];
            if (c <= '"' && (c == '\n' || c == '\r' || c == '"')) {
                break;
            }
        }
        return (stop < end && chars[stop] == '"') ? cutQuoted(chunk) : endRecord(chunk, at, stop, 0);
    }

    private boolean endRecord(Chunk chunk, int from, int stop, int innerBreaks) {
        int next = afterLine(stop);
        if (next < 0) {
            return false;
        }
        if (stop > at) {
            take(chunk, from, stop);
        }
        at = next;
        line += innerBreaks + 1;
        return true;
    }

    /** Leaves out any spaces around a quoted cell. */
    private boolean cutQuoted(Chunk chunk) {
        breaks = 0;
        int copied = at;
        for (int cell = at, cells = 1; ; cells++) {
            int open = afterSpaces(cell);
            int stop = UNCLOSED;
            if (open < end && text[open] == '"') {
                int close = afterClosingQuote(open, open > cell);
                int after = close < 0 ? close : afterSpaces(close);
                if (close == NEEDS_MORE || (after == end && !isEnded())) {
                    return false;
                }
                if (close >= 0 && endsCell(after)) {
                    stop = after;
                    if (open > cell || after > close) {
                        chunk.append(text, copied, cell);
                        chunk.append(text, open, close);
                        copied = after;
                    }
                } else if (open == cell) {
                    return refuseLine(
                            chunk, close < 0 || breaks > 0 ? "a quote is not closed" : "text follows a closing quote");
                }
            }
            if (stop < 0) {
                stop = bareEnd(cell);
                if (breaks > 0
                        && CharBuffer.wrap(text, cell, stop - cell).chars().anyMatch(c -> c == '"')) {
                    return refuseLine(chunk, "a quote is not closed");
                }
            }
            if (stop == end && !isEnded()) {
                return false;
            }
            boolean last = stop == end || text[stop] != delimiter;
            if (breaks > 0 && (last ? cells < leastCells : cells >= mostCells && !onlyDelimitersFrom(stop))) {
                return refuseLine(
                        chunk,
                        "a quote runs on into later lines, and leaves the record with the wrong number of cells");
            }
            if (last) {
                return endRecord(chunk, copied, stop, breaks);
            }
            cell = stop + 1;
        }
    }

    /** A quote after spaces may be part of the text, so it is followed no further than its line. */
    private int afterClosingQuote(int open, boolean oneLine) {
        char[] chars = text;
        for (int i = open + 1; i < end; i++) {
            char c = chars[i];
            if (c == '"') {
                if (i + 1 == end || chars[i + 1] != '"') {
                    return i + 1;
                }
                i++;
            } else if (c <= '\r' && isBreak(i)) {
                if (oneLine) {
                    return UNCLOSED;
                }
                breaks++;
            }
        }
        return isExhausted() ? UNCLOSED : NEEDS_MORE;
    }

    private int bareEnd(int from) {
        int i = from;
        while (!endsCell(i)) {
            i++;
        }
        return i;
    }

    private boolean onlyDelimitersFrom(int from) {
        int i = from;
        while (i < end && i - from < Limits.COLUMNS && text[i] == delimiter) {
            i++;
        }
        return endsCell(i) && i - from < Limits.COLUMNS;
    }

    private boolean endsCell(int place) {
        return place == end || text[place] == delimiter || text[place] == '\n' || text[place] == '\r';
    }

    private int afterSpaces(int from) {
        int i = from;
        while (i < end && text[i] == ' ' && delimiter != ' ') {
            i++;
        }
        return i;
    }

    private boolean refuseLine(Chunk chunk, String reason) {
        int stop = lineEnd(at);
        int next = afterLine(stop);
        if (next < 0) {
            return false;
        }
        refuse(chunk, stop, reason + ADVICE);
        at = next;
        line++;
        return true;
    }
}
