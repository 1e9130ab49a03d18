package dev.basalt.sql.compile;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.basalt.sql.compile.Subquery.Form;
import dev.basalt.sql.expr.SqlOperators;
import dev.basalt.sql.model.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.AggregatingScope;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.sql.validate.SqlWithItemTableRef;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Calcite's conversion to relational algebra, with our own forms of subqueries, windows and recursion. */
final class Converter extends SqlToRelConverter {
    private static final Config CONFIG = SqlToRelConverter.config()
            .withExpand(false)
            .withInSubQueryThreshold(Integer.MAX_VALUE)
            .withRemoveSortInSubQuery(false)
            .withAddJsonTypeOperatorEnabled(false)
            .withRelBuilderFactory(Optimizer.BUILDER)
            .withRelBuilderConfigTransform(config -> config);

    private final Validator checker;
    private final QueryText text;
    private final Effort effort;
    /** The subqueries being converted, innermost first. */
    private final Deque<Closure> closures = new ArrayDeque<>();
    /** How often each recursive table has been read by itself. */
    private final Map<SqlWithItem, Integer> selfReads = new HashMap<>();

    /** The queries whose grouping has been converted, so that what follows may read only their groups. */
    private final Set<Blackboard> grouped = new HashSet<>();

    private int subqueries;
    private int captures;

    Converter(Validator validator, Catalog catalog, RelOptCluster cluster, QueryText text, Effort effort) {
        super(
                (_, _, _, _) -> {
                    throw new UnsupportedOperationException("there are no views");
                },
                validator,
                catalog,
                cluster,
                SqlOperators.CONVERTLETS,
                CONFIG);
        this.checker = validator;
        this.text = text;
        this.effort = effort;
    }

    /** A subquery's surroundings, and the parameter that stands for each value that it takes from them. */
    private record Closure(Blackboard outer, Map<RexNode, RexDynamicParam> captures) {}

    /** Without the check that the types are those that were validated, which our operators need not keep to. */
    @Override
    public RelRoot convertQuery(SqlNode query, boolean needsValidation, boolean top) {
        return RelRoot.of(
                convertQueryRecursive(query, top, null).rel, checker.getValidatedNodeType(query), query.getKind());
    }

    @Override
    protected RelRoot convertQueryRecursive(SqlNode query, boolean top, @Nullable RelDataType targetRowType) {
        effort.block();
        return super.convertQueryRecursive(query, top, targetRowType);
    }

    @Override
    protected RelNode createAggregate(
            Blackboard board, ImmutableBitSet keys, ImmutableList<ImmutableBitSet> sets, List<AggregateCall> calls) {
        grouped.add(board);
        return super.createAggregate(board, keys, sets, calls);
    }

    @Override
    protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard board) {
        effort.step();
        if (node instanceof SqlIdentifier name) {
            return closures.isEmpty() || checker.makeNullaryCall(name) != null ? null : capture(name, board.scope);
        }
        if (!(node instanceof SqlCall call)) {
            return null;
        }
        if (call.getOperator().equals(ColumnNames.OUTER)) {
            return board.convertExpression(call.operand(0));
        }
        return switch (node.getKind()) {
            case OVER -> WindowCalls.convert(call, board, board.scope);
            case SCALAR_QUERY -> subquery(call, Form.SCALAR, SqlKind.EQUALS, board);
            case EXISTS -> subquery(call, Form.EXISTS, SqlKind.EQUALS, board);
            case IN, NOT_IN, SOME, ALL -> call.operand(1) instanceof SqlNodeList ? null : quantified(call, board);
            case UNIQUE, ARRAY_QUERY_CONSTRUCTOR, MAP_QUERY_CONSTRUCTOR, MULTISET_QUERY_CONSTRUCTOR ->
                throw text.error(
                        node.getParserPosition(), SqlState.NOT_SUPPORTED, "this kind of subquery is not supported");
            default -> null;
        };
    }

    /** The parameter for a column from outside the innermost subquery, or null for a column from within. */
    private @Nullable RexNode capture(SqlIdentifier name, SqlValidatorScope scope) {
        SqlQualified column = scope.fullyQualify(name);
        Closure closure = closures.pop();
        try {
            SqlValidatorScope.ResolvedImpl outside = new SqlValidatorScope.ResolvedImpl();
            closure.outer.scope.resolve(column.prefix(), catalogReader.nameMatcher(), false, outside);
            if (outside.count() == 0 || !outside.only().namespace.equals(column.namespace)) {
                return null;
            }
            SelectScope from = SqlValidatorUtil.getEnclosingSelectScope(closure.outer.scope);
            if (grouped.contains(closure.outer)
                    && from != null
                    && from.getChildren().contains(column.namespace)
                    && checker.getSelectScope(from.getNode()) instanceof AggregatingScope groups) {
                groups.checkAggregateExpr(column.identifier, true);
            }
            return closure.captures.computeIfAbsent(
                    closure.outer.convertExpression(column.identifier),
                    value -> new RexDynamicParam(value.getType(), - ++captures));
        } finally {
            closures.push(closure);
        }
    }

    private RexNode quantified(SqlCall call, Blackboard board) {
        SqlKind comparison = call.getOperator() instanceof SqlQuantifyOperator quantifier
                ? quantifier.comparisonKind
                : SqlKind.EQUALS;
        if (!call.operand(1).isA(SqlKind.QUERY)) {
            throw text.error(call.getParserPosition(), SqlState.NOT_SUPPORTED, "ANY and ALL take a list or a subquery");
        }
        boolean all = call.getKind() == SqlKind.ALL;
        RexNode any = subquery(call, Form.ANY, all ? comparison.negateNullSafe() : comparison, board);
        return all || call.getKind() == SqlKind.NOT_IN ? rexBuilder.makeCall(SqlStdOperatorTable.NOT, any) : any;
    }

    private RexNode subquery(SqlCall call, Form form, SqlKind comparison, Blackboard board) {
        List<RexNode> operands = new ArrayList<>();
        if (form == Form.ANY) {
            SqlNode tested = call.operand(0);
            List<SqlNode> values =
                    tested.getKind() == SqlKind.ROW ? ((SqlCall) tested).getOperandList() : List.of(tested);
            values.forEach(value -> operands.add(board.convertExpression(value)));
            if (values.size() > 1 && comparison != SqlKind.EQUALS) {
                throw text.error(
                        call.getParserPosition(), SqlState.NOT_SUPPORTED, "only IN compares a row with a subquery");
            }
        }
        Closure closure = new Closure(board, new LinkedHashMap<>());
        closures.push(closure);
        RelNode query = convertQueryRecursive(call.getOperandList().getLast(), false, null)
                .project();
        closures.pop();
        if (Unnesting.aggregatesOnlyCaptures(query)) {
            throw text.error(
                    call.getParserPosition(),
                    SqlState.NOT_SUPPORTED,
                    "an aggregate in a subquery must read one of the subquery's own columns");
        }
        operands.addAll(closure.captures.keySet());
        RelDataType type = checker.getValidatedNodeTypeIfKnown(call);
        return rexBuilder.makeCall(
                call.getParserPosition(),
                form == Form.SCALAR
                        ? typeFactory.createTypeWithNullability(
                                query.getRowType().getFieldList().getFirst().getType(), true)
                        : type != null ? type : checker.deriveType(board.scope, call),
                new Subquery(++subqueries, form, comparison, query, List.copyOf(closure.captures.values())),
                operands);
    }

    @Override
    protected void convertFrom(Blackboard board, @Nullable SqlNode from, @Nullable List<String> fieldNames) {
        if (from instanceof SqlWithItemTableRef reference) {
            SqlWithItem table = reference.getWithItem();
            selfReads.merge(table, 1, Integer::sum);
            RelDataType rowType =
                    requireNonNull(checker.getNamespace(table)).resolve().getRowType();
            board.setRoot(new Recursion.Latest(cluster, table.name.getSimple(), rowType), true);
        } else {
            super.convertFrom(board, from, fieldNames);
        }
    }

    /** Calcite would take any union that reads a table of its own name for a recursive one. */
    @Override
    protected RelNode convertSetOp(SqlCall call) {
        if (call.getKind() != SqlKind.UNION) {
            return super.convertSetOp(call);
        }
        boolean all = ((SqlSetOperator) call.getOperator()).isAll();
        SqlWithItem table =
                requireNonNull(checker.getNamespace(call)).getEnclosingNode() instanceof SqlWithItem item ? item : null;
        RelNode left = convertQueryRecursive(call.operand(0), false, null).project();
        int readsBefore = selfReads.getOrDefault(table, 0);
        RelNode right = convertQueryRecursive(call.operand(1), false, null).project();
        RelNode union = LogicalUnion.create(List.of(left, right), all);
        return table == null || selfReads.getOrDefault(table, 0) == readsBefore
                ? union
                : new Recursion(left, right, table.name.getSimple(), all, union.getRowType());
    }
}
