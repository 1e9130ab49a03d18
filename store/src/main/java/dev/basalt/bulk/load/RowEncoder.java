package dev.basalt.bulk.load;

import com.google.common.primitives.Ints;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.Cells;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.stream.IntStream;

/** Reads rows of batches, whose first vectors are a codec's columns, as keys and values. For one thread. */
public final class RowEncoder {
    private final RowCodec codec;
    private final Cells cells;
    private final int[] keyColumns;
    private final int[] valueColumns;
    private final boolean[] isLong;

    public RowEncoder(RowCodec codec) {
        Schema schema = codec.schema();
        this.codec = codec;
        cells = codec.newCells();
        keyColumns = schema.key().stream()
                .mapToInt(column -> schema.indexOfId(column.id()))
                .toArray();
        valueColumns = IntStream.range(0, cells.count())
                .filter(column -> !Ints.contains(keyColumns, column))
                .toArray();
        isLong = new boolean[cells.count()];
        for (int i = 0; i < isLong.length; i++) {
            isLong[i] = schema.columns().get(i).type().isStoredAsLong();
        }
    }

    /** Whether a key gives back the very cells that made it. It has one spelling of -0.0 and 0.0, or 1.5 and 1.50. */
    public static boolean keepsKeyCells(Schema schema) {
        return schema.key().stream()
                .map(Column::type)
                .noneMatch(type -> type.isFloating() || type.equals(ColumnType.DECIMAL));
    }

    /** Puts the row's key in {@code out}, in place of what it held. */
    public void key(ColumnBatch batch, int row, ByteWriter out) {
        load(batch, row, keyColumns);
        out.clear();
        codec.writeKey(cells, out);
    }

    /** Likewise its value. */
    public void value(ColumnBatch batch, int row, ByteWriter out) {
        load(batch, row, valueColumns);
        out.clear();
        codec.writeValue(cells, out);
    }

    private void load(ColumnBatch batch, int row, int[] columns) {
        for (int column : columns) {
            ColumnVector vector = batch.column(column);
            long value = vector.getLong(row);
            if (vector.isNull(row)) {
                cells.setNull(column);
            } else if (isLong[column]) {
                cells.setNumber(column, value);
            } else {
                ByteStrings strings = vector.strings();
                cells.setBytes(column, strings.array(), strings.offset((int) value), strings.length((int) value));
            }
        }
    }
}
