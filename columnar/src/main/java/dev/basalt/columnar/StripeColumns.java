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
import org.jspecify.annotations.Nullable;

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

    /** The last codec found equal to the file's. It is immutable, so threads may race to set it. */
    private @Nullable RowCodec twin;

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

    /** Whether the file's cells are another codec's as they stand. */
    @SuppressWarnings("ReferenceEquality") // Comparing schemas at every get would cost more than it saves.
    boolean areThoseOf(@Nullable RowCodec other) {
        if (other == null || other.version() != codec.version()) {
            return false;
        }
        if (other == twin) {
            return true;
        }
        boolean same = other.schema().equals(codec.schema());
        twin = same ? other : null;
        return same;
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

    /** Whether the JSON documents among a column's values are split. */
    boolean holdsDocuments(int column) {
        ColumnType type = get(column).type();
        return !isKey(column) && type.equals(codec.isRaw() ? ColumnType.BYTES : ColumnType.JSON);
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
