package dev.basalt.scan;

import dev.basalt.model.ColumnType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query's result as batches, for code that takes results without depending on what runs queries. */
public interface QueryBatches {
    List<String> columnNames();

    List<ColumnType> columnTypes();

    /** The next rows, lent until the next call; null from the end onwards. */
    @Nullable
    ColumnBatch nextBatch();
}
