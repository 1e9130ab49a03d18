package dev.basalt.cli.csv;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CloseableIterator;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.basalt.model.Limits;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.util.Arrays;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** One pass over the records of a file, without its blank ones. An empty cell is null unless it was quoted. */
final class Records implements AutoCloseable {
    /** At three bytes a character at most, a row of this length is within the store's limit for a value. */
    private static final int MAX_RECORD_CHARACTERS = Limits.VALUE_BYTES / 4;

    private final CsvSource source;
    private final CsvOptions options;
    private final Collector current = new Collector();
    private final CloseableIterator<Collector> records;

    Records(CsvSource source, CsvOptions options, char delimiter) {
        this.source = source;
        this.options = options;
        try {
            BufferedReader text = source.text(options.encoding());
            records = CsvReader.builder()
                    .fieldSeparator(delimiter)
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .allowUnclosedQuote(false)
                    .maxBufferSize(MAX_RECORD_CHARACTERS)
                    .build(current, text)
                    .iterator();
            int skipped = 0;
            while (skipped < options.skipLines() && text.readLine() != null) {
                skipped++;
            }
        } catch (IOException e) {
            throw unreadable(options, source, e);
        }
    }

    boolean next() {
        try {
            while (records.hasNext()) {
                if (!records.next().isBlank()) {
                    return true;
                }
            }
            return false;
        } catch (UncheckedIOException e) {
            throw unreadable(options, source, requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            throw source.problem(
                    line(),
                    (e.getCause() == null ? e : e.getCause()).getMessage()
                            + ". A quoted cell ends at its closing quote and doubles the quotes within; --delimiter names what parts the cells");
        }
    }

    /** The line on which the record begins, counted from 1. */
    long line() {
        return current.line + options.skipLines();
    }

    long characters() {
        return current.characters;
    }

    int size() {
        return current.size;
    }

    /** Null past the record's last cell too. */
    @Nullable
    String cell(int index) {
        return index < current.size ? current.cells[index] : null;
    }

    /** The record's size without the empty cells at its end, which spreadsheets add. */
    int filledSize() {
        int filled = current.size;
        while (filled > 0 && requireNonNullElse(cell(filled - 1), "").isBlank()) {
            filled--;
        }
        return filled;
    }

    @Override
    public void close() {
        try {
            records.close();
        } catch (IOException e) {
            throw unreadable(options, source, e);
        }
    }

    private static CsvException unreadable(CsvOptions options, CsvSource source, IOException cause) {
        String reason = switch (cause) {
            case CharacterCodingException _ ->
                "is not " + options.encoding()
                        + " text. If it is CSV, name its encoding, such as --encoding windows-1252 or --encoding UTF-16";
            case EOFException _, ZipException _ -> "the gzip data is damaged or cut short";
            case AccessDeniedException _ -> "permission denied";
            default -> "cannot be read: " + cause.getMessage();
        };
        return new CsvException(source.name() + ": " + reason, cause);
    }

    /** Holds the record that is being read, and is reused for the next. */
    private static final class Collector extends CsvCallbackHandler<Collector> {
        private @Nullable String[] cells = new String[32];
        private int size;
        private long characters;
        private long line;
        private boolean hasContent;

        boolean isBlank() {
            return !hasContent;
        }

        @Override
        protected void beginRecord(long startingLine) {
            line = startingLine;
            size = 0;
            characters = 0;
            hasContent = false;
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            characters += length + 1;
            if (characters > MAX_RECORD_CHARACTERS) {
                throw new CsvParseException("The record is longer than " + MAX_RECORD_CHARACTERS + " characters");
            }
            if (size == cells.length) {
                cells = Arrays.copyOf(cells, 2 * size);
            }
            String cell = length == 0 && !quoted ? null : new String(buffer, offset, length);
            cells[size++] = cell;
            hasContent = hasContent || quoted || (cell != null && !cell.isBlank());
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {
            throw new IllegalStateException("the reader is set to take no line for a comment");
        }

        @Override
        protected void setEmpty() {
            size = 0;
        }

        @Override
        protected RecordType getRecordType() {
            return size == 0 ? RecordType.EMPTY : RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return size;
        }

        @Override
        protected Collector buildRecord() {
            return this;
        }
    }
}
