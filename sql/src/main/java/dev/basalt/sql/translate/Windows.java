package dev.basalt.sql.translate;

import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.SortKey;
import dev.basalt.sql.compile.WindowCalls;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.rows.Frame;
import dev.basalt.sql.rows.WindowFunction;
import dev.basalt.sql.rows.Windowing;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rex.RexFieldCollation;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexVisitorImpl;
import org.apache.calcite.rex.RexWindow;
import org.apache.calcite.rex.RexWindowBound;
import org.apache.calcite.rex.RexWindowExclusion;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.jspecify.annotations.Nullable;

/** Window functions. Those with the same partitions and order share one sort. */
final class Windows {
    private final Relation rows;

    /** The columns that the functions read, which they know by their places in this list. */
    private final List<Integer> read = new ArrayList<>();

    private Windows(Relation rows) {
        this.rows = rows;
    }

    /** Adds a field for each window function in some expressions, and returns those fields. */
    static Map<RexNode, RexNode> add(Relation rows, List<RexNode> nodes) {
        Map<List<?>, List<RexOver>> bySort = callsIn(nodes).stream()
                .collect(Collectors.groupingBy(
                        over -> List.of(over.getWindow().partitionKeys, over.getWindow().orderKeys),
                        LinkedHashMap::new,
                        Collectors.toList()));
        Map<RexNode, RexNode> fields = new HashMap<>();
        // A second window would have to repeat the first.
        boolean alone =
                bySort.size() == 1 && rows.isRepeatable() && nodes.stream().allMatch(Repeats::isExact);
        for (List<RexOver> calls : bySort.values()) {
            if (!alone || !new Windows(rows).addGrouped(calls, fields)) {
                new Windows(rows).addSorted(calls, fields);
            }
        }
        return fields;
    }

    static Set<RexOver> callsIn(List<RexNode> nodes) {
        Set<RexOver> calls = new LinkedHashSet<>();
        new RexVisitorImpl<@Nullable Void>(true) {
            @Override
            public @Nullable Void visitOver(RexOver over) {
                calls.add(over);
                return null;
            }
        }.visitEach(nodes);
        return calls;
    }

    /** Aggregates of whole partitions need no sort. Returns false for any other functions. */
    private boolean addGrouped(List<RexOver> calls, Map<RexNode, RexNode> fields) {
        if (!calls.stream().allMatch(Windows::seesWholePartition)) {
            return false;
        }
        List<Measures.Call> aggregates = new ArrayList<>();
        for (RexOver call : calls) {
            var _ = function(call, List.of()); // It checks the arguments.
            List<Integer> arguments = WindowCalls.arguments(call).stream()
                    .map(argument -> rows.field(
                                    rows.columnsFor(List.of(rows.expr(argument)))
                                            .getFirst(),
                                    "argument",
                                    argument.getType())
                            .getIndex())
                    .toList();
            aggregates.add(new Measures.Call(name(call), arguments, call.isDistinct(), -1, List.of()));
        }
        List<Integer> keys = rows.columnsFor(rows.exprs(calls.getFirst().getWindow().partitionKeys));
        Plan groups = Measures.group(rows, keys, aggregates);
        if (groups == null) {
            return false;
        }
        rows.step = Repeats.withGroups(rows.step, keys, groups);
        for (int i = 0; i < calls.size(); i++) {
            addField(calls.get(i), rows.width() - calls.size() + i, fields);
        }
        return true;
    }

    private static boolean seesWholePartition(RexOver call) {
        RexWindow window = call.getWindow();
        return window.orderKeys.isEmpty()
                && !window.isRows()
                && window.getLowerBound().isUnbounded()
                && window.getUpperBound().getOffset() == null
                && window.getExclude() == RexWindowExclusion.EXCLUDE_NO_OTHER;
    }

    private void addField(RexOver call, int column, Map<RexNode, RexNode> fields) {
        fields.put(call, rows.field(column, name(call).toLowerCase(Locale.ROOT), call.getType()));
    }

    private void addSorted(List<RexOver> calls, Map<RexNode, RexNode> fields) {
        RexWindow window = calls.getFirst().getWindow();
        List<SortKey> partition = rows.columnsFor(rows.exprs(window.partitionKeys)).stream()
                .map(column -> new SortKey(column, false, false))
                .toList();
        List<SortKey> order =
                window.orderKeys.stream().map(key -> sortKey(rows, key)).toList();
        List<WindowFunction> functions =
                calls.stream().map(call -> function(call, order)).toList();
        Windowing.Window work = new Windowing.Window(partition, order, read, functions);
        Step input = rows.step;

        List<ColumnType> types = new ArrayList<>(input.types());
        for (int i = 0; i < calls.size(); i++) {
            addField(calls.get(i), types.size(), fields);
            types.add(functions.get(i).type());
        }
        rows.step = input.then(
                new Plan.Batches(types, () -> new Windowing(rows.translator.workspace(), input.plan(), work)),
                () -> "Window " + rows.text(List.copyOf(calls), ", "));
    }

    static SortKey sortKey(Relation rows, RexFieldCollation key) {
        int column = rows.columnsFor(List.of(rows.expr(key.left))).getFirst();
        return Sorts.key(new RelFieldCollation(column, key.getDirection(), key.getNullDirection()));
    }

    static String name(RexOver call) {
        return call.getOperator().getName().toUpperCase(Locale.ROOT);
    }

    private int place(int column) {
        if (!read.contains(column)) {
            read.add(column);
        }
        return read.indexOf(column);
    }

    private WindowFunction function(RexOver call, List<SortKey> order) {
        try {
            List<Expr> arguments = new ArrayList<>(rows.exprs(WindowCalls.arguments(call)));
            if (arguments.size() == 3) {
                boolean hasDefault = !(arguments.get(2) instanceof Constant constant && constant.value() == null);
                ColumnType own = arguments.get(0).type();
                ColumnType type =
                        hasDefault ? Casts.common(own, arguments.get(2).type()) : own;
                arguments.set(0, Casts.cast(arguments.get(0), type));
                arguments.set(2, Casts.cast(arguments.get(2), type));
            }
            List<Integer> columns =
                    rows.columnsFor(arguments).stream().map(this::place).toList();
            return WindowFunction.of(
                    name(call),
                    columns,
                    call.isDistinct(),
                    call.ignoreNulls(),
                    frame(call, order),
                    read.stream().map(rows.step.types()::get).toList());
        } catch (SchemaException e) {
            throw rows.translator.bindings.error(
                    call.getParserPosition(), SqlState.INVALID, String.valueOf(e.getMessage()));
        }
    }

    private Frame frame(RexOver call, List<SortKey> order) {
        RexWindow window = call.getWindow();
        boolean measuresKey = !window.isRows()
                && (window.getLowerBound().getOffset() != null
                        || window.getUpperBound().getOffset() != null);
        return new Frame(
                WindowCalls.countsGroups(call)
                        ? Frame.Unit.GROUPS
                        : window.isRows() ? Frame.Unit.ROWS : Frame.Unit.RANGE,
                bound(window.getLowerBound()),
                bound(window.getUpperBound()),
                switch (window.getExclude()) {
                    case EXCLUDE_NO_OTHER -> Frame.Exclusion.NOTHING;
                    case EXCLUDE_CURRENT_ROW -> Frame.Exclusion.CURRENT_ROW;
                    case EXCLUDE_GROUP -> Frame.Exclusion.GROUP;
                    case EXCLUDE_TIES -> Frame.Exclusion.TIES;
                },
                measuresKey
                        ? Sorts.moved(order.getFirst(), place(order.getFirst().column()))
                        : null);
    }

    private Frame.Bound bound(RexWindowBound bound) {
        RexNode offset = bound.getOffset();
        if (offset == null) {
            return Frame.Bound.of(bound.isUnbounded() ? null : BigDecimal.ZERO, false);
        } else if (!Translator.isConstant(offset)) {
            throw new SchemaException("the offset of a frame must be a constant");
        }
        Object given =
                Casts.cast(rows.translator.constant(offset), ColumnType.DECIMAL).value();
        BigDecimal amount = given == null && !rows.translator.runs() ? BigDecimal.ZERO : (BigDecimal) given;
        if (amount == null || amount.signum() < 0) {
            throw new SchemaException("the offset of a frame cannot be null or negative");
        }
        return Frame.Bound.of(
                bound.isPreceding() ? amount.negate() : amount,
                SqlTypeFamily.INTERVAL_YEAR_MONTH.contains(offset.getType()));
    }
}
