package dev.basalt.sql.translate;

import static dev.basalt.sql.expr.SqlTypes.REX_BUILDER;
import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.Membership;
import dev.basalt.query.expr.RowFunction;
import dev.basalt.query.expr.Tabulated;
import dev.basalt.query.plan.Plan;
import dev.basalt.query.plan.Plan.JoinKind;
import dev.basalt.sql.compile.Subquery;
import dev.basalt.sql.compile.Subquery.Form;
import dev.basalt.sql.compile.Unnesting;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.rows.Apply;
import dev.basalt.sql.rows.Candidates;
import dev.basalt.sql.rows.Holding;
import dev.basalt.sql.rows.RowReader;
import dev.basalt.sql.rows.RowValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Works out one call of a subquery: beforehand if it reads no column, by a join if it can be, or else row by row. */
final class Subqueries {
    /** For no more outer rows than this, running the query for each beats reading all that it could match. */
    private static final double FEW_ROWS = 8;

    /** What a subquery gave. Its answer is a function of the tested values, which only {@link Form#ANY} has. For
     * an IN of one column, {@code listed} may be the values too. */
    record Finished(
            Step step,
            ColumnType type,
            Function<@Nullable Object[], @Nullable Object> answer,
            @Nullable List<Constant> listed) {}

    private final Relation outer;
    private final Translator translator;
    private final RexCall call;
    private final Subquery subquery;

    Subqueries(Relation outer, RexCall call, Subquery subquery) {
        this.outer = outer;
        this.translator = outer.translator;
        this.call = call;
        this.subquery = subquery;
    }

    /** The value of a scalar or EXISTS subquery whose operands are constant. */
    static Object value(Translator translator, RexCall call, Subquery subquery) {
        Finished result = beforehand(translator, call, subquery, List.of());
        return translator.runs()
                ? new Constant(result.type, result.answer.apply(new Object[0]))
                : new Bindings.Unknown(result.type);
    }

    private static Finished beforehand(
            Translator translator, RexCall call, Subquery subquery, List<ColumnType> tested) {
        Finished known = translator.finished.get(subquery);
        if (known == null) {
            List<Object> values = subquery.captured(call.getOperands()).stream()
                    .map(translator::constant)
                    .<Object>map(each -> translator.runs()
                            ? new Constant(each.type(), each.value())
                            : new Bindings.Unknown(each.type()))
                    .toList();
            Holding holding = translator.runs() ? translator.workspace().holding() : null;
            known = run(translator, call, subquery, values, tested, holding);
            if (values.isEmpty()) {
                translator.finished.put(subquery, known);
            } else if (holding != null) {
                // It lasts only as long as one outer row.
                holding.close();
            }
        }
        return known;
    }

    /** Without a holding, it only plans. */
    private static Finished run(
            Translator outside,
            RexCall call,
            Subquery subquery,
            List<?> captured,
            List<ColumnType> tested,
            @Nullable Holding holding) {
        Translator inside = outside.with(
                subquery.captures.stream().map(RexDynamicParam::getIndex).toList(), captured);
        Step rows = subquery.form == Form.EXISTS
                ? inside.translate(subquery.query, ImmutableBitSet.of())
                : inside.translate(subquery.query);
        if (subquery.form == Form.ANY) {
            rows = rows.castTo(SetOperations.common(tested, rows.types(), subquery.query));
        }
        ColumnType type = subquery.form == Form.SCALAR ? rows.types().getFirst() : ColumnType.BOOLEAN;
        Step shown = rows.then(rows.plan(), () -> "S" + subquery.getName().substring(1));
        if (holding == null) {
            return new Finished(shown, type, _ -> null, null);
        }
        try (RowReader reader = inside.workspace().read(rows.plan())) {
            if (subquery.form == Form.ANY) {
                Candidates candidates =
                        new Candidates(requireNonNull(Pushdown.comparison(subquery.comparison)), reader, holding);
                return new Finished(
                        shown, type, candidates::anyMatch, captured.isEmpty() ? candidates.asList(rows.types()) : null);
            }
            var first = reader.next();
            if (subquery.form == Form.SCALAR && first != null) {
                holding.add(first);
                if (reader.next() != null) {
                    throw tooManyRows(outside, call);
                }
            }
            Object value = subquery.form == Form.EXISTS ? (Object) (first != null) : first == null ? null : first[0];
            return new Finished(shown, type, _ -> value, null);
        }
    }

    private static RuntimeException tooManyRows(Translator translator, RexCall call) {
        return translator.bindings.error(
                call.getParserPosition(),
                SqlState.MORE_THAN_ONE_ROW,
                "a subquery used as a value gave more than one row");
    }

    /** Adds the call's value to the outer relation. */
    RexNode asField() {
        int column = outer.columnsFor(List.of(
                        subquery.answers != null && !isCheapByRow() ? byGrouping(subquery.answers) : byRunning()))
                .getFirst();
        return outer.field(column, subquery.getName(), call.getType());
    }

    private boolean isCheapByRow() {
        return !subquery.captures.isEmpty() && outer.step.rows().getAsDouble() <= FEW_ROWS;
    }

    private Expr byRunning() {
        List<Expr> tested = new ArrayList<>(outer.exprs(subquery.tested(call.getOperands())));
        List<ColumnType> testedTypes = tested.stream().map(Expr::type).toList();
        List<Expr> captured = outer.exprs(subquery.captured(call.getOperands()));
        List<ColumnType> capturedTypes = captured.stream().map(Expr::type).toList();
        boolean once = subquery.captured(call.getOperands()).stream().allMatch(Translator::isConstant);
        Finished result = once
                ? beforehand(translator, call, subquery, testedTypes)
                : run(translator.describing(), call, subquery, Translator.unknowns(capturedTypes), testedTypes, null);
        for (int i = 0; i < tested.size(); i++) {
            tested.set(i, Casts.cast(tested.get(i), result.step.types().get(i)));
        }
        if (once && tested.size() == 1 && result.listed != null) {
            Expr value = tested.getFirst();
            return value.type().isStoredAsLong()
                    ? Membership.in(value, result.listed)
                    : new Tabulated(value, Membership.in(new Expr.Ref(0, value.type()), result.listed));
        } else if (once) {
            return new RowFunction(result.type, tested, false, () -> each -> {
                @Nullable Object[] values = new Object[each.count()];
                Arrays.setAll(values, each::get);
                each.giveValue(result.answer.apply(values));
            });
        }
        List<Integer> testedColumns = outer.columnsFor(tested);
        List<Integer> arguments = outer.columnsFor(captured);
        List<ColumnType> compared = tested.stream().map(Expr::type).toList();
        Step input = outer.step;
        List<ColumnType> types = new ArrayList<>(input.types());
        types.add(result.type);
        Plan plan = new Plan.Rows(
                types,
                () -> new Apply(translator.workspace(), input.plan(), arguments, (values, holding) -> {
                    var answer =
                            run(translator, call, subquery, constants(capturedTypes, values), compared, holding).answer;
                    return row -> Collections.singletonList(
                            new @Nullable Object[] {answer.apply(RowValues.pick(row, testedColumns))});
                }));
        outer.step = new Step(plan, input.rows(), () -> "For each row", List.of(input, result.step));
        return outer.step.columns().getLast();
    }

    static List<Expr> constants(List<ColumnType> types, @Nullable Object[] values) {
        List<Expr> constants = new ArrayList<>();
        types.forEach(type -> constants.add(new Constant(type, values[constants.size()])));
        return constants;
    }

    private Expr byGrouping(Unnesting.Answers answers) {
        int offset = outer.fieldCount();
        int width = answers.groups().getRowType().getFieldCount();
        Relation groups = translator
                .relation(answers.groups(), ImmutableBitSet.range(width))
                .shifted(offset);
        List<RexNode> conditions = new ArrayList<>();
        for (RexNode key : answers.keys()) {
            RexNode own = REX_BUILDER.makeInputRef(answers.groups(), conditions.size());
            conditions.add(equality(outside(key, offset), outside(own, offset)));
        }
        become(HashJoin.of(JoinKind.LEFT, outer, groups, conditions));
        Expr value = outer.expr(outside(answers.result(), offset));
        if (!answers.single()) {
            return value;
        }
        Expr count = outer.step.columns().get(outer.column(offset + width - 1));
        return new RowFunction(value.type(), List.of(value, count), false, () -> each -> {
            if (each.get(1) instanceof Long rows && rows > 1) {
                throw tooManyRows(translator, call);
            }
            each.giveValue(each.get(0));
        });
    }

    /** Applies a condition that is EXISTS or IN, or the opposite, as a join. Returns false if it cannot. */
    static boolean asSemiJoin(Relation outer, RexNode condition) {
        boolean negated = condition.isA(SqlKind.NOT);
        return (negated ? ((RexCall) condition).getOperands().getFirst() : condition) instanceof RexCall call
                && call.getOperator() instanceof Subquery subquery
                && new Subqueries(outer, call, subquery).semiJoin(negated);
    }

    private boolean semiJoin(boolean negated) {
        Unnesting.Matches matches = subquery.matches;
        List<RexNode> tested = subquery.tested(call.getOperands());
        if (matches == null
                || subquery.comparison != SqlKind.EQUALS
                || call.getOperands().stream().anyMatch(Subquery::isIn)
                || isCheapByRow()) {
            return false;
        }
        List<RexNode> outputs = matches.outputs().subList(0, tested.size());
        int offset = outer.fieldCount();
        List<RexNode> conditions = new ArrayList<>();
        matches.conditions().forEach(condition -> conditions.add(outside(condition, offset)));
        for (int i = 0; i < tested.size(); i++) {
            RexNode equal = equality(tested.get(i), outside(outputs.get(i), offset));
            if (!negated || !equal.getType().isNullable()) {
                conditions.add(equal);
            } else if (matches.conditions().isEmpty()) {
                return false;
            } else {
                // A row that may be equal is enough to make NOT IN fail.
                conditions.add(REX_BUILDER.makeCall(SqlStdOperatorTable.IS_NOT_FALSE, equal));
            }
        }
        ImmutableBitSet fields = Translator.fieldsOf(matches.conditions()).union(Translator.fieldsOf(outputs));
        Relation source = translator.relation(matches.source(), fields).shifted(offset);
        become(HashJoin.of(negated ? JoinKind.ANTI : JoinKind.SEMI, outer, source, conditions));
        return true;
    }

    private void become(Relation joined) {
        outer.adopt(joined, 0, 0).step = joined.step;
    }

    private static RexNode equality(RexNode left, RexNode right) {
        return REX_BUILDER.makeCall(SqlStdOperatorTable.EQUALS, left, right);
    }

    /** An expression from within the subquery, over the outer fields followed by its own. */
    private RexNode outside(RexNode inner, int offset) {
        return inner.accept(new RexShuttle() {
            @Override
            public RexNode visitInputRef(RexInputRef ref) {
                return new RexInputRef(ref.getIndex() + offset, ref.getType());
            }

            @Override
            public RexNode visitDynamicParam(RexDynamicParam parameter) {
                int place = subquery.captures.indexOf(parameter);
                return place < 0
                        ? parameter
                        : subquery.captured(call.getOperands()).get(place);
            }
        });
    }
}
