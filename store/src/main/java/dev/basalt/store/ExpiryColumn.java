package dev.basalt.store;

import com.google.common.math.LongMath;
import dev.basalt.core.filter.LongRanges;
import dev.basalt.core.filter.Predicate;
import dev.basalt.core.filter.ScanCounters;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.scan.ColumnBatch;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A byte table's {@code expires_at}. Callers see an instant in microseconds, and sources keep a hidden column of
 * milliseconds, so a scan translates its request on the way down and its batches on the way up.
 */
public final class ExpiryColumn {
    private static final int MICROS_PER_MILLI = 1000;
    private static final Schema BYTE_TABLE = Schema.builder()
            .column("key", ColumnType.BYTES)
            .required("value", ColumnType.BYTES)
            .column("expires_at", ColumnType.INSTANT)
            .key("key")
            .build();
    private static final Column SHOWN = BYTE_TABLE.column("expires_at");
    private static final Column STORED = new Column(ScanCounters.EXPIRY_COLUMN_ID, SHOWN.name(), SHOWN.type(), true);

    private ExpiryColumn() {}

    /** The columns that a scan of a table in this format can ask for. */
    public static Schema scannedSchema(RowFormat format) {
        return format.current().isRaw() ? BYTE_TABLE : format.schema();
    }

    static List<Column> asStored(List<Column> ofByteTable) {
        return ofByteTable.stream()
                .map(column -> column.equals(SHOWN) ? STORED : column)
                .toList();
    }

    static Predicate asStored(Predicate ofByteTable) {
        return switch (ofByteTable) {
            case Predicate.And and ->
                new Predicate.And(
                        and.parts().stream().map(ExpiryColumn::asStored).toList());
            case Predicate.Or or ->
                new Predicate.Or(or.parts().stream().map(ExpiryColumn::asStored).toList());
            case Predicate.IsNull(int id, boolean wanted)
            when id == SHOWN.id() -> new Predicate.IsNull(STORED.id(), wanted);
            case Predicate.LongIn(int id, LongRanges micros)
            when id == SHOWN.id() -> new Predicate.LongIn(STORED.id(), millis(micros));
            case Predicate.Leaf other -> other;
        };
    }

    /** The expiries that {@link #micros} puts in the set. */
    private static LongRanges millis(LongRanges micros) {
        return LongRanges.union(IntStream.range(0, micros.count())
                .mapToObj(i -> LongRanges.between(
                        Math.ceilDiv(micros.low(i), MICROS_PER_MILLI),
                        micros.high(i) == Long.MAX_VALUE
                                ? Long.MAX_VALUE
                                : Math.floorDiv(micros.high(i), MICROS_PER_MILLI)))
                .toList());
    }

    /** An expiry beyond what the column holds reads as its last instant. */
    static long micros(long millis) {
        return LongMath.saturatedMultiply(millis, MICROS_PER_MILLI);
    }

    /** Converts, in place, whichever of a batch's {@code stored} columns are the expiry. */
    static @Nullable ColumnBatch toInstants(@Nullable ColumnBatch batch, List<Column> stored) {
        for (int column = 0; batch != null && column < stored.size(); column++) {
            if (stored.get(column).id() == STORED.id()) {
                long[] values = batch.column(column).longs();
                for (int row = 0; row < batch.size(); row++) {
                    values[row] = micros(values[row]);
                }
            }
        }
        return batch;
    }
}
