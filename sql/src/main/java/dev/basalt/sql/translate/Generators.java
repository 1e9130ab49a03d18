package dev.basalt.sql.translate;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.plan.Plan;
import dev.basalt.sql.compile.TableFunctions;
import dev.basalt.sql.expr.SqlTypes;
import dev.basalt.sql.model.SqlState;
import dev.basalt.sql.model.StatementException;
import dev.basalt.sql.rows.Expansion;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.apache.calcite.plan.RelOptSamplingParameters;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sample;
import org.apache.calcite.rel.core.TableFunctionScan;
import org.apache.calcite.rel.core.Uncollect;
import org.apache.calcite.rel.core.Values;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** The sources of rows other than tables. */
final class Generators {
    private Generators() {}

    static Step values(Translator translator, Values values) {
        return table(translator, values, values.getTuples(), "Values");
    }

    /** A missing node is a null. */
    private static Step table(
            Translator translator, RelNode rel, List<? extends List<? extends @Nullable RexNode>> nodes, String label) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        nodes.forEach(_ -> rows.add(new Object[rel.getRowType().getFieldCount()]));
        List<ColumnType> types = new ArrayList<>();
        for (RelDataTypeField field : rel.getRowType().getFieldList()) {
            List<@Nullable Expr> cells = new ArrayList<>();
            ColumnType type = null;
            for (List<? extends @Nullable RexNode> row : nodes) {
                RexNode node = row.get(field.getIndex());
                Expr cell = node == null || RexLiteral.isNullLiteral(node) ? null : translator.constant(node);
                type = cell == null ? type : type == null ? cell.type() : Casts.common(type, cell.type());
                cells.add(cell);
            }
            types.add(type == null ? SqlTypes.toColumn(field.getType()) : type);
            for (int row = 0; row < cells.size(); row++) {
                Expr cell = cells.get(row);
                if (cell != null) {
                    rows.get(row)[field.getIndex()] =
                            Casts.cast(cell, types.getLast()).value();
                }
            }
        }
        return Step.of(types, rows, label);
    }

    /** No column holds an array, so each is written out where it is unnested. */
    static Step unnest(Translator translator, Uncollect unnest) {
        if (!(unnest.getInput() instanceof Project project
                && project.getInput() instanceof Values
                && project.getProjects().stream().allMatch(array -> array.isA(SqlKind.ARRAY_VALUE_CONSTRUCTOR)))) {
            throw new StatementException(
                    SqlState.NOT_SUPPORTED, "UNNEST takes only arrays that are written as ARRAY[...]");
        }
        List<List<RexNode>> arrays = project.getProjects().stream()
                .map(array -> ((RexCall) array).getOperands())
                .toList();
        List<List<@Nullable RexNode>> rows = new ArrayList<>();
        int length = arrays.stream().mapToInt(List::size).max().orElse(0);
        for (int i = 0; i < length; i++) {
            List<@Nullable RexNode> row = new ArrayList<>();
            for (List<RexNode> array : arrays) {
                List<RexNode> cells = cells(array.get(Math.min(i, array.size() - 1)));
                row.addAll(i < array.size() ? cells : Collections.nCopies(cells.size(), null));
            }
            row.add(SqlTypes.REX_BUILDER.makeExactLiteral(BigDecimal.valueOf(i + 1L)));
            rows.add(row);
        }
        return table(translator, unnest, rows, "Unnest");
    }

    private static List<RexNode> cells(RexNode element) {
        return element.isA(SqlKind.ROW) ? ((RexCall) element).getOperands() : List.of(element);
    }

    static Step series(Translator translator, TableFunctionScan scan) {
        if (!(scan.getCall() instanceof RexCall call && call.getOperator().equals(TableFunctions.SERIES))) {
            throw new StatementException(SqlState.NOT_SUPPORTED, "the only table function is generate_series");
        }
        List<ColumnType> types = List.of(ColumnType.LONG);
        long[] bounds = {0, 0, 1};
        for (int i = 0; i < call.getOperands().size(); i++) {
            if (!(Casts.cast(translator.constant(call.getOperands().get(i)), ColumnType.LONG)
                            .value()
                    instanceof Long bound)) {
                return Step.of(types, List.of(), "Series");
            }
            bounds[i] = bound;
        }
        long first = bounds[0];
        long last = bounds[1];
        long step = bounds[2];
        if (step == 0) {
            throw DataException.invalidArgument("the step of a series cannot be zero");
        }
        long count = (step > 0 ? first > last : first < last)
                ? 0
                : BigInteger.valueOf(last)
                        .subtract(BigInteger.valueOf(first))
                        .divide(BigInteger.valueOf(step))
                        .add(BigInteger.ONE)
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue();
        Plan plan = new Plan.Rows(
                types,
                () -> LongStream.range(0, count)
                        .<@Nullable Object[]>mapToObj(i -> new Object[] {first + i * step})
                        .iterator());
        return new Step(plan, () -> count, () -> "Series", List.of());
    }

    static Step sample(Translator translator, Sample sample, ImmutableBitSet needed) {
        RelOptSamplingParameters parameters = sample.getSamplingParameters();
        double share = parameters.sampleRate.doubleValue();
        Step input = translator.translate(sample.getInput(), needed);
        Plan plan = new Plan.Rows(input.types(), () -> {
            SplittableRandom random = parameters.isRepeatable()
                    ? new SplittableRandom(parameters.getRepeatableSeed())
                    : new SplittableRandom();
            return new Expansion(
                    translator.workspace(),
                    input.plan(),
                    row -> Collections.nCopies(random.nextDouble() < share ? 1 : 0, row)
                            .iterator());
        });
        return input.then(plan, () -> "Sample").giving(() -> input.rows().getAsDouble() * share);
    }
}
