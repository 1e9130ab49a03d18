package dev.basalt.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.HeldRows;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** The large side of a join, as a table from which just the rows that match a small side can be fetched by key or index. */
final class Lookups {
    /** The rows that a value is taken to match, where nothing better is known. */
    private static final double ROWS_A_VALUE = 10;

    private final Relation.Scanned table;
    private final Relation small;

    /** For each of the table's fields that is joined on, the small side's column. */
    private final Map<Integer, Integer> joined = new LinkedHashMap<>();

    private Lookups(Relation.Scanned table, Relation small) {
        this.table = table;
        this.small = small;
    }

    /** Null unless that looks quicker than a scan. Only equalities between plain columns of the table count. */
    static @Nullable Lookups of(Relation large, Relation small, List<Plan.JoinKey> keys) {
        Relation.Scanned table = large.scanned();
        if (table == null) {
            return null;
        }
        Lookups lookups = new Lookups(table, small);
        keys.stream()
                .filter(key -> !key.nullsMatch())
                .forEach(key -> lookups.joined.put(table.fields().nth(key.probe()), key.build()));
        return pays(table, lookups.joined.keySet(), small) ? lookups : null;
    }

    /** Whether a join under these conditions would be one. */
    static boolean wouldServe(Relation large, Relation small, List<RexNode> conditions) {
        Relation.Scanned table = large.scanned();
        Set<Integer> fields = new HashSet<>();
        for (RexNode condition : conditions) {
            List<RexNode> sides = condition.isA(SqlKind.EQUALS) ? HashJoin.key(condition, large, small) : null;
            if (table != null && sides != null && sides.getFirst() instanceof RexInputRef ref) {
                fields.add(table.fields().nth(large.column(ref.getIndex())));
            }
        }
        return table != null && pays(table, fields, small);
    }

    /** It is enough that the small side is small: once its values are known, the planner may still choose a scan. */
    private static boolean pays(Relation.Scanned table, Set<Integer> fields, Relation small) {
        return table.planner().canSearch(fields)
                && small.step.rows().getAsDouble()
                        < Math.min(
                                table.planner().affordableRows(),
                                table.step().rows().getAsDouble());
    }

    /** A guess at the rows that will be fetched. */
    private double rows() {
        double values = small.step.rows().getAsDouble();
        Relation.Scanned source = small.scanned();
        if (table.planner().isUnique(joined.keySet())) {
            return values;
        }
        // The same share of this table as the small side is of its own.
        return source == null
                ? values * ROWS_A_VALUE
                : table.step().rows().getAsDouble() * values / source.planner().tableRows();
    }

    /** Holds the small side, and only then plans how to read the table. {@code join} takes the table's plan first. */
    Step join(Step whole, BinaryOperator<Plan> join) {
        Step held = small.step;
        List<Step> inputs =
                new ArrayList<>(List.of(table.planner().describeLookup(table.fields(), joined.keySet()), held));
        Plan plan = new Plan.Deferred(whole.types(), memory -> {
            HeldRows rows = new HeldRows(held.types(), memory);
            try (Execution.Output output =
                    small.translator.workspace().execution().open(held.plan())) {
                rows.addAll(output);
            }
            inputs.set(0, rows.size() > table.planner().affordableRows() ? table.step() : fetching(rows));
            return join.apply(inputs.getFirst().plan(), new Plan.Batches(held.types(), rows::batches));
        });
        double guess = rows();
        return new Step(plan, () -> guess, whole.label(), inputs);
    }

    private Step fetching(HeldRows rows) {
        Map<Integer, Set<Object>> values = new LinkedHashMap<>();
        joined.keySet().forEach(field -> values.put(field, new HashSet<>()));
        BatchCursor batches = rows.batches();
        for (ColumnBatch batch = batches.next(); batch != null; batch = batches.next()) {
            for (Map.Entry<Integer, Set<Object>> field : values.entrySet()) {
                ColumnVector column = batch.column(requireNonNull(joined.get(field.getKey())));
                IntStream.range(0, batch.size())
                        .mapToObj(column::get)
                        .filter(Objects::nonNull)
                        .forEach(field.getValue()::add);
            }
        }
        return values.containsValue(Set.of())
                ? Step.of(table.step().types(), List.of(), "No rows")
                : table.planner().among(values).unordered(table.fields());
    }
}
