package dev.basalt.formats.csv;

import dev.basalt.formats.infer.Chunk;
import dev.basalt.formats.infer.TextInput;
import dev.basalt.formats.spi.InputFile;
import dev.basalt.formats.spi.RowInput;

/** Reads CSV and TSV. */
public final class CsvInput {
    private CsvInput() {}

    /** Reads the whole file, to settle its types. */
    public static RowInput open(InputFile file) {
        Layout layout = new Layout(file);
        return TextInput.read(
                file,
                layout.dialect(),
                () -> new CsvCutter(file, layout.delimiter(), layout.leastCells(), layout.width()),
                cutter -> {
                    cutter.skipLines(layout.firstLine() - 1);
                    if (layout.hasHeader()) {
                        cutter.fill(new Chunk(1));
                    }
                },
                block -> new CsvRecords(block, layout));
    }
}
