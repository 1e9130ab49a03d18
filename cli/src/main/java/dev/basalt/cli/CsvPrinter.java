package dev.basalt.cli;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.basalt.cli.text.ValueText;
import dev.basalt.model.Row;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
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
    private final int columns;

    CsvPrinter(Output out, List<String> names) {
        this.out = out;
        this.columns = names.size();
        write(names::get);
    }

    @Override
    public void print(Row row) {
        write(row::get);
    }

    private void write(IntFunction<@Nullable Object> values) {
        List<@Nullable String> cells = new ArrayList<>(columns);
        for (int i = 0; i < columns; i++) {
            Object value = values.apply(i);
            cells.add(value == null ? null : out.isTerminal() ? TablePrinter.cell(value) : ValueText.format(value));
        }
        csv.writeRecord(cells);
        out.verbatim(line.toString());
        line.getBuffer().setLength(0);
    }

    @Override
    public void finish() {}
}
