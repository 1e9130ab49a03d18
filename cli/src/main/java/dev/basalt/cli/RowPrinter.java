package dev.basalt.cli;

import dev.basalt.model.Row;

/** Prints rows as they come. */
interface RowPrinter {
    void print(Row row);

    /** Called after the last row, and not after a failure, so that a partial result does not look whole. */
    void finish();
}
