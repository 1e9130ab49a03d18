package dev.basalt.sql.translate;

import dev.basalt.query.plan.Plan.JoinKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Orders a tree of inner joins. The smallest input first fetches what it can by key. Then the largest streams, and the others join it one at a time, the smallest first of
 * those that an equality connects.
 */
final class JoinOrder {
    /** By the number of each one's first field. */
    private final Map<Integer, RelNode> inputs = new LinkedHashMap<>();

    private final List<RexNode> conditions = new ArrayList<>();

    private JoinOrder() {}

    /** A join, and then some conditions on its rows. */
    static Step translate(Translator translator, LogicalJoin join, List<RexNode> above, ImmutableBitSet needed) {
        JoinOrder order = new JoinOrder();
        boolean inner = join.getJoinType() == JoinRelType.INNER;
        order.add(join, 0, inner);
        ImmutableBitSet wanted = needed.union(Translator.fieldsOf(above));
        List<Relation> relations = order.relations(translator, wanted.union(Translator.fieldsOf(order.conditions)));
        if (inner) {
            order.conditions.addAll(above);
            return order.inner(relations, needed).keep(needed);
        }
        JoinKind kind = JoinKind.valueOf(join.getJoinType().name());
        return HashJoin.either(kind, relations.get(0), relations.get(1), Conditions.withCommonFactors(order.conditions))
                .where(above)
                .keep(needed);
    }

    private void add(LogicalJoin join, int offset, boolean flatten) {
        int start = offset;
        for (RelNode input : join.getInputs()) {
            if (flatten && input instanceof LogicalJoin nested && nested.getJoinType() == JoinRelType.INNER) {
                add(nested, start, true);
            } else {
                inputs.put(start, input);
            }
            start += input.getRowType().getFieldCount();
        }
        conditions.addAll(Conditions.conjuncts(RexUtil.shift(join.getCondition(), offset)));
    }

    private List<Relation> relations(Translator translator, ImmutableBitSet fields) {
        List<Relation> relations = new ArrayList<>();
        inputs.forEach((start, input) -> {
            ImmutableBitSet own = fields.get(start, start + input.getRowType().getFieldCount())
                    .shift(-start);
            relations.add(translator.relation(input, own).shifted(start));
        });
        return relations;
    }

    private Relation inner(List<Relation> waiting, ImmutableBitSet needed) {
        List<RexNode> pending = Conditions.withCommonFactors(conditions);
        while (true) {
            waiting.sort(Comparator.comparingDouble(each -> each.step.rows().getAsDouble()));
            Relation smallest = waiting.getFirst();
            Relation table = waiting.stream()
                    .skip(1)
                    .filter(each -> Lookups.wouldServe(each, smallest, pending))
                    .findFirst()
                    .orElse(null);
            if (table == null) {
                break;
            }
            waiting.removeAll(List.of(smallest, table));
            waiting.add(join(table, smallest, pending, needed));
        }
        Relation joined = waiting.removeLast();
        while (!waiting.isEmpty()) {
            Relation left = joined;
            Relation next = waiting.stream()
                    .filter(each -> pending.stream().anyMatch(condition -> HashJoin.key(condition, left, each) != null))
                    .findFirst()
                    .orElse(waiting.getFirst());
            waiting.remove(next);
            joined = join(left, next, pending, needed);
        }
        return joined.where(pending);
    }

    /** Takes from {@code pending} the conditions that it applies. */
    private static Relation join(Relation left, Relation right, List<RexNode> pending, ImmutableBitSet needed) {
        Relation both = left.shifted(0).adopt(right, 0, 0);
        List<RexNode> ready = pending.stream()
                .filter(condition -> Repeats.isExact(condition) && both.has(Translator.fieldsOf(List.of(condition))))
                .toList();
        pending.removeAll(ready);
        return HashJoin.either(JoinKind.INNER, left, right, ready)
                .narrowedTo(needed.union(Translator.fieldsOf(pending)));
    }
}
