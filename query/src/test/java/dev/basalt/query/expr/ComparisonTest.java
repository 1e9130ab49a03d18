package dev.basalt.query.expr;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.basalt.core.testing.Samples;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static BigDecimal position(Object value) {
        if (value instanceof Double || value instanceof Float) {
            double number = ((Number) value).doubleValue();
            BigDecimal beyond = BigDecimal.TEN.pow(400);
            return Double.isNaN(number)
                    ? beyond.add(beyond)
                    : Double.isInfinite(number)
                            ? beyond.multiply(BigDecimal.valueOf(Math.signum(number)))
                            : new BigDecimal(number);
        } else if (value instanceof Number) {
            return new BigDecimal(value.toString());
        }
        Instant time = Times.inUtc(value).toInstant(ZoneOffset.UTC);
        return BigDecimal.valueOf(time.getEpochSecond()).add(BigDecimal.valueOf(time.getNano(), 9));
    }

    private static int order(Object a, Object b) {
        if (a instanceof String || a instanceof byte[]) {
            return Arrays.compareUnsigned(bytes(a), bytes(b));
        }
        return a instanceof Boolean truth
                ? truth.compareTo((Boolean) b)
                : position(a).compareTo(position(b));
    }

    private static byte[] bytes(Object value) {
        return value instanceof String text ? text.getBytes(UTF_8) : (byte[]) value;
    }

    private static boolean holds(Comparison comparison, int order) {
        return switch (comparison) {
            case EQUAL -> order == 0;
            case NOT_EQUAL -> order != 0;
            case LESS -> order < 0;
            case AT_MOST -> order <= 0;
            case GREATER -> order > 0;
            case AT_LEAST -> order >= 0;
        };
    }

    /** A decimal meets a double as a double, so that pair is left out. */
    private static boolean comparesExactly(ColumnType a, ColumnType b) {
        return (Types.isExact(a) && Types.isExact(b))
                || (Types.isNumber(a) && Types.isNumber(b) && a.kind() != Kind.DECIMAL && b.kind() != Kind.DECIMAL)
                || (Types.isString(a) && Types.isString(b))
                || (Types.isTime(a) && Types.isTime(b))
                || a.equals(b);
    }

    @Test
    void everyPairOfTypesComparesByValueAsColumnsAndWithAConstant() {
        for (ColumnType left : Samples.TYPES) {
            List<Object> values = new ArrayList<>(Samples.of(left));
            values.add(null);
            for (ColumnType right : Samples.TYPES.stream()
                    .filter(type -> comparesExactly(left, type))
                    .toList()) {
                for (Object b : Samples.of(right)) {
                    for (Comparison comparison : Comparison.values()) {
                        List<Boolean> want = values.stream()
                                .map(a -> a == null ? null : holds(comparison, order(a, b)))
                                .toList();
                        String what = left + " " + comparison + " " + right + " " + b;
                        assertEquals(
                                want,
                                Batches.apply(
                                        comparison::of, left, values, right, Collections.nCopies(values.size(), b)),
                                what);
                        if (left.isFloating() == right.isFloating()) {
                            assertEquals(
                                    want,
                                    Batches.apply(x -> comparison.of(x, new Constant(right, b)), left, values),
                                    what);
                        }
                    }
                }
            }
        }
    }

    @Test
    void shortAndLongListsFindTheirMembers() {
        List<Integer> values = IntStream.range(-5, 200).boxed().toList();
        for (int count : new int[] {1, 5, 60}) {
            List<Constant> list =
                    IntStream.range(0, count).mapToObj(i -> Constant.of(3L * i)).toList();
            assertEquals(
                    values.stream()
                            .map(x -> x >= 0 && x % 3 == 0 && x < 3 * count)
                            .toList(),
                    Batches.apply(x -> Membership.in(x, list), ColumnType.INT, values));
        }
        List<Constant> withNull = List.of(Constant.of(1), new Constant(ColumnType.INT, null));
        assertEquals(
                Arrays.asList(true, null, null),
                Batches.apply(x -> Membership.in(x, withNull), ColumnType.INT, Arrays.asList(1, 2, null)));
    }
}
