package dev.basalt.formats.spi;

import dev.basalt.scan.ColumnBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a file, in the file's order, for one thread. */
public interface RowInput extends AutoCloseable {
    List<Field> fields();

    /** The next rows, lent until the next call; null from the end onwards. */
    @Nullable
    ColumnBatch next();

    /** How a message names the row of this number, counted from 0 over all batches so far. It holds until closed. */
    default String place(long row) {
        return "row " + (row + 1);
    }

    /** The share of the file that has been read, from 0 to 1. */
    double progress();

    @Override
    void close();
}
