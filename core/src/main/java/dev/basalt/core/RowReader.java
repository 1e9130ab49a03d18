package dev.basalt.core;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;

/** Decodes the entries of a cursor into one reused set of cells, for one thread. */
public final class RowReader {
    private final RowFormat format;
    private final Cells cells;
    private final ByteWriter value = new ByteWriter();

    public RowReader(RowFormat format) {
        this.format = format;
        this.cells = format.current().newCells();
    }

    /** The cells of the value that the cursor stands on, valid until the cursor moves or this is called again. */
    public Cells read(EntryCursor entry) {
        value.clear();
        value.extend(entry.valueLength());
        entry.readValue(0, value.array(), 0, value.length());
        format.read(entry.key(), entry.keyLength(), value.array(), value.length(), cells);
        return cells;
    }
}
