package dev.basalt;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.KeyRange;
import dev.basalt.store.IndexScan;
import dev.basalt.store.ReadPoint;
import dev.basalt.store.SecondaryIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds a table's rows by an index, live or in the snapshot or transaction that the table came from. Rows come in the
 * order of the index's columns, with nulls first, and then of their keys.
 *
 * <p>Ranges are made as a table's are: {@code KeyRange.prefix(index.key("Oslo"))}, or {@code
 * KeyRange.between(index.key(10), index.key(20))} for the values from 10 to 19.
 */
public final class IndexReader<R> {
    private final RecordReader<R> table;
    private final String name;

    IndexReader(RecordReader<R> table, String name) {
        this.table = table;
        this.name = name;
    }

    /** Looked up each time, as a restore may put another of the same name in its place. */
    private SecondaryIndex index() {
        return table.scope.catalog().requireIndex(table.table, name);
    }

    /** The rows that have these values in the index's first columns. A null finds the rows that have null. */
    public List<R> find(@Nullable Object... leadingColumns) {
        List<R> rows = new ArrayList<>();
        try (RecordCursor<R> cursor = scan(KeyRange.prefix(key(leadingColumns)))) {
            while (cursor.next()) {
                rows.add(cursor.value());
            }
        }
        return rows;
    }

    /** The stored form of values of the index's first columns, as a bound or prefix for a {@link KeyRange}. */
    public byte[] key(@Nullable Object... leadingColumns) {
        return index().codec().key(Arrays.asList(leadingColumns), false);
    }

    /** The entries that begin with these values, where a last value that is text or bytes need only begin its column. */
    public KeyRange startingWith(@Nullable Object... leadingColumns) {
        return KeyRange.prefix(index().codec().key(Arrays.asList(leadingColumns), true));
    }

    /** The entries whose first columns are {@code equal}, and whose next is not null and within bounds. Null is no bound. */
    public KeyRange range(
            List<?> equal, @Nullable Object low, boolean lowIncluded, @Nullable Object high, boolean highIncluded) {
        KeyRange first = having(equal, low);
        byte[] start = low != null && lowIncluded ? first.start() : requireNonNull(first.end());
        if (high == null) {
            return KeyRange.between(start, KeyRange.prefix(key(equal.toArray())).end());
        }
        KeyRange last = having(equal, high);
        return KeyRange.between(start, highIncluded ? last.end() : last.start());
    }

    private KeyRange having(List<?> equal, @Nullable Object next) {
        List<@Nullable Object> values = new ArrayList<>(equal);
        values.add(next);
        return KeyRange.prefix(index().codec().key(values, false));
    }

    /** The rows as they are at this moment, in the index's order. */
    public RecordCursor<R> scan(KeyRange range) {
        return new RecordCursor<>(
                table, new IndexScan(table.scope, index().entries().definition(), range, false));
    }

    public RecordCursor<R> scanReverse(KeyRange range) {
        return new RecordCursor<>(
                table, new IndexScan(table.scope, index().entries().definition(), range, true));
    }

    /** About how many rows lie in the range. One that has changed may count until its old entry is reclaimed. */
    public long estimateRows(KeyRange range) {
        try (ReadPoint point = table.scope.pin()) {
            return point.estimateRows(point.table(index().entries().definition()), range);
        }
    }
}
