package dev.basalt.query.expr;

import dev.basalt.core.filter.FilterBinder;
import dev.basalt.core.filter.LongRanges;
import dev.basalt.core.filter.Predicate;
import dev.basalt.model.ColumnType;
import dev.basalt.model.Filter;
import dev.basalt.model.Schema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Whether a value is in a set that is known beforehand: comparisons with constants, and IN lists. */
public final class Membership {
    /** A pass over the batch for each range is quicker than a search for each row, up to about here. */
    private static final int FEW_RANGES = 24;

    private static final String NAME = "value";

    private Membership() {}

    static Expr of(Expr operand, Comparison comparison, Object constant) {
        return of(operand, type -> comparison.filter(NAME, type, constant));
    }

    /** {@code operand IN (values)}. */
    public static Expr in(Expr operand, List<Constant> values) {
        List<Object> present = new ArrayList<>();
        for (Constant constant : values) {
            Object value = constant.value();
            if (value != null && !Constant.isNull(operand)) {
                Casts.common(operand.type(), constant.type());
                present.add(value);
            }
        }
        Expr unknown = new Constant(ColumnType.BOOLEAN, null);
        if (present.isEmpty()) {
            return unknown;
        }
        Expr found = of(
                operand,
                type -> new Filter.Or(present.stream()
                        .map(value -> Comparison.EQUAL.filter(NAME, type, value))
                        .toList()));
        return present.size() == values.size() ? found : Logic.or(List.of(found, unknown));
    }

    private static Expr of(Expr operand, Function<ColumnType, Filter> filter) {
        ColumnType type = Types.isText(operand.type()) ? ColumnType.BYTES : operand.type();
        Schema schema = new Schema(List.of(Types.column(type)), List.of(NAME));
        return switch (FilterBinder.bind(filter.apply(type), schema)) {
            case Predicate.LongIn set -> Unary.of(ColumnType.BOOLEAN, operand, kernel(set.values()));
            case Predicate.BytesIn set ->
                RowFunction.of(
                        ColumnType.BOOLEAN,
                        call -> call.give(set.contains(call.array(0), call.start(0), call.length(0))),
                        operand);
            case Predicate other -> throw new IllegalStateException("not one set of values: " + other);
        };
    }

    private static Unary.Kernel kernel(LongRanges ranges) {
        if (ranges.count() > FEW_RANGES) {
            return (in, _, out, size) -> {
                for (int row = 0; row < size; row++) {
                    out[row] = ranges.contains(in[row]) ? 1 : 0;
                }
            };
        } else if (ranges.count() == 1) {
            return (in, _, out, size) -> within(in, ranges.low(0), ranges.high(0), out, size);
        }
        return (in, _, out, size) -> {
            Arrays.fill(out, 0, size, 0);
            for (int range = 0; range < ranges.count(); range++) {
                orWithin(in, ranges.low(range), ranges.high(range), out, size);
            }
        };
    }

    private static void within(long[] in, long low, long high, long[] out, int size) {
        long span = high - low;
        for (int row = 0; row < size; row++) {
            out[row] = atMost(in[row] - low, span);
        }
    }

    private static void orWithin(long[] in, long low, long high, long[] out, int size) {
        long span = high - low;
        for (int row = 0; row < size; row++) {
            out[row] |= atMost(in[row] - low, span);
        }
    }

    /** An unsigned comparison as a flag, with no branch. */
    private static long atMost(long a, long b) {
        return ((~a | b) & ((a ^ b) | ~(b - a))) >>> 63;
    }
}
