package dev.basalt.formats.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.formats.model.FileFormat;
import dev.basalt.formats.model.WriteOptions;
import dev.basalt.formats.spi.Field;
import dev.basalt.formats.spi.RowOutput;
import dev.basalt.formats.text.Escapes;
import dev.basalt.formats.text.ValueText;
import dev.basalt.model.ColumnType;
import dev.basalt.model.FormatException;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV and TSV. Null is an empty cell, and text that is empty or looks like another type is quoted. FastCSV
 * writes the cells that need quotes; the others are copied as the bytes that they are.
 */
public final class CsvOutput implements RowOutput {
    private static final int FLUSH_BYTES = 128 << 10;
    /** What a spreadsheet may take for the start of a formula, in both widths. */
    private static final String FORMULA_STARTS = "=+-@\t\r\n＝＋－＠";
    /** What numbers and times are written with, and so what makes a delimiter need quotes around them. */
    private static final String VALUE_MARKS = "+-.:";

    private final OutputStream stream;
    private final List<Field> fields;
    private final WriteOptions options;
    private final char delimiter;
    private final byte[] delimiterBytes;
    private final Quoting quoting;
    private final ByteWriter out = new ByteWriter(2 * FLUSH_BYTES);
    private final StringWriter quoted = new StringWriter();
    private final CsvWriter quoter = CsvWriter.builder()
            .quoteStrategy(QuoteStrategies.ALWAYS)
            .lineDelimiter(LineDelimiter.LF)
            .bufferSize(0)
            .build(quoted);
    private final PlainCodes[] plainCodes;
    private boolean begun;
    /** A column in which a reader takes "" for null, as it has had a value that is not text; or -1. */
    private int typedColumn = -1;

    private CsvOutput(OutputStream stream, List<Field> fields, WriteOptions options) {
        this.stream = stream;
        this.fields = fields;
        this.options = options;
        delimiter = requireNonNullElse(options.delimiter(), options.format() == FileFormat.TSV ? '\t' : ',');
        if (Character.isLetterOrDigit(delimiter) || ("\"\r\n\\" + VALUE_MARKS).indexOf(delimiter) >= 0) {
            throw new FormatException(
                    Escapes.quoted(String.valueOf(delimiter))
                            + " cannot be the delimiter, as values are written with it",
                    null);
        }
        delimiterBytes = String.valueOf(delimiter).getBytes(UTF_8);
        quoting = new Quoting(delimiter);
        plainCodes = new PlainCodes[fields.size()];
        Arrays.setAll(plainCodes, _ -> new PlainCodes());
    }

    public static RowOutput open(OutputStream out, List<Field> fields, WriteOptions options) {
        return new CsvOutput(out, fields, options);
    }

    @Override
    public void write(ColumnBatch batch) throws IOException {
        begin(batch);
        int width = fields.size();
        for (int i = 0; i < width; i++) {
            plainCodes[i].use(batch.column(i));
        }
        for (int row = 0; row < batch.size(); row++) {
            writeRow(batch, row, width);
            if (out.length() >= FLUSH_BYTES) {
                flush();
            }
        }
        findTypedColumn(batch);
    }

    private void writeRow(ColumnBatch batch, int row, int width) {
        int first = 0;
        while (first < width && batch.column(first).isNull(row)) {
            first++;
        }
        if (first == width) {
            writeNullRow(batch);
            return;
        }
        for (int i = 0; i < width; i++) {
            ColumnVector column = batch.column(i);
            if (!column.isNull(row)) {
                switch (column.type().kind()) {
                    case TEXT, JSON -> writeString(column, row, plainCodes[i]);
                    case BYTES -> writeText(ValueText.format(requireNonNull(column.get(row))), false);
                    default -> ValueText.write(out, column, row);
                }
            }
            endCell(i);
        }
    }

    private void endCell(int column) {
        if (column == plainCodes.length - 1) {
            out.fixedByte('\n');
        } else if (delimiterBytes.length == 1) {
            out.fixedByte(delimiter);
        } else {
            out.raw(delimiterBytes);
        }
    }

    /** Empty cells alone would be a blank row, which readers drop. */
    private void writeNullRow(ColumnBatch batch) {
        findTypedColumn(batch);
        for (int i = 0; i < fields.size(); i++) {
            if (i == Math.max(0, typedColumn)) {
                out.raw((typedColumn < 0 ? "\\N" : "\"\"").getBytes(UTF_8));
            }
            endCell(i);
        }
    }

    private void findTypedColumn(ColumnBatch batch) {
        for (int i = 0; typedColumn < 0 && i < fields.size(); i++) {
            ColumnVector column = batch.column(i);
            if (column.type().isStoredAsLong() || column.type().kind() == ColumnType.Kind.DECIMAL) {
                int nulls = 0;
                for (long word : column.nulls()) {
                    nulls += Long.bitCount(word);
                }
                typedColumn = nulls < batch.size() ? i : -1;
            }
        }
    }

    private void writeString(ColumnVector column, int row, PlainCodes plain) {
        ByteStrings strings = column.strings();
        int code = (int) column.getLong(row);
        int offset = strings.offset(code);
        int length = strings.length(code);
        if (plain.contains(code)
                || (!options.spreadsheet() && !quoting.isNeeded(strings.array(), offset, length) && plain.add(code))) {
            out.raw(strings.array(), offset, length);
        } else {
            writeText(new String(strings.array(), offset, length, UTF_8), false);
        }
    }

    private void writeText(String text, boolean forceQuotes) {
        String safe = options.spreadsheet() && isFormula(text) ? "'" + text : text;
        byte[] bytes = safe.getBytes(UTF_8);
        if (forceQuotes || quoting.isNeeded(bytes, 0, bytes.length)) {
            quoted.getBuffer().setLength(0);
            quoter.writeRecord(safe);
            bytes = quoted.toString().getBytes(UTF_8);
            out.raw(bytes, 0, bytes.length - 1);
        } else {
            out.raw(bytes);
        }
    }

    private static boolean isFormula(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (FORMULA_STARTS.indexOf(c) >= 0) {
                return true;
            }
            if (c > ' ' && !Character.isSpaceChar(c) && Character.getType(c) != Character.FORMAT) {
                return false;
            }
        }
        return false;
    }

    private void begin(@Nullable ColumnBatch first) {
        if (begun) {
            return;
        }
        begun = true;
        if (options.spreadsheet()) {
            // Without a byte order mark, Excel reads UTF-8 in the system's encoding.
            out.raw("\uFEFF".getBytes(UTF_8));
        }
        for (int i = 0; options.header() && i < fields.size(); i++) {
            String name = fields.get(i).name();
            boolean padded = !CharMatcher.whitespace()
                    .or(CharMatcher.is('\uFEFF'))
                    .trimFrom(name)
                    .equals(name);
            writeText(name, padded || (first != null && needsMarkInHeader(first.column(i), first.size())));
            endCell(i);
        }
    }

    /** Text like "Jan 5, 2024" has quotes in any case, so only quotes around its column's name can say that it is text. */
    private boolean needsMarkInHeader(ColumnVector column, int rows) {
        boolean some = false;
        for (int row = 0; column.type().kind() == ColumnType.Kind.TEXT && row < rows; row++) {
            if (column.get(row) instanceof String text) {
                byte[] bytes = text.getBytes(UTF_8);
                if (!quoting.looksTyped(bytes, 0, bytes.length)) {
                    return false;
                }
                some |= text.indexOf(delimiter) >= 0;
            }
        }
        return some;
    }

    private void flush() throws IOException {
        stream.write(out.array(), 0, out.length());
        out.clear();
    }

    @Override
    public void finish() throws IOException {
        begin(null);
        flush();
    }

    @Override
    public void close() {}

    /** The entries of a column's dictionary that are known to need no quotes. */
    private static final class PlainCodes {
        private @Nullable ByteStrings dictionary;
        private boolean[] plain = new boolean[0];

        void use(ColumnVector column) {
            ByteStrings next = column.isCoded() ? column.strings() : null;
            if (next != dictionary) {
                dictionary = next;
                plain = new boolean[next == null ? 0 : next.count()];
            }
        }

        boolean contains(int code) {
            return code < plain.length && plain[code];
        }

        boolean add(int code) {
            if (code < plain.length) {
                plain[code] = true;
            }
            return true;
        }
    }
}
