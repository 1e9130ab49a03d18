package dev.basalt.sql.table;

import dev.basalt.Basalt;
import dev.basalt.bulk.load.RowNumbers;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Numbers the rows of a store's tables that have no primary key. The number is their key, and a hidden column. */
public final class RowIds {
    private final Map<String, AtomicLong> lastByTable = new ConcurrentHashMap<>();

    /** Numbers above the table's last. It is read outside any transaction, so that inserts do not conflict. */
    public LongSupplier following(Basalt store, String name) {
        AtomicLong last = lastByTable.computeIfAbsent(name, _ -> new AtomicLong());
        last.accumulateAndGet(RowNumbers.last(store.rows(name)), Math::max);
        return () -> last.updateAndGet(Math::incrementExact);
    }
}
