package dev.basalt.query.expr;

import dev.basalt.model.ColumnType;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;

/** CASE and its relatives. A branch raises no error for a row that does not take it. */
public final class Choice {
    private Choice() {}

    /** The result that goes with the first true condition. There is one result more, for when none is. */
    public static Expr when(List<Expr> conditions, List<Expr> results) {
        List<Expr> alike = Casts.toCommon(results);
        Expr rest = alike.getLast();
        for (int i = conditions.size() - 1; i >= 0; i--) {
            Expr condition = Logic.condition(conditions.get(i));
            if (condition instanceof Constant constant) {
                rest = constant.value() instanceof Boolean taken && taken ? alike.get(i) : rest;
            } else {
                rest = isOneOrZero(alike.get(i), rest)
                        ? new Flag(rest.type(), condition)
                        : new If(condition, alike.get(i), rest);
            }
        }
        return rest;
    }

    private static boolean isOneOrZero(Expr then, Expr otherwise) {
        return Types.isInteger(then.type())
                && then instanceof Constant(ColumnType _, Number one)
                && otherwise instanceof Constant(ColumnType _, Number zero)
                && one.longValue() == 1
                && zero.longValue() == 0;
    }

    public static Expr coalesce(List<Expr> operands) {
        return Casts.toCommon(operands).reversed().stream()
                .reduce((rest, first) -> new OrElse(first, rest))
                .orElseThrow();
    }

    public static Expr nullIf(Expr value, Expr unwanted) {
        return Let.of(
                value,
                unwanted,
                (a, b) -> when(List.of(Comparison.EQUAL.of(a, b)), List.of(new Constant(a.type(), null), a)));
    }

    /** GREATEST or LEAST, which ignore nulls. */
    public static Expr extreme(Comparison beats, List<Expr> operands) {
        return Casts.toCommon(operands).stream()
                .reduce((best, next) -> Let.of(
                        best,
                        next,
                        (a, b) -> when(List.of(Logic.or(List.of(Logic.isNull(a), beats.of(b, a)))), List.of(b, a))))
                .orElseThrow();
    }

    /** One where a condition is true, and zero elsewhere. */
    record Flag(ColumnType type, Expr condition) implements Expr {
        @Override
        public Evaluator evaluator() {
            Evaluator test = condition.evaluator();
            ColumnVector out = new ColumnVector(type);
            return batch -> {
                ColumnVector tested = test.evaluate(batch);
                System.arraycopy(tested.longs(), 0, out.longs(), 0, batch.size());
                tested.fillNulls(out.longs(), 0);
                return out;
            };
        }
    }

    private record If(Expr condition, Expr then, Expr otherwise) implements Expr {
        @Override
        public ColumnType type() {
            return then.type();
        }

        @Override
        public Evaluator evaluator() {
            Evaluator test = condition.evaluator();
            Guarded first = new Guarded(then);
            Guarded second = new Guarded(otherwise);
            Blend blend = new Blend(type());
            return batch -> {
                ColumnVector tested = test.evaluate(batch);
                long[] flags = tested.longs();
                if (tested.hasNulls()) {
                    flags = blend.spareFlags();
                    System.arraycopy(tested.longs(), 0, flags, 0, batch.size());
                    tested.fillNulls(flags, 0);
                }
                return blend.of(flags, first.evaluate(batch, flags, 1), second.evaluate(batch, flags, 0), batch.size());
            };
        }
    }

    private record OrElse(Expr first, Expr second) implements Expr {
        @Override
        public ColumnType type() {
            return first.type();
        }

        @Override
        public Evaluator evaluator() {
            Evaluator source = first.evaluator();
            Guarded substitute = new Guarded(second);
            Blend blend = new Blend(type());
            return batch -> {
                ColumnVector values = source.evaluate(batch);
                if (!values.hasNulls()) {
                    return values;
                }
                long[] present = blend.spareFlags();
                Arrays.fill(present, 1);
                values.fillNulls(present, 0);
                return blend.of(present, values, substitute.evaluate(batch, present, 0), batch.size());
            };
        }
    }
}
