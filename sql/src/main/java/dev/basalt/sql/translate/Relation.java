package dev.basalt.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Logic;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.Subquery;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * A plan in the making, and the column that holds each of Calcite's fields. Translating an expression may add columns,
 * for its subqueries and windows, but never moves those that are there.
 */
final class Relation {
    /** Fields that Calcite does not know are numbered from here. */
    private int nextField;

    final Translator translator;
    Step step;
    private final Map<Integer, Slot> slots = new HashMap<>();
    private final Map<RexNode, RexNode> computed = new HashMap<>();

    private @Nullable Scanned scanned;

    private record Slot(int column, String name) {}

    /** A step that gives some fields of a table's rows, and the planner that made it. */
    record Scanned(ScanPlanner planner, ImmutableBitSet fields, Step step) {}

    Relation(Translator translator, Scanned scanned, RelNode rel) {
        this(translator, scanned.step, rel, scanned.fields);
        this.scanned = scanned;
    }

    /** The step's columns are these fields of the operator, in order. */
    Relation(Translator translator, Step step, RelNode rel, ImmutableBitSet fields) {
        this(translator, step, rel.getRowType().getFieldCount());
        List<String> names = rel.getRowType().getFieldNames();
        for (int field : fields) {
            slots.put(field, new Slot(slots.size(), names.get(field)));
        }
    }

    Relation(Translator translator, Step step, int fieldCount) {
        this.translator = translator;
        this.step = step;
        this.nextField = fieldCount;
    }

    /** Takes on another's fields, moved up by one offset, as columns that are moved up by another. */
    Relation adopt(Relation other, int fieldOffset, int columnOffset) {
        other.slots.forEach(
                (field, slot) -> slots.put(field + fieldOffset, new Slot(slot.column + columnOffset, slot.name)));
        nextField = Math.max(nextField, other.nextField + fieldOffset);
        return this;
    }

    int fieldCount() {
        return nextField;
    }

    /** Leaves the numbers below a count to other relations. */
    void skipFields(int count) {
        nextField = Math.max(nextField, count);
    }

    /** The same columns, with the field numbers moved up. */
    Relation shifted(int offset) {
        Relation moved = new Relation(translator, step, 0).adopt(this, offset, 0);
        moved.scanned = scanned;
        return moved;
    }

    /** Null unless it is still just that. */
    @Nullable
    Scanned scanned() {
        return scanned != null && scanned.step.equals(step) ? scanned : null;
    }

    boolean has(ImmutableBitSet fields) {
        return slots.keySet().containsAll(fields.asList());
    }

    int width() {
        return step.types().size();
    }

    int column(int field) {
        return requireNonNull(slots.get(field)).column;
    }

    String name(int field) {
        return requireNonNull(slots.get(field)).name;
    }

    /** Gives a column a field of its own. */
    RexInputRef field(int column, String name, RelDataType type) {
        slots.put(nextField, new Slot(column, name));
        return new RexInputRef(nextField++, type);
    }

    /** The columns that hold some expressions, which are added where they must be. */
    List<Integer> columnsFor(List<Expr> exprs) {
        List<Expr> columns = step.columns();
        List<Integer> places = new ArrayList<>();
        for (Expr expr : exprs) {
            places.add(expr instanceof Expr.Ref ref ? ref.index() : columns.size());
            if (!(expr instanceof Expr.Ref)) {
                columns.add(expr);
            }
        }
        step = step.project(columns, null);
        return places;
    }

    Expr expr(RexNode node) {
        if (node instanceof RexInputRef ref) {
            int column = column(ref.getIndex());
            return new Expr.Ref(column, step.types().get(column));
        }
        RexNode overColumns = simplified(translator.bind(node)).accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
                return new RexInputRef(column(ref.getIndex()), ref.getType());
            }
        });
        return translator.bindings.translate(overColumns, step.types());
    }

    List<Expr> exprs(List<RexNode> nodes) {
        return nodes.stream().map(this::expr).toList();
    }

    /** Puts fields in the place of subqueries and window functions. */
    private RexNode simplified(RexNode bound) {
        return bound.accept(new RexShuttle() {
            @Override
            public RexNode visitOver(RexOver over) {
                return requireNonNull(computed.get(over));
            }

            @Override
            public RexNode visitCall(RexCall call) {
                RexNode known = call.getOperator() instanceof Subquery ? computed.get(call) : null;
                RexNode node = known != null ? known : super.visitCall(call);
                if (node instanceof RexCall inner && inner.getOperator() instanceof Subquery subquery) {
                    node = new Subqueries(Relation.this, inner, subquery).asField();
                    computed.put(call, node);
                }
                return node;
            }
        });
    }

    Relation where(List<RexNode> conditions) {
        List<RexNode> bound = conditions.stream().map(translator::bind).toList();
        filter(bound.stream().filter(condition -> !Subquery.isIn(condition)).toList());
        for (RexNode condition : bound) {
            if (Subquery.isIn(condition) && !Subqueries.asSemiJoin(this, condition)) {
                filter(List.of(condition));
            }
        }
        return this;
    }

    private void filter(List<RexNode> conditions) {
        if (!conditions.isEmpty()) {
            Expr condition = Logic.and(exprs(conditions));
            Step input = step;
            step = input.then(new Plan.Where(input.plan(), condition), () -> "Filter " + text(conditions, " AND "))
                    .giving(() -> input.rows().getAsDouble() * Conditions.selectivity(conditions));
        }
    }

    /** Whether its rows are the same each time that they are read. */
    boolean isRepeatable() {
        return scanned != null && scanned.planner.isRepeatable();
    }

    Step project(List<RexNode> outputs) {
        List<RexNode> bound = outputs.stream().map(translator::bind).toList();
        computed.putAll(Windows.add(this, bound));
        List<Expr> columns = exprs(bound);
        List<RexNode> shown = bound.stream()
                .filter(output -> !(output instanceof RexInputRef))
                .toList();
        return step.project(columns, shown.isEmpty() ? null : () -> "Compute " + text(shown, ", "));
    }

    /** The step with just these fields. */
    Step keep(ImmutableBitSet fields) {
        List<Expr> columns = step.columns();
        return step.project(
                fields.asList().stream()
                        .map(field -> columns.get(column(field)))
                        .toList(),
                null);
    }

    /** A relation with only those of these fields that this one has. */
    Relation narrowedTo(ImmutableBitSet wanted) {
        ImmutableBitSet fields = wanted.intersect(ImmutableBitSet.of(slots.keySet()));
        Relation narrow = new Relation(translator, keep(fields), nextField);
        fields.forEach(field -> narrow.slots.put(field, new Slot(narrow.slots.size(), name(field))));
        return narrow;
    }

    String text(List<RexNode> nodes, String separator) {
        return new ExprText(this::name, translator.bindings).of(nodes, separator);
    }
}
