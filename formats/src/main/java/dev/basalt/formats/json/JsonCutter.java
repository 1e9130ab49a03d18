package dev.basalt.formats.json;

import dev.basalt.formats.infer.Chunk;
import dev.basalt.formats.infer.Cutter;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.spi.InputFile;
import java.util.BitSet;

/**
 * Cuts out the objects of an array, or objects that follow one another, on one line each or on several. It follows only
 * strings and brackets. Where those are broken, it goes on at the next line that starts an object.
 */
final class JsonCutter extends Cutter {
    private enum Place {
        START,
        IN_ARRAY,
        AFTER_ARRAY,
        AMONG_OBJECTS
    }

    private final BitSet inObject = new BitSet();
    private Place place = Place.START;
    /** Whether the file is known to have a record a line, so that none may run on to the next. */
    private boolean lineByLine;

    private boolean someRecord;
    /** How many blanks stand before {@link #at} on its line, or -1 if something else does. */
    private int indent;

    JsonCutter(InputFile file) {
        super(file);
    }

    @Override
    protected boolean cut(Chunk chunk) {
        char c = text[at];
        if (c == '\n' || c == '\r') {
            int next = afterLine(at);
            if (next >= 0) {
                at = next;
                line++;
                indent = 0;
            }
            return next >= 0;
        }
        if (c == ' ' || c == '\t') {
            indent += indent < 0 ? 0 : 1;
        } else if (c == '[' && place == Place.START) {
            place = Place.IN_ARRAY;
        } else if (c == ']' && place == Place.IN_ARRAY) {
            place = Place.AFTER_ARRAY;
        } else if (c != ',') {
            return cutRecord(chunk);
        }
        at++;
        return true;
    }

    private boolean cutRecord(Chunk chunk) {
        if (!someRecord) {
            int stop = lineEnd(at);
            if (stop == end
                    && !isExhausted()
                    && place == Place.START
                    && file.options().format() == FileFormat.JSONL) {
                return false;
            }
            lineByLine = place == Place.START && file.options().format() == FileFormat.JSONL && stop > at + 1;
        }
        boolean done = lineByLine ? cutLine(chunk) : cutValue(chunk);
        if (done) {
            someRecord = true;
            place = place == Place.START ? Place.AMONG_OBJECTS : place;
        }
        return done;
    }

    private boolean cutLine(Chunk chunk) {
        int stop = lineEnd(at);
        if (stop == end && !isEnded()) {
            return false;
        }
        int last = stop;
        while (text[last - 1] == ' ' || text[last - 1] == '\t') {
            last--;
        }
        take(chunk, at, (text[last - 1] == ',' && text[last - 2] == '}') ? last - 1 : last);
        at = stop;
        return true;
    }

    private boolean cutValue(Chunk chunk) {
        char[] chars = text;
        int depth = 0;
        int breaks = 0;
        int lineStart = -1;
        char previous = 0;
        // The first later line that starts an object at this one's indent, and the line breaks before it.
        int aligned = -1;
        int alignedBreaks = 0;
        int i = at;
        scan:
        for (; i < end; i++) {
            char c = chars[i];
            switch (c) {
                case '"' -> i = stringEnd(i);
                case '{', '[' -> {
                    if (c == '{'
                            && aligned < 0
                            && lineStart >= 0
                            && i - lineStart == Math.max(0, indent)
                            && isBlank(lineStart, i)) {
                        aligned = i;
                        alignedBreaks = breaks;
                    }
                    boolean misplaced = depth > 0 ? inObject.get(depth - 1) && previous != ':' : i > at;
                    if (misplaced && c == '{' && (aligned >= 0 || breaks == 0)) {
                        break scan;
                    }
                    inObject.set(depth++, c == '{');
                }
                case '}', ']' -> {
                    if (depth == 0 && i > at) {
                        break scan;
                    }
                    if (aligned >= 0 && inObject.get(depth - 1) != (c == '}')) {
                        break scan;
                    }
                    if (--depth <= 0) {
                        return endValue(chunk, i + 1, breaks);
                    }
                }
                case '\n', '\r', ',' -> {
                    if (depth == 0 && (c != ',' || place == Place.IN_ARRAY)) {
                        break scan;
                    }
                    if (c != ',') {
                        breaks += isBreak(i) ? 1 : 0;
                        lineStart = i + 1;
                        continue;
                    }
                }
                case ' ', '\t' -> {
                    continue;
                }
                default -> {}
            }
            previous = c;
        }
        if (i >= end && !(aligned >= 0 ? isExhausted() : isEnded())) {
            return false;
        }
        if (aligned < 0) {
            return endValue(chunk, Math.min(i, end), breaks);
        }
        int stop = aligned;
        while (text[stop - 1] <= ' ') {
            stop--;
        }
        int kept = indent;
        take(chunk, at, stop);
        at = aligned;
        line += alignedBreaks;
        indent = kept;
        return true;
    }

    /** The place of the closing quote, or of the line's last character, as no string runs on to the next. */
    private int stringEnd(int open) {
        char[] chars = text;
        for (int i = open + 1; i < end; i++) {
            char c = chars[i];
            if (c == '"') {
                return i;
            } else if (c == '\n' || c == '\r') {
                return i - 1;
            } else if (c == '\\' && i + 1 < end && chars[i + 1] >= ' ') {
                i++;
            }
        }
        return end;
    }

    private boolean isBlank(int from, int to) {
        int i = from;
        while (i < to && text[i] <= ' ') {
            i++;
        }
        return i == to;
    }

    private boolean endValue(Chunk chunk, int stop, int breaks) {
        take(chunk, at, stop);
        at = stop;
        line += breaks;
        indent = -1;
        return true;
    }

    @Override
    protected void finish() {
        if (place == Place.IN_ARRAY) {
            file.reject("line " + line, "the file ends before its array does, and may have been cut short", "");
        }
    }
}
