package dev.basalt.sql.translate;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.KeyRange;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.SortKey;
import dev.basalt.sql.compile.CatalogTable;
import dev.basalt.sql.compile.Subquery;
import dev.basalt.sql.rows.Holding;
import dev.basalt.sql.rows.RowReader;
import dev.basalt.sql.rows.RowValues;
import dev.basalt.sql.table.StoredTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Chooses how to read a table under some conditions: by gets, by column scans, or row by row in key order. */
final class ScanPlanner {
    /** About as many rows as can be walked in the time that a column scan takes to start. */
    private static final long TRIAL_ROWS = 2048;

    private final Translator translator;
    private final TableScan scan;
    private final List<Column> columns;
    private final StoredTable table;
    private final KeySearch search;

    /** What the key search, the scan's filter and the operators above it each see to. */
    private final List<RexNode> byKey = new ArrayList<>();

    private final List<RexNode> byFilter = new ArrayList<>();
    private final List<RexNode> rest = new ArrayList<>();
    private final List<Filter> filters = new ArrayList<>();

    ScanPlanner(Translator translator, TableScan scan, List<RexNode> conditions) {
        this.translator = translator;
        this.scan = scan;
        this.columns = CatalogTable.of(scan).columns();
        this.table = translator.tables.get(CatalogTable.of(scan).name());
        Pushdown pushdown = new Pushdown(columns, translator.bindings);
        List<RexNode> bound = conditions.stream().map(translator::bind).toList();
        List<@Nullable Filter> exact = new ArrayList<>();
        for (RexNode condition : bound) {
            exact.add(pushdown.exact(condition));
            Filter filter = exact.getLast() != null ? exact.getLast() : pushdown.loose(condition);
            if (filter != null) {
                filters.add(filter);
            }
        }
        search = new KeySearch(table, filters);
        filters.removeIf(search::applies);
        for (int i = 0; i < bound.size(); i++) {
            Filter filter = exact.get(i);
            (filter == null ? rest : search.applies(filter) ? byKey : byFilter).add(bound.get(i));
        }
    }

    Step unordered(ImmutableBitSet needed) {
        if (search.byGets) {
            return byRows(
                    needed,
                    "Get",
                    places -> () -> search.prefixes.stream()
                            .map(table::get)
                            .filter(Objects::nonNull)
                            .map(row -> RowValues.pick(row, places))
                            .iterator());
        }
        ImmutableBitSet fields = needed.union(Translator.fieldsOf(rest));
        List<Column> read = fields.asList().stream().map(columns::get).toList();
        List<Step> scans = new ArrayList<>();
        for (KeyRange range : search.ranges) {
            Supplier<Long> stored = Suppliers.memoize(() -> table.estimateRows(range));
            scans.add(new Step(
                    new Plan.Scan(table.source(), read, new Filter.And(filters), range),
                    () -> stored.get() * Conditions.selectivity(byFilter),
                    () -> label("Scan", fields) + clause(" filter ", byFilter),
                    List.of()));
        }
        return new Relation(translator, Step.concat(scans, "Key ranges"), scan, fields)
                .where(rest)
                .keep(needed);
    }

    /** The first rows in an order of some of the needed fields; null unless that is the order of the keys. */
    @Nullable
    Step ordered(ImmutableBitSet needed, List<SortKey> order, long limit) {
        Boolean reverse = direction(order);
        boolean filtered = !byFilter.isEmpty() || !rest.isEmpty();
        if (reverse == null
                || search.byGets
                || rest.stream().anyMatch(Subquery::isIn)
                || (filtered && limit > TRIAL_ROWS)) {
            return null;
        }
        List<KeyWalk> walks = new ArrayList<>();
        Step walked = byRows(needed, reverse ? "Walk back" : "Walk", places -> () -> {
            walks.add(new KeyWalk(table, search.ranges, reverse, places, filtered ? TRIAL_ROWS : limit));
            return walks.getLast();
        });
        if (!filtered) {
            return walked;
        }
        // Rows that pass may be so rare that a column scan finds them sooner.
        Step sorted = Sorts.sort(new Relation(translator, unordered(needed), scan, needed), order, limit);
        Plan either = new Plan.Rows(walked.types(), () -> {
            Holding holding = translator.workspace().holding();
            List<@Nullable Object[]> rows = read(new Plan.Limit(walked.plan(), 0, limit), holding);
            return (rows.size() < limit && walks.getLast().wasCutShort() ? read(sorted.plan(), holding) : rows)
                    .iterator();
        });
        return new Step(either, () -> limit, () -> "First of: a short walk, or else a sort", List.of(walked, sorted));
    }

    private List<@Nullable Object[]> read(Plan plan, Holding holding) {
        try (RowReader rows = translator.workspace().read(plan)) {
            return rows.rest(holding);
        }
    }

    /** Whether an order is the reverse of the keys'; null if it is neither that nor theirs. */
    private @Nullable Boolean direction(List<SortKey> order) {
        List<Column> key = table.schema().key();
        Boolean reverse = null;
        int next = search.fixedColumns;
        for (SortKey sortKey : order) {
            int place = key.indexOf(columns.get(sortKey.column()));
            if (next == key.size() || (place >= 0 && place < next)) {
                continue;
            } else if (place != next++ || (reverse != null && reverse != sortKey.descending())) {
                return null;
            }
            reverse = sortKey.descending();
        }
        return reverse != null && reverse;
    }

    private interface RowSource {
        Supplier<Iterator<@Nullable Object[]>> of(List<Integer> placesInSchema);
    }

    private Step byRows(ImmutableBitSet needed, String verb, RowSource source) {
        List<RexNode> conditions = new ArrayList<>(byFilter);
        conditions.addAll(rest);
        ImmutableBitSet fields = needed.union(Translator.fieldsOf(conditions));
        List<ColumnType> types = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        for (int field : fields) {
            types.add(columns.get(field).type());
            places.add(table.schema().indexOf(columns.get(field).name()));
        }
        DoubleSupplier rows = search.byGets
                ? search.prefixes::size
                : () -> search.ranges.stream().mapToDouble(table::estimateRows).sum();
        Step step = new Step(new Plan.Rows(types, source.of(places)), rows, () -> label(verb, fields), List.of());
        return new Relation(translator, step, scan, fields).where(conditions).keep(needed);
    }

    private String label(String verb, ImmutableBitSet fields) {
        String names =
                fields.asList().stream().map(field -> columns.get(field).name()).collect(joining(", "));
        boolean narrowed = byKey.isEmpty() && !search.ranges.equals(List.of(KeyRange.all()));
        return verb + " " + table.name() + " (" + names + ")" + clause(" keys ", narrowed ? rest : byKey);
    }

    private String clause(String word, List<RexNode> conditions) {
        ExprText text = new ExprText(field -> columns.get(field).name(), translator.bindings);
        return conditions.isEmpty() ? "" : word + text.of(conditions, " AND ");
    }
}
