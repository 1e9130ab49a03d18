package dev.basalt.scan;

import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import java.util.List;

/** A table that can be read by column. A byte table has the columns {@code key} and {@code value}. */
public interface ColumnSource {
    Schema schema();

    /**
     * Reads the named columns of the rows in {@code range} that pass {@code filter}, as they are at this moment, in no
     * set order. With no columns, the batches only count rows. The scan must be closed. Both the list and the
     * filter may name a field of JSON documents, by {@link dev.basalt.model.JsonField#in}.
     */
    ColumnScan scanColumns(List<String> columns, Filter filter, KeyRange range);
}
