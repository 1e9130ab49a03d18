package dev.basalt.sql.translate;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import dev.basalt.model.Column;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.JsonField;
import dev.basalt.model.KeyRange;
import dev.basalt.query.expr.Comparison;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Json;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.SortKey;
import dev.basalt.sql.compile.CatalogTable;
import dev.basalt.sql.compile.Subquery;
import dev.basalt.sql.rows.Holding;
import dev.basalt.sql.rows.RowReader;
import dev.basalt.sql.rows.RowValues;
import dev.basalt.sql.table.StoredIndex;
import dev.basalt.sql.table.StoredTable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Chooses how to read a table under some conditions: by gets, by column scans, by an index, or in key order. */
final class ScanPlanner {
    /** About as many rows as can be walked in the time that a column scan takes to start. */
    private static final long TRIAL_ROWS = 2048;

    /** Rough times in nanoseconds, of which only the proportions matter. */
    private static final double INDEXED_ROW = 2000;

    private static final double SCAN_START = 20_000;
    private static final double HOT_ROW = 40;
    private static final double COLD_ROW = 0.75;

    private final Translator translator;
    private final TableScan scan;
    private final List<Column> columns;
    private final StoredTable table;
    private final List<Access.Condition> conditions;
    private final Access primary;
    private final List<Access> indexes;

    ScanPlanner(Translator translator, TableScan scan, List<RexNode> conditions) {
        this(
                translator,
                scan,
                conditions.stream()
                        .map(translator::bind)
                        .map(new Pushdown(CatalogTable.of(scan).columns(), translator.bindings)::condition)
                        .toList(),
                List.of());
    }

    private ScanPlanner(Translator translator, TableScan scan, List<Access.Condition> conditions, List<Filter> hints) {
        this.translator = translator;
        this.scan = scan;
        this.columns = CatalogTable.of(scan).columns();
        this.table = translator.tables.get(CatalogTable.of(scan).name());
        this.conditions = conditions;
        primary = new Access(table, conditions, hints);
        indexes = primary.search.wholeKeys
                ? List.of()
                : table.indexes().stream()
                        .map(index -> new Access(index, conditions, hints))
                        .toList();
    }

    /** A planner that may leave out the rows whose fields have none of these values. */
    ScanPlanner among(Map<Integer, Set<Object>> valuesByField) {
        List<Filter> hints = new ArrayList<>();
        valuesByField.forEach((field, values) -> hints.add(new Filter.Or(values.stream()
                .map(value -> Comparison.EQUAL.filter(
                        columns.get(field).name(), columns.get(field).type(), value))
                .toList())));
        return new ScanPlanner(translator, scan, conditions, hints);
    }

    /** Whether values for some fields would narrow the search of the key or of an index. */
    boolean canSearch(Set<Integer> fields) {
        return !primary.search.wholeKeys
                && accesses()
                        .anyMatch(access -> access.openColumns().stream()
                                .limit(1)
                                .anyMatch(column -> fields.contains(columns.indexOf(column))));
    }

    /** Whether they would leave at most one row. */
    boolean isUnique(Set<Integer> fields) {
        return accesses()
                .anyMatch(access -> access.isUnique()
                        && access.openColumns().stream().allMatch(column -> fields.contains(columns.indexOf(column))));
    }

    private Stream<Access> accesses() {
        return Stream.concat(Stream.of(primary), indexes.stream());
    }

    Step describeLookup(ImmutableBitSet needed, Set<Integer> fields) {
        return Step.heading(
                "Look up " + table.name() + " (" + names(needed) + ") by " + names(ImmutableBitSet.of(fields)),
                List.of());
    }

    boolean isRepeatable() {
        return conditions.stream().map(Access.Condition::node).allMatch(Repeats::isExact);
    }

    double tableRows() {
        return Math.max(1, table.estimateRows(KeyRange.all()));
    }

    /** How many rows an index can fetch in the time of a column scan. */
    double affordableRows() {
        double time = 0;
        for (KeyRange range : primary.search.ranges) {
            long cold = table.estimateColdRows(range);
            time += SCAN_START + COLD_ROW * cold + HOT_ROW * Math.max(0, table.estimateRows(range) - cold);
        }
        return time / INDEXED_ROW;
    }

    /** The index that leaves the fewest rows, if fetching them beats a column scan. */
    private @Nullable Access narrowestIndex() {
        List<Access> searched = indexes.stream()
                .filter(index -> index.search.searchedColumns > 0)
                .toList();
        Access best = null;
        double fewest = searched.isEmpty() ? 0 : affordableRows();
        for (Access index : searched) {
            double rows = index.rows(fewest);
            if (rows < fewest) {
                best = index;
                fewest = rows;
            }
        }
        return best;
    }

    Step unordered(ImmutableBitSet needed) {
        if (primary.search.wholeKeys) {
            return byRows(
                    primary,
                    needed,
                    "Get",
                    places -> () -> primary.search.prefixes.stream()
                            .<@Nullable Object[]>mapMulti((key, found) -> {
                                var row = table.get(key);
                                if (row != null) {
                                    found.accept(RowValues.pick(row, places));
                                }
                            })
                            .iterator());
        }
        Access index = narrowestIndex();
        if (index == null) {
            return byColumns(needed);
        }
        Access.Route route = new Access.Route(index.search.ranges, false);
        return byRows(index, needed, "Index", places -> () -> new KeyWalk(index.order, route, places, Plan.ALL_ROWS));
    }

    private Step byColumns(ImmutableBitSet needed) {
        ImmutableBitSet fields = needed.union(Translator.fieldsOf(primary.rest));
        List<Column> read = fields.asList().stream().map(columns::get).toList();
        List<Step> scans = new ArrayList<>();
        for (KeyRange range : primary.search.ranges) {
            Supplier<Long> stored = Suppliers.memoize(() -> table.estimateRows(range));
            scans.add(new Step(
                    new Plan.Scan(table.source(), read, new Filter.And(primary.filters), range),
                    () -> stored.get() * Conditions.selectivity(primary.byFilter),
                    () -> label(primary, "Scan", fields) + clause(" filter ", primary.byFilter),
                    List.of()));
        }
        return new Relation(translator, Step.concat(scans, "Key ranges"), scan, fields)
                .where(primary.rest)
                .keep(needed);
    }

    /** The first rows in an order of some of the needed fields; null unless the key or an index gives them sooner than a sort. */
    @Nullable
    Step ordered(ImmutableBitSet needed, List<SortKey> order, long limit) {
        if (primary.search.wholeKeys || primary.rest.stream().anyMatch(Subquery::isIn)) {
            return null;
        }
        Access narrowest = narrowestIndex();
        if (narrowest != null) {
            return walk(narrowest, needed, order, limit, Plan.ALL_ROWS);
        }
        boolean filtered = !primary.remaining().isEmpty();
        Step step = filtered && limit > TRIAL_ROWS
                ? null
                : walk(primary, needed, order, limit, filtered ? TRIAL_ROWS : Plan.ALL_ROWS);
        for (int i = 0; step == null && i < indexes.size(); i++) {
            long affordable = (long) affordableRows();
            step = limit > affordable ? null : walk(indexes.get(i), needed, order, limit, affordable);
        }
        return step;
    }

    /** It gives up for a sort once it has tried {@code patience} rows, since those that pass may be rare. */
    private @Nullable Step walk(Access access, ImmutableBitSet needed, List<SortKey> order, long limit, long patience) {
        Access.Route route = access.route(order, columns, table.key());
        if (route == null) {
            return null;
        }
        boolean filtered = !access.remaining().isEmpty();
        List<KeyWalk> walks = new ArrayList<>();
        String verb = (route.reverse() ? "Walk back" : "Walk") + (access.order instanceof StoredIndex ? " index" : "");
        Step walked = byRows(access, needed, verb, places -> () -> {
            walks.add(new KeyWalk(access.order, route, places, filtered ? patience : limit));
            return walks.getLast();
        });
        if (!filtered) {
            return walked;
        }
        Plan first = new Plan.Limit(walked.plan(), 0, limit);
        if (patience == Plan.ALL_ROWS) {
            return walked.then(first, null);
        }
        Step sorted = Sorts.sort(new Relation(translator, byColumns(needed), scan, needed), order, limit);
        Plan either = new Plan.Rows(walked.types(), () -> {
            Holding holding = translator.workspace().holding();
            List<@Nullable Object[]> rows = read(first, holding);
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

    private interface RowSource {
        Supplier<Iterator<@Nullable Object[]>> of(List<Integer> placesInSchema);
    }

    private Step byRows(Access access, ImmutableBitSet needed, String verb, RowSource source) {
        List<RexNode> remaining = access.remaining();
        ImmutableBitSet fields = needed.union(Translator.fieldsOf(remaining));
        List<ColumnType> types = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        List<Expr> outputs = new ArrayList<>();
        for (int field : fields) {
            String name = columns.get(field).name();
            JsonField.Reference json = table.schema().has(name) ? null : JsonField.Reference.parse(name);
            int place = table.schema().indexOf(json == null ? name : json.column());
            if (!places.contains(place)) {
                places.add(place);
                types.add(table.schema().columns().get(place).type());
            }
            Expr value = new Expr.Ref(places.indexOf(place), types.get(places.indexOf(place)));
            outputs.add(json == null ? value : Json.field(value, json.field()));
        }
        Step step = new Step(
                new Plan.Rows(types, source.of(places)),
                () -> access.rows(Double.MAX_VALUE),
                () -> label(access, verb, fields),
                List.of());
        return new Relation(translator, step.project(outputs, null), scan, fields)
                .where(remaining)
                .keep(needed);
    }

    private String label(Access access, String verb, ImmutableBitSet fields) {
        return verb + " "
                + (access.order instanceof StoredIndex index ? index.info().name() + " on " : "") + table.name() + " ("
                + names(fields) + ")" + clause(" keys ", access.byKey);
    }

    private String names(ImmutableBitSet fields) {
        return fields.asList().stream().map(field -> columns.get(field).name()).collect(joining(", "));
    }

    private String clause(String word, List<RexNode> conditions) {
        ExprText text = new ExprText(field -> columns.get(field).name(), translator.bindings);
        return conditions.isEmpty() ? "" : word + text.of(conditions, " AND ");
    }
}
