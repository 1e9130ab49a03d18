package dev.basalt.sql.statement;

import dev.basalt.model.Column;
import dev.basalt.model.KeyRange;
import dev.basalt.sql.rows.RowValues;
import dev.basalt.sql.table.RowOrder;
import dev.basalt.sql.table.StoredIndex;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the row that a new one clashes with, among those that are stored and those that its statement has written. */
final class Clashes {
    /** Stands for a row of which it is enough to know that it is there. */
    private static final Object[] TAKEN = {};

    private record Entry(String index, KeyRange values) {}

    private final Writes writes;
    private final List<StoredIndex> indexes;
    private final List<Integer> keyPlaces;
    private final boolean keepsRows;
    private final Map<ByteBuffer, @Nullable Object[]> written = new HashMap<>();
    private final Map<Entry, Object[]> writtenKeys = new HashMap<>();

    /** Without {@code keepsRows}, a row that has been written may be found as an empty one. */
    Clashes(Writes writes, List<StoredIndex> indexes, boolean keepsRows) {
        this.writes = writes;
        this.indexes = indexes;
        this.keyPlaces = places(writes.table.key());
        this.keepsRows = keepsRows || !indexes.isEmpty();
    }

    private List<Integer> places(List<Column> columns) {
        return columns.stream().map(writes.table.schema().columns()::indexOf).toList();
    }

    @Nullable
    Object @Nullable [] withKey(Object[] key) {
        var earlier = written.get(writes.identity(key));
        return earlier != null ? earlier : writes.table.get(key);
    }

    @Nullable
    Object @Nullable [] inIndexes(@Nullable Object[] row) {
        for (StoredIndex index : indexes) {
            Entry entry = entry(index, row);
            if (entry == null) {
                continue;
            }
            Object[] key = writtenKeys.containsKey(entry) ? writtenKeys.get(entry) : storedKey(index, entry);
            var holder = key == null ? null : withKey(key);
            // The statement may have given that row other values since.
            if (holder != null && entry.equals(entry(index, holder))) {
                return holder;
            }
        }
        return null;
    }

    private Object @Nullable [] storedKey(StoredIndex index, Entry entry) {
        try (RowOrder.Walk walk = index.walk(entry.values, false, keyPlaces)) {
            var key = walk.next();
            return key == null ? null : Writes.wholeKey(key, 0);
        }
    }

    /** Null for a row with a null there, which clashes with none. */
    private @Nullable Entry entry(StoredIndex index, @Nullable Object[] row) {
        var values = RowValues.pick(row, places(index.key()));
        return Arrays.asList(values).contains(null)
                ? null
                : new Entry(index.info().name(), index.equalTo(Writes.wholeKey(values, 0)));
    }

    void wrote(Object[] key, @Nullable Object[] row) {
        writes.holding.add(key);
        written.put(writes.identity(key), keepsRows ? row : TAKEN);
        for (StoredIndex index : indexes) {
            Entry entry = entry(index, row);
            if (entry != null) {
                writes.holding.add(key);
                writtenKeys.put(entry, key);
            }
        }
    }
}
