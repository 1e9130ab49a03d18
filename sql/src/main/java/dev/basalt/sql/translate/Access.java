package dev.basalt.sql.translate;

import dev.basalt.model.Column;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.query.rows.SortKey;
import dev.basalt.sql.table.RowOrder;
import dev.basalt.sql.table.StoredIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** One way to reach the rows that pass some conditions: through the table's key, or through an index. */
final class Access {
    /**
     * A condition on a table's columns.
     *
     * @param filter null if there is none that passes all the rows that the condition does
     * @param exact whether the filter passes no others
     */
    record Condition(RexNode node, @Nullable Filter filter, boolean exact) {}

    /** Ranges to read one after another, or in reverse from the last. */
    record Route(List<KeyRange> ranges, boolean reverse) {}

    final RowOrder order;
    final KeySearch search;

    /** What the key search, a scan's filter and the operators above it each see to. */
    final List<RexNode> byKey = new ArrayList<>();

    final List<RexNode> byFilter = new ArrayList<>();
    final List<RexNode> rest = new ArrayList<>();
    final List<Filter> filters = new ArrayList<>();

    /** Rows that fail one of the {@code hints} are of no use, but need not be left out. */
    Access(RowOrder order, List<Condition> conditions, List<Filter> hints) {
        this.order = order;
        filters.addAll(hints);
        conditions.stream().map(Condition::filter).filter(Objects::nonNull).forEach(filters::add);
        search = new KeySearch(order, filters);
        filters.removeIf(search::applies);
        for (Condition each : conditions) {
            boolean searched = each.filter != null && search.applies(each.filter);
            if (searched) {
                byKey.add(each.node);
            }
            if (!searched || !each.exact) {
                (each.exact ? byFilter : rest).add(each.node);
            }
        }
    }

    /** The conditions that the rows in the ranges must still pass. */
    List<RexNode> remaining() {
        return Stream.concat(byFilter.stream(), rest.stream()).toList();
    }

    boolean isUnique() {
        return !(order instanceof StoredIndex index) || index.info().unique();
    }

    /** The key's columns after those that the conditions give values to. */
    List<Column> openColumns() {
        return order.key().subList(search.equalColumns, order.key().size());
    }

    /** About how many rows lie in the ranges. It stops counting past {@code enough}. */
    double rows(double enough) {
        if (search.wholeKeys && isUnique()) {
            return search.ranges.size();
        }
        double rows = 0;
        for (int i = 0; i < search.ranges.size() && rows <= enough; i++) {
            rows += Math.max(1, order.estimateRows(search.ranges.get(i)));
        }
        return rows;
    }

    /** The way to read the rows in an order of some of {@code columns}; null if there is none. */
    @Nullable
    Route route(List<SortKey> sort, List<Column> columns, List<Column> tableKey) {
        List<Column> key = Stream.concat(order.key().stream(), tableKey.stream())
                .distinct()
                .toList();
        List<KeyRange> ranges = search.ranges;
        Boolean reverse = null;
        int next = search.fixedColumns;
        for (SortKey sortKey : sort) {
            int place = key.indexOf(columns.get(sortKey.column()));
            if (next == key.size() || (place >= 0 && place < next)) {
                continue;
            } else if (place != next++ || (reverse != null && reverse != sortKey.descending())) {
                return null;
            }
            reverse = sortKey.descending();
            // An index has its nulls lowest, and SQL by default highest.
            if (key.get(place).nullable() && place >= search.searchedColumns && sortKey.nullsFirst() == reverse) {
                if (place > search.equalColumns) {
                    return null;
                }
                ranges = search.withNullsLast();
            }
        }
        return new Route(ranges, reverse != null && reverse);
    }
}
