package dev.basalt.scan;

import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import java.util.List;

/** Up to {@link #CAPACITY} rows, as one vector a column. Every row in it is live and has passed the filter. */
public final class ColumnBatch {
    public static final int CAPACITY = 1024;

    private final ColumnVector[] vectors;
    private int size;

    public ColumnBatch(List<Column> columns) {
        vectors =
                columns.stream().map(column -> new ColumnVector(column.type())).toArray(ColumnVector[]::new);
    }

    /** A batch over these very vectors. Its maker may put others in the array between uses. */
    public ColumnBatch(ColumnVector[] vectors) {
        this.vectors = vectors;
    }

    public static ColumnBatch of(List<ColumnType> types) {
        return new ColumnBatch(types.stream().map(ColumnVector::new).toArray(ColumnVector[]::new));
    }

    public int width() {
        return vectors.length;
    }

    public int size() {
        return size;
    }

    public ColumnVector column(int index) {
        return vectors[index];
    }

    /** For the scan that fills the batch. */
    public void setSize(int rows) {
        size = rows;
    }

    /** For the scan that fills the batch. */
    public void clear() {
        size = 0;
        for (ColumnVector vector : vectors) {
            vector.clear();
        }
    }
}
