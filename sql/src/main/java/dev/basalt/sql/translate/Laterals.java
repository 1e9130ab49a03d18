package dev.basalt.sql.translate;

import dev.basalt.model.ColumnType;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.rows.Apply;
import dev.basalt.sql.rows.RowReader;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Lateral joins, whose right side runs for each row of the left. */
final class Laterals {
    private Laterals() {}

    static Step translate(Translator translator, Correlate join, ImmutableBitSet needed) {
        int split = join.getLeft().getRowType().getFieldCount();
        ImmutableBitSet leftFields = needed.get(0, split).union(join.getRequiredColumns());
        ImmutableBitSet rightFields = needed.get(split, join.getRowType().getFieldCount());
        Relation left = translator.relation(join.getLeft(), leftFields);
        List<Integer> required = join.getRequiredColumns().asList();
        List<Integer> arguments = required.stream().map(left::column).toList();
        List<ColumnType> argumentTypes =
                arguments.stream().map(left.step.types()::get).toList();
        List<Bindings.OuterField> names = required.stream()
                .map(field -> new Bindings.OuterField(join.getCorrelationId(), field))
                .toList();
        Step right = translator
                .describing()
                .with(names, Translator.unknowns(argumentTypes))
                .translate(join.getRight(), rightFields.shift(-split));
        List<ColumnType> types = new ArrayList<>(left.step.types());
        types.addAll(right.types());
        Plan plan = new Plan.Rows(
                types,
                () -> new Apply(translator.workspace(), left.step.plan(), arguments, (values, holding) -> {
                    Step step = translator
                            .with(names, Subqueries.constants(argumentTypes, values))
                            .translate(join.getRight(), rightFields.shift(-split));
                    try (RowReader reader = translator
                            .workspace()
                            .repeating()
                            .read(step.castTo(right.types()).plan())) {
                        List<@Nullable Object[]> rows = reader.rest(holding);
                        if (rows.isEmpty() && join.getJoinType() == JoinRelType.LEFT) {
                            rows.add(new Object[right.types().size()]);
                        }
                        return _ -> rows;
                    }
                }));
        Step step = new Step(plan, left.step.rows(), () -> "For each row", List.of(left.step, right));
        return new Relation(translator, step, join, leftFields.union(rightFields)).keep(needed);
    }
}
