package dev.basalt.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Expr;
import dev.basalt.sql.compile.CompiledQuery;
import dev.basalt.sql.compile.Recursion;
import dev.basalt.sql.compile.Subquery;
import dev.basalt.sql.expr.ExprTranslator;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.rows.Workspace;
import dev.basalt.sql.table.Tables;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Translates a query for one run. Each operator is asked only for the fields that its reader needs, and gives those
 * columns, in order.
 */
public final class Translator {
    final Tables tables;
    final Bindings bindings;
    /** The subqueries that read no outer value, each of which runs once, as the plan is made. */
    final Map<Subquery, Subqueries.Finished> finished;

    private final @Nullable Workspace workspace;
    /** The latest rows of each recursive table that is being worked out. */
    private final Map<String, Step> latest;

    private Translator(
            Tables tables,
            Bindings bindings,
            Map<Subquery, Subqueries.Finished> finished,
            @Nullable Workspace workspace,
            Map<String, Step> latest) {
        this.tables = tables;
        this.bindings = bindings;
        this.finished = finished;
        this.workspace = workspace;
        this.latest = latest;
    }

    /** With no workspace, it reads no rows, and its plans can be described but not run. */
    public Translator(
            CompiledQuery query,
            Tables tables,
            List<? extends @Nullable Object> parameters,
            Instant now,
            @Nullable Workspace workspace) {
        this(tables, new Bindings(query, parameters, now), new LinkedHashMap<>(), workspace, Map.of());
    }

    /** Parameters for a plan that is only described. */
    public static List<Object> unknowns(List<ColumnType> types) {
        return types.stream().<Object>map(Bindings.Unknown::new).toList();
    }

    Translator with(List<?> names, List<?> values) {
        return new Translator(
                tables, bindings.with(names, values), finished, names.isEmpty() ? workspace : repeating(), latest);
    }

    Translator withLatest(String name, Step rows) {
        Map<String, Step> more = new HashMap<>(latest);
        more.put(name, rows);
        return new Translator(tables, bindings.with(List.of(), List.of()), new HashMap<>(), repeating(), more);
    }

    private @Nullable Workspace repeating() {
        return workspace == null ? null : workspace.repeating();
    }

    Translator describing() {
        return new Translator(tables, bindings, new HashMap<>(), null, latest);
    }

    boolean runs() {
        return workspace != null;
    }

    Workspace workspace() {
        return requireNonNull(workspace, "the plan was only to be described");
    }

    /** The plans of the subqueries that were run, or would have been, to make the others. */
    public List<Step> subqueries() {
        return finished.values().stream().map(Subqueries.Finished::step).toList();
    }

    public Step translate(RelNode rel) {
        return translate(rel, ImmutableBitSet.range(rel.getRowType().getFieldCount()));
    }

    /** A projection of other rows than its own input's, whose last expression is a condition on them. */
    public Step projectIfLast(Project project, Step input) {
        ImmutableBitSet all = ImmutableBitSet.range(input.types().size());
        List<RexNode> outputs = project.getProjects();
        return new Relation(this, input, project.getInput(), all)
                .where(List.of(outputs.getLast()))
                .project(outputs.subList(0, outputs.size() - 1));
    }

    Step translate(RelNode rel, ImmutableBitSet needed) {
        return switch (rel) {
            case TableScan scan -> new ScanPlanner(this, scan, List.of()).unordered(needed);
            case Filter filter -> filter(filter, needed);
            case Project project -> {
                List<RexNode> outputs = outputs(project, needed);
                yield relation(project.getInput(), fieldsOf(outputs)).project(outputs);
            }
            case Aggregate aggregate -> new Aggregates(this, aggregate).translate(needed);
            case Sort sort -> Sorts.translate(this, sort, needed);
            case LogicalJoin join -> JoinOrder.translate(this, join, List.of(), needed);
            case SetOp operation -> SetOperations.translate(this, operation, needed);
            case Correlate lateral -> Laterals.translate(this, lateral, needed);
            case Sample sample -> Generators.sample(this, sample, needed);
            case Values values -> keep(Generators.values(this, values), needed);
            case Uncollect unnest -> keep(Generators.unnest(this, unnest), needed);
            case TableFunctionScan series -> keep(Generators.series(this, series), needed);
            case Recursion recursion -> keep(SetOperations.recursion(this, recursion), needed);
            case Recursion.Latest table -> keep(requireNonNull(latest.get(table.name)), needed);
            default ->
                throw new StatementException(
                        SqlState.NOT_SUPPORTED, rel.getRelTypeName().replace("Logical", "") + " is not supported");
        };
    }

    Relation relation(RelNode rel, ImmutableBitSet fields) {
        List<RexNode> conditions = new ArrayList<>();
        if (beneathFilters(rel, conditions) instanceof TableScan scan) {
            ScanPlanner planner = new ScanPlanner(this, scan, conditions);
            return new Relation(this, new Relation.Scanned(planner, fields, planner.unordered(fields)), rel);
        }
        return new Relation(this, translate(rel, fields), rel, fields);
    }

    /** Some of the columns of a step that has all its fields. */
    static Step keep(Step step, ImmutableBitSet needed) {
        List<Expr> columns = step.columns();
        return step.project(needed.asList().stream().map(columns::get).toList(), null);
    }

    static List<RexNode> outputs(Project project, ImmutableBitSet needed) {
        return needed.asList().stream().map(project.getProjects()::get).toList();
    }

    static ImmutableBitSet fieldsOf(List<RexNode> nodes) {
        return RelOptUtil.InputFinder.bits(nodes, null);
    }

    /** Adds the conditions of a stack of filters, the lowest first, and returns what lies beneath. */
    static RelNode beneathFilters(RelNode rel, List<RexNode> conditions) {
        if (!(rel instanceof Filter filter)) {
            return rel;
        }
        RelNode input = beneathFilters(filter.getInput(), conditions);
        conditions.addAll(Conditions.conjuncts(filter.getCondition()));
        return input;
    }

    private Step filter(Filter filter, ImmutableBitSet needed) {
        List<RexNode> conditions = new ArrayList<>();
        RelNode input = beneathFilters(filter, conditions);
        if (input instanceof TableScan scan) {
            return new ScanPlanner(this, scan, conditions).unordered(needed);
        } else if (input instanceof LogicalJoin join) {
            return JoinOrder.translate(this, join, conditions, needed);
        }
        ImmutableBitSet fields = needed.union(fieldsOf(conditions));
        Step rows = input instanceof Project project ? Leaders.of(this, project, fields, conditions) : null;
        return new Relation(this, rows != null ? rows : translate(input, fields), input, fields)
                .where(conditions)
                .keep(needed);
    }

    /** Makes parameters of the outer values in an expression, and of the subqueries that read no column. */
    RexNode bind(RexNode node) {
        return node.accept(new RexShuttle() {
            @Override
            public RexNode visitDynamicParam(RexDynamicParam parameter) {
                return bindings.resolve(parameter);
            }

            @Override
            public RexNode visitFieldAccess(RexFieldAccess access) {
                return bindings.resolve(access);
            }

            @Override
            public RexNode visitCall(RexCall call) {
                RexNode bound = super.visitCall(call);
                return bound instanceof RexCall inner
                                && inner.getOperator() instanceof Subquery subquery
                                && subquery.form != Subquery.Form.ANY
                                && inner.getOperands().stream().allMatch(Translator::isConstant)
                        ? bindings.parameterFor(Subqueries.value(Translator.this, inner, subquery), call.getType())
                        : bound;
            }
        });
    }

    static boolean isConstant(RexNode bound) {
        return !Subquery.isIn(bound) && ExprTranslator.isConstant(bound);
    }

    /** An expression that reads no column. */
    Expr constant(RexNode node) {
        return bindings.translate(bind(node), List.of());
    }
}
