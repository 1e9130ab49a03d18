package dev.basalt.store;

import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowFormat;

/** Walks the live rows of a typed table, in the order of its key or of an index. */
public interface TypedScan extends AutoCloseable {
    boolean next();

    /** The table's format at the moment that the scan reads. */
    RowFormat format();

    /** The row that the scan stands on, valid until it moves. */
    Cells cells();

    /** The row's place in the order of the scan. */
    byte[] key();

    long expiresAt();

    @Override
    void close();
}
