package dev.basalt.sql.table;

import static java.util.Objects.requireNonNull;

import dev.basalt.Basalt;
import dev.basalt.Snapshot;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Numbers the rows of a store's tables that have no primary key. The number is their key, and a hidden column. */
public final class RowIds {
    public static final String COLUMN = "_rowid";

    private final Map<String, AtomicLong> lastByTable = new ConcurrentHashMap<>();

    public static boolean numbers(Schema schema) {
        Column first = schema.key().getFirst();
        return schema.key().size() == 1
                && first.name().equals(COLUMN)
                && first.type().equals(ColumnType.LONG);
    }

    /** The columns that {@code *} means. */
    public static List<Column> visible(Schema schema) {
        return numbers(schema)
                ? schema.columns().stream()
                        .filter(column -> !column.name().equals(COLUMN))
                        .toList()
                : schema.columns();
    }

    /** Numbers above the table's last. It is read outside any transaction, so that inserts do not conflict. */
    public LongSupplier following(Basalt store, String name) {
        AtomicLong last = lastByTable.computeIfAbsent(name, _ -> new AtomicLong());
        try (Snapshot now = store.snapshot()) {
            StoredTable table = Tables.of(now).get(name);
            try (StoredTable.Walk walk = table.walk(KeyRange.all(), true)) {
                var row = walk.next();
                if (row != null) {
                    last.accumulateAndGet(
                            (Long) requireNonNull(row[table.schema().indexOf(COLUMN)]), Math::max);
                }
            }
        }
        return () -> last.updateAndGet(Math::incrementExact);
    }
}
