package dev.basalt.formats.infer;

import dev.basalt.formats.spi.InputFile;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Locale;

/**
 * Finds where a file's records begin and end, and nothing more. That lets threads parse chunks apart, and keeps a
 * corrupt record from taking its neighbours with it.
 */
public abstract class Cutter implements AutoCloseable {
    public static final int MAX_RECORD_CHARACTERS = 16 << 20;
    /** Stands for bytes that are not text. As half a surrogate pair, it is refused where it lies, with its line. */
    public static final char UNDECODABLE = '\uDC00';

    private static final char BYTE_ORDER_MARK = 0xFEFF;

    protected final InputFile file;
    protected char[] text = new char[64 << 10];
    /** Where the next record starts in {@link #text}. */
    protected int at;

    protected int end;
    /** The line of {@link #at}, from 1. */
    protected long line = 1;

    private final Reader reader;
    private boolean ended;

    protected Cutter(InputFile file) {
        this.file = file;
        CharsetDecoder decoder = file.options()
                .encoding()
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE));
        try {
            reader = new InputStreamReader(file.open(), decoder);
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    /** Why a record with an {@link #UNDECODABLE} in it is bad. */
    public static String notText(Charset encoding) {
        return "it is not valid " + encoding
                + " text; if the file has another encoding, name it, such as --encoding windows-1252 or --encoding UTF-16";
    }

    /** Moves past the record at {@link #at}, or returns false, with nothing changed, to ask for more text. */
    protected abstract boolean cut(Chunk chunk);

    /** Called at the end of the file. */
    protected void finish() {}

    /** Whether the file ends at {@link #end}. */
    protected final boolean isEnded() {
        return ended;
    }

    /** Whether no more text can be had for this record, because the file has ended or the record is at the limit. */
    protected final boolean isExhausted() {
        return ended || end - at > MAX_RECORD_CHARACTERS;
    }

    /** Returns false, with the chunk empty, when the file has ended. */
    public final boolean fill(Chunk chunk) {
        chunk.clear();
        while (!chunk.isFull() && !(at == end && ended)) {
            if (at == end || !cut(chunk)) {
                chunk.dropRecord();
                readMore();
            }
        }
        boolean filled = chunk.size() > 0 || !chunk.faults().isEmpty();
        if (!filled) {
            finish();
        }
        return filled;
    }

    public final void skipLines(long count) {
        while (line <= count && !(at == end && ended)) {
            int next = afterLine(lineEnd(at));
            if (next < 0 || at == end) {
                readMore();
            } else {
                at = next;
                line++;
            }
        }
    }

    /** The first line break from {@code from} on, or {@link #end}. */
    protected final int lineEnd(int from) {
        char[] chars = text;
        int i = from;
        while (i < end && chars[i] != '\n' && chars[i] != '\r') {
            i++;
        }
        return i;
    }

    /** Where the next line starts after one that ends at {@code lineEnd}; -1 if only more text can tell. */
    protected final int afterLine(int lineEnd) {
        if (lineEnd < end && text[lineEnd] == '\n') {
            return lineEnd + 1;
        }
        if (lineEnd + 1 >= end) {
            return ended ? end : -1;
        }
        return lineEnd + (text[lineEnd + 1] == '\n' ? 2 : 1);
    }

    /** Whether a line ends with the character at this place. A carriage return before a line feed does not count. */
    protected final boolean isBreak(int place) {
        return text[place] == '\n' || (text[place] == '\r' && (place + 1 == end || text[place + 1] != '\n'));
    }

    /** Ends the record in hand with this stretch of text. */
    protected final void take(Chunk chunk, int from, int to) {
        chunk.append(text, from, to);
        chunk.endRecord(line);
    }

    /** Reports the text from {@link #at} as a bad record. */
    protected final void refuse(Chunk chunk, int to, String reason) {
        chunk.dropRecord();
        chunk.addFault(line, reason, new String(text, at, to - at));
    }

    private void readMore() {
        int kept = end - at;
        if (kept > MAX_RECORD_CHARACTERS) {
            throw file.problem(
                    "line " + line,
                    String.format(
                            Locale.ROOT,
                            "the record is longer than the limit of %,d characters",
                            MAX_RECORD_CHARACTERS));
        }
        // Doubling keeps the work of scanning a long record again and again in proportion to its length.
        char[] target = kept > text.length / 2 ? new char[Math.min(2 * text.length, MAX_RECORD_CHARACTERS + 2)] : text;
        System.arraycopy(text, at, target, 0, kept);
        boolean first = line == 1 && end == 0;
        text = target;
        at = 0;
        end = kept;
        try {
            while (!ended && end < text.length) {
                int count = reader.read(text, end, text.length - end);
                ended = count < 0;
                end += Math.max(0, count);
            }
        } catch (IOException e) {
            throw file.unreadable(e);
        }
        at = first && end > 0 && text[0] == BYTE_ORDER_MARK ? 1 : 0;
    }

    @Override
    public final void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
