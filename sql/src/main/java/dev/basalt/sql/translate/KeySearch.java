package dev.basalt.sql.translate;

import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.Filter.Operator;
import dev.basalt.model.KeyRange;
import dev.basalt.model.LimitException;
import dev.basalt.model.SchemaException;
import dev.basalt.sql.table.RowOrder;
import dev.basalt.sql.table.StoredIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys that some filters leave: a few values for each of the first key columns, and then bounds on the next. A
 * constant that its column cannot hold narrows nothing.
 */
final class KeySearch {
    private static final int MAX_LOOKUPS = 100_000;
    private static final int MAX_SCANS = 64;

    /** Distinct values of the first key columns, in key order. */
    final List<Object[]> prefixes;

    final boolean wholeKeys;
    /** One for each prefix. */
    final List<KeyRange> ranges;
    /** How many of the first key columns have just one value. */
    final int fixedColumns;

    /** How many have some given values, and how many have those or bounds. */
    final int equalColumns;

    final int searchedColumns;

    private final RowOrder table;
    private final Set<Filter> applied = Collections.newSetFromMap(new IdentityHashMap<>());

    KeySearch(RowOrder table, List<Filter> filters) {
        this.table = table;
        List<Column> key = table.key();
        List<Object[]> found = Collections.singletonList(new Object[0]);
        int columns = 0;
        int fixed = 0;
        while (columns < key.size()) {
            List<Object[]> longer = extend(
                    found,
                    key.get(columns),
                    filters,
                    columns == key.size() - 1 || table instanceof StoredIndex ? MAX_LOOKUPS : MAX_SCANS);
            if (longer == null) {
                break;
            }
            found = longer;
            columns++;
            fixed += found.size() == 1 ? 1 : 0;
        }
        prefixes = found;
        fixedColumns = fixed;
        equalColumns = columns;
        wholeKeys = columns == key.size();
        List<KeyRange> equal = found.stream().map(this::equalTo).toList();
        List<KeyRange> bounded = wholeKeys ? null : bounded(key.get(columns), filters);
        ranges = bounded == null ? equal : bounded;
        searchedColumns = bounded == null ? columns : columns + 1;
    }

    private KeyRange equalTo(Object[] prefix) {
        return prefix.length == 0 ? KeyRange.all() : table.equalTo(prefix);
    }

    /** The ranges, when they have no bounds, with the nulls of each one's next column moved to its end. */
    List<KeyRange> withNullsLast() {
        return prefixes.stream()
                .flatMap(prefix -> {
                    KeyRange values = table.valuesAfter(prefix);
                    return Stream.of(values, KeyRange.between(equalTo(prefix).start(), values.start()));
                })
                .toList();
    }

    /** Whether every key that is searched passes a filter. */
    boolean applies(Filter filter) {
        return applied.contains(filter);
    }

    private @Nullable List<Object[]> extend(List<Object[]> shorter, Column column, List<Filter> filters, int most) {
        for (Filter filter : filters) {
            List<Object> values = new ArrayList<>();
            if (!equalities(filter, column, values) || (long) values.size() * shorter.size() > most) {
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

    /** Null if no filter bounds the column. */
    private @Nullable List<KeyRange> bounded(Column column, List<Filter> filters) {
        List<KeyRange> all = null;
        for (Filter filter : filters) {
            if ((filter instanceof Filter.Not not ? not.filter() : filter) instanceof Filter.Comparison comparison
                    && comparison.column().equals(column.name())) {
                List<KeyRange> bounds = prefixes.stream()
                        .map(prefix -> bound(
                                append(prefix, comparison.value()),
                                comparison.operator(),
                                filter instanceof Filter.Not))
                        .filter(Objects::nonNull)
                        .toList();
                if (bounds.size() == prefixes.size()) {
                    List<KeyRange> wider = all != null
                            ? all
                            : prefixes.stream().map(table::valuesAfter).toList();
                    all = IntStream.range(0, bounds.size())
                            .mapToObj(i -> wider.get(i).intersect(bounds.get(i)))
                            .toList();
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
