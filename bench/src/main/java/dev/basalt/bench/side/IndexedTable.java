package dev.basalt.bench.side;

import dev.basalt.model.Row;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Function;

/** One thread's handle to a table of rows with an index on one column of text. */
public interface IndexedTable {
    /** Adds a row whose key is new. */
    void insert(Row row);

    /** As {@link #insert}, in one batch. */
    void insertAll(List<Row> rows);

    /** Replaces a row, which may have another value in the indexed column. */
    void replace(Row row);

    /** The rows with this value, in key order. */
    List<Row> find(String value);

    /** What a store needs to know. {@code readKey} reads what the codec's {@code writeKey} wrote. */
    record Layout(Codec<Row> codec, Function<ByteBuffer, Object[]> readKey, String column) {}
}
