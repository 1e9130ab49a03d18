package dev.basalt.sql;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.basalt.Basalt;
import dev.basalt.model.ColumnType;
import dev.basalt.sql.parse.Parser;
import dev.basalt.sql.statement.Command;
import dev.basalt.sql.table.RowIds;
import dev.basalt.sql.table.Tables;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a store's sessions have in common. It does not refer to the store, and goes when that does. */
final class Shared {
    private static final Map<Basalt, Shared> BY_STORE = Collections.synchronizedMap(new WeakHashMap<>());
    /** A plan weighs as much as its text and this, which bounds both their number and their size. */
    private static final int PLAN_WEIGHT = 256;

    private static final int TOTAL_WEIGHT = 1024 * PLAN_WEIGHT;

    final RowIds rowIds = new RowIds();
    /** Held while a table is looked for and then created, altered or dropped. */
    final Object definitions = new Object();

    private final Cache<String, Compiled> plans = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumWeight(TOTAL_WEIGHT)
            .<String, Compiled>weigher((sql, _) -> PLAN_WEIGHT + Math.min(sql.length(), TOTAL_WEIGHT))
            .build();

    record Compiled(long schemaVersion, Command command, List<ColumnType> parameterTypes) {}

    static Shared of(Basalt store) {
        return BY_STORE.computeIfAbsent(store, _ -> new Shared());
    }

    /** Null unless it is known for these schemas. */
    @Nullable
    Compiled known(String sql, long schemaVersion) {
        Compiled known = plans.getIfPresent(sql);
        return known != null && known.schemaVersion == schemaVersion ? known : null;
    }

    Compiled compile(String sql, Tables tables) {
        Compiled compiled = known(sql, tables.schemaVersion());
        if (compiled == null) {
            Parser.Parsed parsed = Parser.parse(sql);
            Command command = Command.of(parsed, tables);
            Map<Integer, ColumnType> types = command.parameterTypes();
            compiled = new Compiled(
                    tables.schemaVersion(),
                    command,
                    IntStream.range(0, parsed.parameters().size())
                            .mapToObj(place -> types.getOrDefault(place, ColumnType.TEXT))
                            .toList());
            plans.put(sql, compiled);
        }
        return compiled;
    }
}
