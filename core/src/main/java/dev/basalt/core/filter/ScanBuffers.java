package dev.basalt.core.filter;

import dev.basalt.model.Column;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The working arrays of a split, which it hands on to a later one when it ends. They are then already in the
 * processor's cache, and a scan's garbage does not grow with its table.
 */
public final class ScanBuffers {
    private final List<Column> columns;
    private final List<long[]> arrays = new ArrayList<>();
    private @Nullable ColumnBatch batch;

    ScanBuffers(List<Column> columns) {
        this.columns = columns;
    }

    /** For the scan's columns. */
    public ColumnBatch batch() {
        if (batch == null) {
            batch = new ColumnBatch(columns);
        }
        return batch;
    }

    /** The array of this number, with at least this length. It holds whatever was last put in it. */
    public long[] array(int number, int length) {
        while (arrays.size() <= number) {
            arrays.add(new long[0]);
        }
        if (arrays.get(number).length < length) {
            arrays.set(number, new long[length]);
        }
        return arrays.get(number);
    }
}
