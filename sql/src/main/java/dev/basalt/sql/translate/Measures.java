package dev.basalt.sql.translate;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Casts;
import dev.basalt.query.expr.Choice;
import dev.basalt.query.expr.Constant;
import dev.basalt.query.expr.Expr;
import dev.basalt.query.expr.RowFunction;
import dev.basalt.query.group.Measure;
import dev.basalt.query.group.Measure.Kind;
import dev.basalt.query.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.core.AggregateCall;
import org.jspecify.annotations.Nullable;

/** The aggregates that the query engine works out itself, vectorised and in parallel. */
final class Measures {
    private static final int NONE = -1;

    /** What a measure reads: a field, or {@link #NONE} for any row, in the rows where another field is true. */
    private record Argument(int field, int filter, boolean asDouble, boolean onlyIfTrue) {}

    private record Wanted(Kind kind, Argument argument, boolean distinct, double fraction, boolean root) {}

    private final Relation rows;
    private final Map<Argument, Integer> columns = new HashMap<>();

    private Measures(Relation rows) {
        this.rows = rows;
    }

    /** An aggregate of some fields. {@code order} is that of WITHIN GROUP, and a negative {@code filter} is none. */
    record Call(String name, List<Integer> arguments, boolean distinct, int filter, List<RelFieldCollation> order) {
        static Call of(AggregateCall call) {
            return new Call(
                    Aggregates.name(call),
                    call.getArgList(),
                    call.isDistinct(),
                    call.filterArg,
                    call.getCollation().getFieldCollations());
        }
    }

    /** Each group's keys and then its aggregates; null unless all are such. The rows may gain columns. */
    static @Nullable Plan group(Relation rows, List<Integer> keys, List<Call> calls) {
        Measures measures = new Measures(rows);
        List<Wanted> wanted =
                calls.stream().map(measures::wanted).filter(Objects::nonNull).toList();
        if (wanted.size() < calls.size()) {
            return null;
        }
        List<Measure> all = wanted.stream()
                .map(each -> new Measure(
                        each.kind,
                        measures.columns.computeIfAbsent(each.argument, measures::column),
                        each.distinct,
                        each.fraction))
                .toList();
        Step groups = rows.step.then(new Plan.Group(rows.step.plan(), keys, all), null);
        List<Expr> outputs = groups.columns();
        for (int i = 0; i < wanted.size(); i++) {
            if (wanted.get(i).root) {
                outputs.set(keys.size() + i, root(outputs.get(keys.size() + i)));
            }
        }
        return groups.project(outputs, null).plan();
    }

    private @Nullable Wanted wanted(Call call) {
        String name = call.name;
        int field = call.arguments.isEmpty() ? NONE : call.arguments.getFirst();
        double fraction = 0.5;
        if (name.startsWith("PERCENTILE_") && !call.order.isEmpty()) {
            RelFieldCollation order = call.order.getFirst();
            fraction = order.direction.isDescending() ? Double.NaN : constant(field);
            field = order.getFieldIndex();
        }
        Kind kind = switch (name) {
            case "COUNT", "COUNTIF", "COUNT_IF" -> Kind.COUNT;
            case "SUM" -> Kind.SUM;
            case "AVG" -> Kind.AVG;
            case "MIN", "EVERY", "BOOL_AND", "ANY_VALUE" -> Kind.MIN;
            case "MAX", "SOME", "BOOL_OR" -> Kind.MAX;
            case "VAR_POP", "STDDEV_POP" -> Kind.VAR_POP;
            case "VAR_SAMP", "VARIANCE", "STDDEV_SAMP", "STDDEV" -> Kind.VAR_SAMP;
            case "MEDIAN", "PERCENTILE_CONT" ->
                Number.class.isAssignableFrom(type(field).kind().javaType()) ? Kind.QUANTILE : null;
            case "PERCENTILE_DISC" -> type(field).isStoredAsLong() ? Kind.QUANTILE_VALUE : null;
            default -> null;
        };
        boolean asDouble = kind == Kind.VAR_POP || kind == Kind.VAR_SAMP || kind == Kind.QUANTILE;
        // Distinct integers may be equal as doubles.
        if (kind == null
                || call.arguments.size() > 1
                || (asDouble && call.distinct)
                || !(fraction >= 0 && fraction <= 1)) {
            return null;
        }
        Argument argument = new Argument(field, call.filter, asDouble, name.endsWith("IF"));
        return new Wanted(kind, argument, call.distinct, fraction, name.startsWith("STDDEV"));
    }

    private ColumnType type(int field) {
        return rows.step.types().get(rows.column(field));
    }

    /** NaN unless the field is one number in every row. */
    private double constant(int field) {
        return rows.step.plan() instanceof Plan.Project project
                        && project.columns().get(rows.column(field)) instanceof Constant(ColumnType _, Number number)
                ? number.doubleValue()
                : Double.NaN;
    }

    private int column(Argument argument) {
        if (argument.field == NONE && argument.filter == NONE) {
            return Measure.ROWS;
        }
        List<Expr> all = rows.step.columns();
        Expr value = argument.field == NONE ? Constant.of(true) : all.get(rows.column(argument.field));
        value = argument.asDouble ? Casts.cast(value, ColumnType.DOUBLE) : value;
        value = argument.onlyIfTrue ? onlyWhere(value, value) : value;
        value = argument.filter == NONE ? value : onlyWhere(all.get(rows.column(argument.filter)), value);
        return rows.columnsFor(List.of(value)).getFirst();
    }

    private static Expr onlyWhere(Expr condition, Expr value) {
        return Choice.when(List.of(condition), List.of(value, new Constant(value.type(), null)));
    }

    /** Unlike SQL's sqrt, it takes NaN. */
    private static Expr root(Expr variance) {
        return new RowFunction(
                ColumnType.DOUBLE,
                List.of(variance),
                true,
                () -> call -> call.giveValue(Math.sqrt((Double) requireNonNull(call.get(0)))));
    }
}
