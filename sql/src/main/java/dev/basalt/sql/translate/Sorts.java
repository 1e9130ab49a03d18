package dev.basalt.sql.translate;

import static java.util.stream.Collectors.joining;

import com.google.common.math.LongMath;
import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.rows.SortKey;
import dev.basalt.sql.compile.Subquery;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** ORDER BY, LIMIT and OFFSET. Sort keys here are over fields. */
final class Sorts {
    private Sorts() {}

    static Step translate(Translator translator, Sort sort, ImmutableBitSet needed) {
        long offset = count(translator, sort.offset, 0);
        long limit = count(translator, sort.fetch, Plan.ALL_ROWS);
        long first = LongMath.saturatedAdd(offset, limit);
        List<SortKey> order = sort.getCollation().getFieldCollations().stream()
                .map(Sorts::key)
                .toList();
        ImmutableBitSet fields =
                needed.union(ImmutableBitSet.of(sort.getCollation().getKeys()));
        Step step = order.isEmpty()
                ? translator.translate(sort.getInput(), fields)
                : inKeyOrder(translator, sort.getInput(), fields, order, first);
        if (step == null) {
            step = sort(translator.relation(sort.getInput(), fields), order, first);
        }
        if (offset > 0 || (order.isEmpty() && limit != Plan.ALL_ROWS)) {
            Step all = step;
            step = all.then(
                            new Plan.Limit(all.plan(), offset, limit),
                            () -> (limit == Plan.ALL_ROWS ? "Skip " : "Limit " + limit + " after ") + offset)
                    .giving(() -> Math.min(all.rows().getAsDouble(), (double) limit));
        }
        return new Relation(translator, step, sort, fields).keep(needed);
    }

    static SortKey key(RelFieldCollation collation) {
        boolean descending = collation.direction.isDescending();
        return new SortKey(
                collation.getFieldIndex(),
                descending,
                collation.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
                        ? descending
                        : collation.nullDirection == RelFieldCollation.NullDirection.FIRST);
    }

    static SortKey moved(SortKey key, int column) {
        return new SortKey(column, key.descending(), key.nullsFirst());
    }

    static Step sort(Relation input, List<SortKey> order, long limit) {
        Step rows = input.step;
        List<SortKey> keys = order.stream()
                .map(key -> moved(key, input.column(key.column())))
                .toList();
        return rows.then(
                        new Plan.Sort(rows.plan(), keys, limit),
                        () -> (limit == Plan.ALL_ROWS ? "Sort" : "Top " + limit) + " by "
                                + order.stream()
                                        .map(key -> input.name(key.column()) + (key.descending() ? " DESC" : ""))
                                        .collect(joining(", ")))
                .giving(() -> Math.min(rows.rows().getAsDouble(), (double) limit));
    }

    private static long count(Translator translator, @Nullable RexNode node, long otherwise) {
        if (node == null
                || !(Casts.cast(translator.constant(node), ColumnType.LONG).value() instanceof Long count)) {
            return otherwise;
        } else if (count < 0) {
            throw DataException.invalidArgument("LIMIT and OFFSET cannot be negative");
        }
        return count;
    }

    private static @Nullable Step inKeyOrder(
            Translator translator, RelNode rel, ImmutableBitSet needed, List<SortKey> order, long limit) {
        if (rel instanceof Project project) {
            List<RexNode> outputs = Translator.outputs(project, needed);
            List<SortKey> below = new ArrayList<>();
            for (SortKey key : order) {
                if (!(project.getProjects().get(key.column()) instanceof RexInputRef ref)) {
                    return null;
                }
                below.add(moved(key, ref.getIndex()));
            }
            if (project.containsOver() || outputs.stream().anyMatch(Subquery::isIn)) {
                return null;
            }
            ImmutableBitSet fields = Translator.fieldsOf(outputs);
            Step step = inKeyOrder(translator, project.getInput(), fields, below, limit);
            return step == null ? null : new Relation(translator, step, project.getInput(), fields).project(outputs);
        }
        List<RexNode> conditions = new ArrayList<>();
        return Translator.beneathFilters(rel, conditions) instanceof TableScan scan
                ? new ScanPlanner(translator, scan, conditions).ordered(needed, order, limit)
                : null;
    }
}
