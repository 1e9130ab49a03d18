package dev.basalt.columnar;

import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The columns that each stripe of a file has, by number: the schema's in order, then expiry, which is null for a row that
 * never expires. The arrays are lent.
 */
final class StripeColumns {
    private static final Column EXPIRY = new Column(ScanCounters.EXPIRY_COLUMN_ID, "expiry", ColumnType.LONG, true);

    private final RowCodec codec;
    private final List<Column> columns;
    private final int[] keyColumns;
    private final int[] valueColumns;
    private final BitSet inKey = new BitSet();

    StripeColumns(RowCodec codec) {
        Schema schema = codec.schema();
        this.codec = codec;
        columns = Stream.concat(schema.columns().stream(), Stream.of(EXPIRY)).toList();
        keyColumns = schema.key().stream()
                .mapToInt(column -> schema.indexOfId(column.id()))
                .toArray();
        Arrays.stream(keyColumns).forEach(inKey::set);
        valueColumns = IntStream.range(0, expiry())
                .filter(column -> !inKey.get(column))
                .toArray();
    }

    RowCodec codec() {
        return codec;
    }

    int count() {
        return columns.size();
    }

    int expiry() {
        return columns.size() - 1;
    }

    Column get(int column) {
        return columns.get(column);
    }

    /** -1 for a column that the file lacks. */
    int numberOf(int columnId) {
        return columnId == EXPIRY.id() ? expiry() : codec.schema().indexOfId(columnId);
    }

    boolean isKey(int column) {
        return inKey.get(column);
    }

    /** In the order that rows sort by. */
    int[] keyColumns() {
        return keyColumns;
    }

    int[] valueColumns() {
        return valueColumns;
    }
}
