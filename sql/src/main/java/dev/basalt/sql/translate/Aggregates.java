package dev.basalt.sql.translate;

import static java.util.stream.Collectors.joining;

import dev.basalt.model.ColumnType;
import dev.basalt.model.SchemaException;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.rows.Fold;
import dev.basalt.sql.rows.FoldedGroups;
import dev.basalt.sql.rows.Folds;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;

/** GROUP BY. Each grouping set is a grouping of its own, vectorised if all its aggregates can be. */
final class Aggregates {
    private static final double GROUPS_A_ROW = 0.1;

    private final Translator translator;
    private final Aggregate aggregate;

    Aggregates(Translator translator, Aggregate aggregate) {
        this.translator = translator;
        this.aggregate = aggregate;
    }

    Step translate(ImmutableBitSet needed) {
        int keyCount = aggregate.getGroupCount();
        List<AggregateCall> calls = new ArrayList<>();
        ImmutableBitSet.Builder read = aggregate.getGroupSet().rebuild();
        for (int field : needed) {
            if (field >= keyCount && !describesSet(call(field))) {
                AggregateCall call = call(field);
                calls.add(call);
                read.addAll(call.getArgList()).addAll(call.getCollation().getKeys());
                read.addAll(call.hasFilter() ? List.of(call.filterArg) : List.of());
            }
        }
        ImmutableBitSet fields = read.build();
        Step input = translator.translate(aggregate.getInput(), fields);
        List<Step> sets = new ArrayList<>();
        for (ImmutableBitSet set : aggregate.getGroupSets()) {
            Relation rows = new Relation(translator, input, aggregate.getInput(), fields);
            Step groups = group(rows, set, calls);
            List<Expr> columns = groups.columns();
            List<Expr> outputs = new ArrayList<>();
            int measure = set.cardinality();
            for (int field : needed) {
                if (field >= keyCount) {
                    outputs.add(
                            describesSet(call(field))
                                    ? describe(call(field), set, sets.size())
                                    : columns.get(measure++));
                } else {
                    int key = aggregate.getGroupSet().nth(field);
                    outputs.add(
                            set.get(key)
                                    ? columns.get(set.indexOf(key))
                                    : new Constant(input.types().get(rows.column(key)), null));
                }
            }
            sets.add(groups.project(outputs, null));
        }
        return Step.concat(sets, "Grouping sets");
    }

    private AggregateCall call(int field) {
        return aggregate.getAggCallList().get(field - aggregate.getGroupCount());
    }

    private static boolean describesSet(AggregateCall call) {
        SqlKind kind = call.getAggregation().getKind();
        return kind == SqlKind.GROUPING || kind == SqlKind.GROUP_ID;
    }

    private Expr describe(AggregateCall call, ImmutableBitSet set, int place) {
        if (call.getAggregation().getKind() == SqlKind.GROUP_ID) {
            return Constant.of(aggregate.getGroupSets().subList(0, place).stream()
                    .filter(set::equals)
                    .count());
        }
        long absent = 0;
        for (int key : call.getArgList()) {
            absent = (absent << 1) | (set.get(key) ? 0 : 1);
        }
        return Constant.of(absent);
    }

    private Step group(Relation rows, ImmutableBitSet set, List<AggregateCall> calls) {
        List<Integer> keys = set.asList().stream().map(rows::column).toList();
        List<Fold<?>> folds =
                calls.stream().<Fold<?>>map(call -> fold(rows, call)).toList();
        Plan plan =
                Measures.group(rows, keys, calls.stream().map(Measures.Call::of).toList());
        boolean vectorised = plan != null;
        if (plan == null) {
            List<ColumnType> types = new ArrayList<>();
            keys.forEach(key -> types.add(rows.step.types().get(key)));
            folds.forEach(fold -> types.add(fold.type()));
            plan = new Plan.Rows(types, () -> new FoldedGroups(translator.workspace(), rows.step.plan(), keys, folds));
        }
        Step input = rows.step;
        return input.then(plan, () -> label(rows, set, calls) + (vectorised ? "" : ", row by row"))
                .giving(() -> keys.isEmpty() ? 1 : input.rows().getAsDouble() * GROUPS_A_ROW);
    }

    static String name(AggregateCall call) {
        return call.getAggregation().getName().toUpperCase(Locale.ROOT);
    }

    /** Also checks the arguments of an aggregate that will be vectorised. */
    private Fold<?> fold(Relation rows, AggregateCall call) {
        if (call.distinctKeys != null) {
            throw translator.bindings.error(
                    call.getParserPosition(), SqlState.NOT_SUPPORTED, "WITHIN DISTINCT is not supported");
        }
        try {
            Fold<?> fold = Folds.of(
                    name(call),
                    call.getArgList().stream().map(rows::column).toList(),
                    call.isDistinct(),
                    call.getCollation().getFieldCollations().stream()
                            .map(each -> Sorts.moved(Sorts.key(each), rows.column(each.getFieldIndex())))
                            .toList(),
                    rows.step.types());
            return call.hasFilter() ? fold.where(rows.column(call.filterArg)) : fold;
        } catch (SchemaException e) {
            throw translator.bindings.error(call.getParserPosition(), SqlState.INVALID, String.valueOf(e.getMessage()));
        }
    }

    private static String label(Relation rows, ImmutableBitSet set, List<AggregateCall> calls) {
        String measures = calls.stream()
                .map(call -> name(call).toLowerCase(Locale.ROOT) + (call.isDistinct() ? "(DISTINCT " : "(")
                        + (call.getArgList().isEmpty() ? "*" : names(rows, call.getArgList())) + ")")
                .collect(joining(", "));
        return set.isEmpty()
                ? "Aggregate " + measures
                : "Group by " + names(rows, set.asList()) + (calls.isEmpty() ? "" : ": " + measures);
    }

    private static String names(Relation rows, List<Integer> fields) {
        return fields.stream().map(rows::name).collect(joining(", "));
    }
}
