package dev.basalt.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.group.Measure;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.Recursion;
import dev.basalt.sql.rows.Expansion;
import dev.basalt.sql.rows.Rounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** UNION, INTERSECT, EXCEPT and recursive unions. */
final class SetOperations {
    private SetOperations() {}

    static Step translate(Translator translator, SetOp operation, ImmutableBitSet needed) {
        boolean plain = operation.kind == SqlKind.UNION && operation.all;
        ImmutableBitSet fields =
                plain ? needed : ImmutableBitSet.range(operation.getRowType().getFieldCount());
        List<Step> inputs = alike(
                operation.getInputs().stream()
                        .map(input -> translator.translate(input, fields))
                        .toList(),
                operation.getInputs(),
                fields);
        if (operation.kind == SqlKind.UNION) {
            Step all = Step.concat(inputs, "Union");
            return plain ? all : Translator.keep(distinct(all), needed);
        }
        boolean intersect = operation.kind == SqlKind.INTERSECT;
        Step result = inputs.getFirst();
        for (Step other : inputs.subList(1, inputs.size())) {
            result = operation.all ? counted(translator, result, other, intersect) : matched(result, other, intersect);
        }
        return Translator.keep(result, needed);
    }

    /** Casts each column to the type that all its inputs meet in. A NULL with no type has no say. */
    private static List<Step> alike(List<Step> steps, List<RelNode> rels, ImmutableBitSet fields) {
        List<ColumnType> types = new ArrayList<>();
        List<List<ColumnType>> given = steps.stream().map(Step::types).toList();
        for (int field : fields) {
            int column = types.size();
            types.add(IntStream.range(0, steps.size())
                    .filter(input -> !isUntyped(rels.get(input), field))
                    .mapToObj(input -> given.get(input).get(column))
                    .reduce(Casts::common)
                    .orElse(given.getFirst().get(column)));
        }
        return steps.stream().map(step -> step.castTo(types)).toList();
    }

    private static boolean isUntyped(RelNode rel, int field) {
        return rel.getRowType().getFieldList().get(field).getType().getSqlTypeName() == SqlTypeName.NULL;
    }

    /** The types in which some values meet the columns of a query. */
    static List<ColumnType> common(List<ColumnType> values, List<ColumnType> columns, RelNode query) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> isUntyped(query, i) ? values.get(i) : Casts.common(values.get(i), columns.get(i)))
                .toList();
    }

    private static List<Integer> places(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    private static Step distinct(Step step) {
        return step.then(new Plan.Group(step.plan(), places(step.types().size()), List.of()), () -> "Distinct");
    }

    private static Step matched(Step left, Step right, boolean intersect) {
        Step probe = distinct(left);
        Step build = distinct(right);
        List<Plan.JoinKey> keys = places(left.types().size()).stream()
                .map(i -> new Plan.JoinKey(i, i, true))
                .toList();
        return new Step(
                new Plan.Join(
                        intersect ? Plan.JoinKind.SEMI : Plan.JoinKind.ANTI, probe.plan(), build.plan(), keys, null),
                left.rows(),
                () -> intersect ? "Intersect" : "Except",
                List.of(probe, build));
    }

    /** Counts each row on both sides, and gives it as often as is left. */
    private static Step counted(Translator translator, Step left, Step right, boolean intersect) {
        int width = left.types().size();
        Step both = Step.concat(List.of(marked(left, true), marked(right, null)), "Union");
        Plan counts = new Plan.Group(
                both.plan(),
                places(width),
                List.of(
                        new Measure(Measure.Kind.COUNT, width, false),
                        new Measure(Measure.Kind.COUNT, Measure.ROWS, false)));
        Plan plan = new Plan.Rows(
                left.types(),
                () -> new Expansion(translator.workspace(), counts, row -> {
                    long onLeft = (Long) requireNonNull(row[width]);
                    long onRight = (Long) requireNonNull(row[width + 1]) - onLeft;
                    @Nullable Object[] values = Arrays.copyOf(row, width);
                    return Stream.<@Nullable Object[]>generate(() -> values)
                            .limit(intersect ? Math.min(onLeft, onRight) : Math.max(0, onLeft - onRight))
                            .iterator();
                }));
        return both.then(plan, () -> intersect ? "Intersect all" : "Except all").giving(left.rows());
    }

    private static Step marked(Step step, @Nullable Boolean mark) {
        List<Expr> columns = step.columns();
        columns.add(new Constant(ColumnType.BOOLEAN, mark));
        return step.project(columns, null);
    }

    static Step recursion(Translator translator, Recursion recursion) {
        Step seed = translator.translate(recursion.getLeft());
        List<ColumnType> types = typesAfterRound(translator, recursion, seed);
        List<ColumnType> again = typesAfterRound(translator, recursion, seed.castTo(types));
        // A decimal that gains digits with each round has no fixed scale.
        List<ColumnType> settled = places(types.size()).stream()
                .map(i -> again.get(i).kind() == ColumnType.Kind.DECIMAL
                                && !again.get(i).equals(types.get(i))
                        ? ColumnType.DECIMAL
                        : again.get(i))
                .toList();
        Step first = seed.castTo(settled);
        Plan plan = new Plan.Rows(
                settled,
                () -> new Rounds(
                        translator.workspace(),
                        first.plan(),
                        rows -> round(translator, recursion, settled, rows)
                                .castTo(settled)
                                .plan(),
                        !recursion.all));
        Step shown = round(translator.describing(), recursion, settled, List.of());
        return new Step(
                plan,
                () -> seed.rows().getAsDouble() * 100,
                () -> "Recursive " + recursion.name,
                List.of(first, shown));
    }

    private static List<ColumnType> typesAfterRound(Translator translator, Recursion recursion, Step before) {
        Step after = round(translator.describing(), recursion, before.types(), List.of());
        return alike(
                        List.of(before, after),
                        recursion.getInputs(),
                        ImmutableBitSet.range(before.types().size()))
                .getFirst()
                .types();
    }

    private static Step round(
            Translator translator, Recursion recursion, List<ColumnType> types, List<@Nullable Object[]> latest) {
        return translator
                .withLatest(recursion.name, Step.of(types, latest, "Latest " + recursion.name))
                .translate(recursion.getRight());
    }
}
