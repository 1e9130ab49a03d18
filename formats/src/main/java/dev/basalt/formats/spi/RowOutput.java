package dev.basalt.formats.spi;

import dev.basalt.scan.ColumnBatch;
import java.io.IOException;

/** Writes rows in one format to a stream, which it neither owns nor closes. */
public interface RowOutput extends AutoCloseable {
    void write(ColumnBatch batch) throws IOException;

    /** Writes what is held back, and the format's ending. */
    void finish() throws IOException;

    /** Releases memory, whether or not the output was finished. */
    @Override
    void close();
}
