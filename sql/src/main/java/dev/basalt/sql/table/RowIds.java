package dev.basalt.sql.table;

import dev.basalt.Basalt;
import dev.basalt.bulk.load.RowNumbers;
import dev.basalt.model.Column;
import dev.basalt.model.Schema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Numbers the rows of a store's tables that have no primary key. The number is their key, and a hidden column. */
public final class RowIds {
    private final Map<String, AtomicLong> lastByTable = new ConcurrentHashMap<>();

    /** The columns that {@code *} means. */
    public static List<Column> visible(Schema schema) {
        return RowNumbers.areKeyOf(schema)
                ? schema.columns().stream()
                        .filter(column -> !column.name().equals(RowNumbers.COLUMN))
                        .toList()
                : schema.columns();
    }

    /** Numbers above the table's last. It is read outside any transaction, so that inserts do not conflict. */
    public LongSupplier following(Basalt store, String name) {
        AtomicLong last = lastByTable.computeIfAbsent(name, _ -> new AtomicLong());
        last.accumulateAndGet(RowNumbers.last(store.rows(name)), Math::max);
        return () -> last.updateAndGet(Math::incrementExact);
    }
}
