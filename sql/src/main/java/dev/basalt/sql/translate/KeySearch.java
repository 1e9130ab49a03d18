package dev.basalt.sql.translate;

import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.Filter.Operator;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.SchemaException;
import dev.basalt.sql.table.StoredTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The keys that some filters leave: a few values for each of the first key columns, and then bounds on the next. A
 * constant that its column cannot hold narrows nothing.
 */
final class KeySearch {
    private static final int MAX_GETS = 100_000;
    private static final int MAX_RANGES = 64;

    /** Distinct values of the first key columns, in key order. */
    final List<Object[]> prefixes;
    /** Whether those are whole keys. */
    final boolean byGets;
    /** One for each prefix. */
    final List<KeyRange> ranges;
    /** How many of the first key columns have just one value. */
    final int fixedColumns;

    private final StoredTable table;
    private final Set<Filter> applied = Collections.newSetFromMap(new IdentityHashMap<>());

    KeySearch(StoredTable table, List<Filter> filters) {
        this.table = table;
        List<Column> key = table.schema().key();
        List<Object[]> found = Collections.singletonList(new Object[0]);
        int columns = 0;
        int fixed = 0;
        while (columns < key.size()) {
            List<Object[]> longer = extend(found, key.get(columns), filters, columns == key.size() - 1);
            if (longer == null) {
                break;
            }
            found = longer;
            columns++;
            fixed += found.size() == 1 ? 1 : 0;
        }
        prefixes = found;
        fixedColumns = fixed;
        byGets = columns == key.size();
        ranges = byGets ? found.stream().map(table::equalTo).toList() : bounded(key.get(columns), filters);
    }

    /** Whether every key that is searched passes a filter. */
    boolean applies(Filter filter) {
        return applied.contains(filter);
    }

    private @Nullable List<Object[]> extend(List<Object[]> shorter, Column column, List<Filter> filters, boolean last) {
        for (Filter filter : filters) {
            List<Object> values = new ArrayList<>();
            if (!equalities(filter, column, values)
                    || (long) values.size() * shorter.size() > (last ? MAX_GETS : MAX_RANGES)) {
                continue;
            }
            Map<byte[], Object[]> longer = new TreeMap<>(Arrays::compareUnsigned);
            try {
                for (Object[] prefix : shorter) {
                    for (Object value : values) {
                        Object[] key = append(prefix, value);
                        longer.put(table.equalTo(key).start(), key);
                    }
                }
            } catch (SchemaException | LimitException _) {
                continue;
            }
            applied.add(filter);
            return List.copyOf(longer.values());
        }
        return null;
    }

    private static boolean equalities(Filter filter, Column column, List<Object> values) {
        return switch (filter) {
            case Filter.Or any -> any.filters().stream().allMatch(each -> equalities(each, column, values));
            case Filter.Comparison(String name, Operator operator, Object value) ->
                name.equals(column.name()) && operator == Operator.EQUAL && values.add(value);
            default -> false;
        };
    }

    private List<KeyRange> bounded(Column column, List<Filter> filters) {
        List<KeyRange> all = new ArrayList<>();
        prefixes.forEach(prefix -> all.add(prefix.length == 0 ? KeyRange.all() : table.equalTo(prefix)));
        for (Filter filter : filters) {
            if ((filter instanceof Filter.Not not ? not.filter() : filter) instanceof Filter.Comparison comparison
                    && comparison.column().equals(column.name())) {
                List<@Nullable KeyRange> bounds = prefixes.stream()
                        .map(prefix -> bound(
                                append(prefix, comparison.value()),
                                comparison.operator(),
                                filter instanceof Filter.Not))
                        .toList();
                for (int i = 0; i < all.size(); i++) {
                    if (bounds.get(i) instanceof KeyRange bound) {
                        all.set(i, all.get(i).intersect(bound));
                    }
                }
                if (bounds.stream().allMatch(KeyRange.class::isInstance)) {
                    applied.add(filter);
                }
            }
        }
        return all;
    }

    private @Nullable KeyRange bound(Object[] key, Operator operator, boolean negated) {
        try {
            KeyRange equal = table.equalTo(key);
            byte[] after = equal.end();
            return switch (operator) {
                case EQUAL -> null;
                case STARTS_WITH -> negated ? null : table.startingWith(key);
                case LESS -> negated ? KeyRange.from(equal.start()) : KeyRange.before(equal.start());
                case GREATER -> after == null ? null : negated ? KeyRange.before(after) : KeyRange.from(after);
            };
        } catch (SchemaException | LimitException _) {
            return null;
        }
    }

    private static Object[] append(Object[] prefix, Object value) {
        Object[] longer = Arrays.copyOf(prefix, prefix.length + 1);
        longer[prefix.length] = value;
        return longer;
    }
}
