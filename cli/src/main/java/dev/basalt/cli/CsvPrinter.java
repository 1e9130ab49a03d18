package dev.basalt.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.basalt.formats.text.ValueText;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A header line, then the rows. Null is an empty cell and empty text is {@code ""}. Only a terminal gets escapes. */
final class CsvPrinter implements RowPrinter {
    private final Output out;
    private final StringWriter line = new StringWriter();
    private final CsvWriter csv = CsvWriter.builder()
            .quoteStrategy(QuoteStrategies.EMPTY)
            .lineDelimiter(LineDelimiter.LF)
            .bufferSize(0)
            .build(line);

    /** Held back, so that a query that fails at once prints nothing. */
    private @Nullable List<String> header;

    CsvPrinter(Output out, List<String> names) {
        this.out = out;
        header = names;
    }

    @Override
    public void add(@Nullable Object... values) {
        writeHeader();
        write(values);
    }

    private void writeHeader() {
        if (header != null) {
            write(header.toArray());
            header = null;
        }
    }

    private void write(@Nullable Object[] values) {
        List<@Nullable String> cells = new ArrayList<>(values.length);
        for (Object value : values) {
            cells.add(value == null ? null : out.isTerminal() ? TablePrinter.cell(value) : ValueText.format(value));
        }
        csv.writeRecord(cells);
        out.verbatim(line.toString());
        line.getBuffer().setLength(0);
    }

    @Override
    public void finish() {
        writeHeader();
    }
}
