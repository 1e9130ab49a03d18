package dev.basalt.sql.compile;

import static dev.basalt.sql.expr.SqlTypes.REX_BUILDER;

import dev.basalt.sql.compile.Subquery.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Finds ways to answer a subquery by a join. They exist when it reads outer values only in its own WHERE. */
public final class Unnesting {
    /**
     * The query's rows are the {@code outputs} of the rows of {@code source} that pass the {@code conditions}. Only
     * those two lists hold captures.
     */
    public record Matches(RelNode source, List<RexNode> conditions, List<RexNode> outputs) {}

    /**
     * The first columns of {@code groups} equal the {@code keys}, which are over the captures, in at most one row.
     *
     * @param result the answer, over that row or over nulls
     * @param single whether the last column counts the query's rows, of which there may be only one
     */
    public record Answers(RelNode groups, List<RexNode> keys, RexNode result, boolean single) {}

    private final RelNode query;
    private final Form form;
    private final boolean correlated;

    Unnesting(RelNode query, Form form, boolean correlated) {
        this.query = query;
        this.form = form;
        this.correlated = correlated;
    }

    @Nullable
    Matches matches() {
        if (form == Form.SCALAR || (form == Form.EXISTS && !correlated)) {
            return null;
        }
        Matches found = pullUp(form == Form.EXISTS ? rowsOf(query) : query);
        return found == null ? null : new Matches(Optimizer.optimize(found.source), found.conditions, found.outputs);
    }

    @Nullable
    Answers answers() {
        if (form == Form.ANY || !correlated) {
            return null;
        } else if (form == Form.SCALAR
                && (query instanceof Project top ? top.getInput() : query) instanceof Aggregate aggregate
                && aggregate.getGroupCount() == 0
                && aggregate.getGroupSets().size() == 1) {
            RexNode result =
                    query instanceof Project top ? top.getProjects().getFirst() : REX_BUILDER.makeInputRef(query, 0);
            return isPlain(result)
                    ? grouped(pullUp(aggregate.getInput()), aggregate.getAggCallList(), result, false)
                    : null;
        }
        RelNode rows = form == Form.EXISTS ? rowsOf(query) : query;
        Matches found = pullUp(rows);
        AggregateCall count = call(SqlStdOperatorTable.COUNT, List.of(), rows);
        if (form == Form.SCALAR) {
            AggregateCall value = call(SqlStdOperatorTable.MIN, List.of(0), rows);
            return grouped(found, List.of(value, count), new RexInputRef(0, value.getType()), true);
        }
        RexNode any = REX_BUILDER.makeCall(
                SqlStdOperatorTable.GREATER_THAN,
                new RexInputRef(0, count.getType()),
                REX_BUILDER.makeZeroLiteral(count.getType()));
        return grouped(found, List.of(count), any, false);
    }

    private static AggregateCall call(SqlAggFunction function, List<Integer> arguments, RelNode input) {
        return AggregateCall.create(
                function,
                false,
                false,
                false,
                List.of(),
                arguments,
                -1,
                null,
                RelCollations.EMPTY,
                false,
                input,
                null,
                null);
    }

    /** Leaves out what cannot change whether there is a row. */
    private static RelNode rowsOf(RelNode rel) {
        boolean keepsARow = rel instanceof Sort sort
                && sort.offset == null
                && (sort.fetch == null
                        || (sort.fetch instanceof RexLiteral limit
                                && RexLiteral.numberValue(limit).doubleValue() >= 1));
        return rel instanceof Project || keepsARow ? rowsOf(rel.getInput(0)) : rel;
    }

    private static @Nullable Matches pullUp(RelNode rel) {
        if (!captures(rel)) {
            return new Matches(rel, List.of(), List.copyOf(REX_BUILDER.identityProjects(rel.getRowType())));
        }
        Matches below = rel instanceof Project || rel instanceof Filter ? pullUp(rel.getInput(0)) : null;
        if (below == null) {
            return null;
        } else if (rel instanceof Project project) {
            List<RexNode> outputs = project.getProjects().stream()
                    .map(each -> over(below.outputs, each))
                    .toList();
            return outputs.stream().allMatch(Unnesting::isPlain)
                    ? new Matches(below.source, below.conditions, outputs)
                    : null;
        }
        List<RexNode> conditions = new ArrayList<>(below.conditions);
        List<RexNode> local = new ArrayList<>();
        for (RexNode condition : RelOptUtil.conjunctions(over(below.outputs, ((Filter) rel).getCondition()))) {
            (captures(condition) ? conditions : local).add(condition);
        }
        RelNode source = local.isEmpty()
                ? below.source
                : LogicalFilter.create(below.source, RexUtil.composeConjunction(REX_BUILDER, local));
        return conditions.stream().allMatch(Unnesting::isPlain) ? new Matches(source, conditions, below.outputs) : null;
    }

    private static @Nullable Answers grouped(
            @Nullable Matches rows, List<AggregateCall> calls, RexNode result, boolean single) {
        if (rows == null || rows.conditions.isEmpty() || rows.outputs.stream().anyMatch(Unnesting::captures)) {
            return null;
        }
        List<RexNode> columns = new ArrayList<>(rows.outputs);
        List<RexNode> keys = new ArrayList<>();
        for (RexNode condition : rows.conditions) {
            if (!condition.isA(SqlKind.EQUALS)) {
                return null;
            }
            List<RexNode> sides = ((RexCall) condition).getOperands();
            int outer = captures(sides.getFirst()) ? 0 : 1;
            if (captures(sides.get(1 - outer))
                    || !RelOptUtil.InputFinder.bits(sides.get(outer)).isEmpty()) {
                return null;
            }
            keys.add(sides.get(outer));
            columns.add(sides.get(1 - outer));
        }
        List<String> fields = rows.source.getRowType().getFieldNames();
        List<String> names = columns.stream()
                .map(each -> each instanceof RexInputRef ref ? fields.get(ref.getIndex()) : "value")
                .toList();
        RelNode input = LogicalProject.create(rows.source, List.of(), columns, names, Set.of());
        RelNode groups = LogicalAggregate.create(
                input,
                List.of(),
                ImmutableBitSet.range(rows.outputs.size(), columns.size()),
                null,
                calls.stream()
                        .map(call -> call.adaptTo(input, call.getArgList(), call.filterArg, true, false))
                        .toList());
        List<RexNode> measures = new ArrayList<>();
        for (AggregateCall call : calls) {
            RexNode measure = new RexInputRef(
                    keys.size() + measures.size(),
                    REX_BUILDER.getTypeFactory().createTypeWithNullability(call.getType(), true));
            // No group means no rows, and their count is not null.
            measures.add(call.getType().isNullable() ? measure : orZero(measure));
        }
        return new Answers(Optimizer.optimize(groups), keys, over(measures, result), single);
    }

    private static RexNode orZero(RexNode count) {
        return REX_BUILDER.makeCall(SqlStdOperatorTable.COALESCE, count, REX_BUILDER.makeZeroLiteral(count.getType()));
    }

    /** An expression over some columns, in terms of what those columns are. */
    private static RexNode over(List<RexNode> columns, RexNode node) {
        return node.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
                return columns.get(ref.getIndex());
            }
        });
    }

    /** By the standard, such an aggregate belongs to the outer query. */
    static boolean aggregatesOnlyCaptures(RelNode rel) {
        if (rel instanceof Aggregate aggregate && aggregate.getInput() instanceof Project project) {
            for (AggregateCall call : aggregate.getAggCallList()) {
                List<RexNode> arguments = call.getArgList().stream()
                        .map(project.getProjects()::get)
                        .toList();
                if (arguments.stream().anyMatch(Unnesting::captures)
                        && RelOptUtil.InputFinder.bits(arguments, null).isEmpty()
                        && call.getCollation().getKeys().isEmpty()) {
                    return true;
                }
            }
        }
        return rel.getInputs().stream().anyMatch(Unnesting::aggregatesOnlyCaptures);
    }

    private static boolean isPlain(RexNode node) {
        return !RexOver.containsOver(node) && !Subquery.isIn(node) && RexUtil.isDeterministic(node);
    }

    private static boolean captures(RexNode node) {
        CaptureFinder finder = new CaptureFinder();
        node.accept(finder);
        return finder.found;
    }

    private static boolean captures(RelNode rel) {
        CaptureFinder finder = new CaptureFinder();
        rel.accept(finder);
        return finder.found || rel.getInputs().stream().anyMatch(Unnesting::captures);
    }

    private static final class CaptureFinder extends RexShuttle {
        boolean found;

        @Override
        public RexNode visitDynamicParam(RexDynamicParam parameter) {
            found |= parameter.getIndex() < 0;
            return parameter;
        }
    }
}
