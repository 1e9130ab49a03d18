package dev.basalt.query.expr;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.basalt.core.row.Decimals;
import dev.basalt.core.row.Values;
import dev.basalt.core.testing.Samples;
import dev.basalt.model.ColumnType;
import dev.basalt.model.ColumnType.Kind;
import dev.basalt.model.DataException;
import dev.basalt.scan.ColumnVector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
    private static final List<ColumnType> EXACT =
            Samples.TYPES.stream().filter(Types::isExact).toList();

    private static BigDecimal number(Object value) {
        return new BigDecimal(value.toString());
    }

    /** Null where there is no answer. */
    private static BigDecimal expected(Arithmetic operator, BigDecimal a, BigDecimal b, ColumnType type) {
        if (b.signum() == 0 && operator.compareTo(Arithmetic.DIVIDE) >= 0) {
            return null;
        }
        BigDecimal result = switch (operator) {
            case ADD -> a.add(b);
            case SUBTRACT -> a.subtract(b);
            case MULTIPLY -> a.multiply(b);
            case DIVIDE -> Types.isInteger(type) ? a.divide(b, 0, RoundingMode.DOWN) : Decimals.divide(a, b);
            case REMAINDER -> a.remainder(b);
        };
        int bits = type.kind() == Kind.INT ? Integer.SIZE : Long.SIZE;
        return Types.isInteger(type) && result.toBigInteger().bitLength() >= bits ? null : result;
    }

    private static List<?> samples(ColumnType type) {
        return Samples.of(type).stream()
                .filter(value -> Math.abs(number(value).scale()) <= 38)
                .toList();
    }

    @Test
    void everyPairOfExactTypesGivesTheExactAnswerOrAnError() {
        for (Arithmetic operator : Arithmetic.values()) {
            for (ColumnType left : EXACT) {
                for (ColumnType right : EXACT) {
                    Expr expr = operator.of(new Expr.Ref(0, left), new Expr.Ref(1, right));
                    Evaluator evaluator = expr.evaluator();
                    for (Object a : samples(left)) {
                        ColumnVector first = Batches.vector(left, Arrays.asList(null, null, a, null));
                        for (Object b : samples(right)) {
                            ColumnVector second = Batches.vector(right, Arrays.asList(b, null, b, null));
                            BigDecimal want =
                                    expected(operator, number(first.get(2)), number(second.get(2)), expr.type());
                            String what = a + " " + operator + " " + b;
                            if (want == null) {
                                assertThrows(
                                        DataException.class, () -> Batches.evaluate(evaluator, 4, first, second), what);
                            } else {
                                ColumnVector result = Batches.evaluate(evaluator, 4, first, second);
                                assertEquals(0, want.compareTo(number(result.get(2))), what);
                                assertNull(result.get(0));
                            }
                        }
                    }
                }
            }
        }
    }

    @Test
    void divisionByAConstantAgreesWithTheProcessorsOverNarrowAndWideRanges() {
        Random random = new Random(1);
        for (int round = 0; round < 3000; round++) {
            long by = Math.max(1, (random.nextLong() >>> (1 + random.nextInt(63))) & (-1L << random.nextInt(14)));
            long centre = random.nextLong() >> random.nextInt(64);
            int spread = random.nextInt(64);
            long[] in =
                    random.longs(40).map(offset -> centre + (offset >> spread)).toArray();
            in[1] = centre / by * by;
            in[2] = in[1] + by / 2;
            Divisor divisor = new Divisor(by);
            Map<RoundingMode, Unary.Kernel> kernels = Map.of(
                    RoundingMode.FLOOR, divisor::floor,
                    RoundingMode.CEILING, divisor::ceiling,
                    RoundingMode.DOWN, divisor::truncate,
                    RoundingMode.HALF_UP, divisor::round);
            kernels.forEach((mode, kernel) -> {
                long[] out = new long[in.length];
                kernel.apply(in, new long[Nulls.WORDS], out, in.length);
                long[] want = Arrays.stream(in)
                        .map(value -> BigDecimal.valueOf(value)
                                .divide(BigDecimal.valueOf(by), 0, mode)
                                .longValueExact())
                        .toArray();
                assertArrayEquals(want, out, mode + " by " + by);
            });
        }
    }

    @Test
    void doublesKeepOneNaNAndRefuseToOverflow() {
        double infinity = Double.POSITIVE_INFINITY;
        Expr difference = Arithmetic.SUBTRACT.of(new Expr.Ref(0, ColumnType.DOUBLE), Constant.of(infinity));
        ColumnVector result = Batches.evaluate(
                difference.evaluator(), 3, Batches.vector(ColumnType.DOUBLE, Arrays.asList(infinity, null, 1.0)));
        assertEquals(Values.sortable(Double.NaN), result.getLong(0));
        assertEquals(-infinity, result.get(2));
        assertThrows(
                DataException.class,
                () -> Batches.apply(x -> Arithmetic.ADD.of(x, x), ColumnType.FLOAT, List.of(Float.MAX_VALUE)));
    }

    @Test
    void roundingADoubleAgreesWithRoundingItsDigits() {
        Random random = new Random(2);
        List<Double> values = random.longs(1000)
                .mapToObj(bits -> (bits >> random.nextInt(10, 60)) / 1000.0)
                .toList();
        assertEquals(
                values.stream()
                        .map(x -> Math.copySign(
                                BigDecimal.valueOf(x)
                                        .setScale(2, RoundingMode.HALF_UP)
                                        .doubleValue(),
                                x))
                        .toList(),
                Batches.apply(x -> Numbers.round(x, Constant.of(2), RoundingMode.HALF_UP), ColumnType.DOUBLE, values));
    }

    @Test
    void castsBetweenExactTypesRoundOrRefuse() {
        for (ColumnType from : EXACT) {
            for (ColumnType to : EXACT) {
                for (Object value : samples(from)) {
                    BigDecimal want = to.equals(ColumnType.DECIMAL)
                            ? number(value)
                            : number(value).setScale(to.scale(), RoundingMode.HALF_UP);
                    boolean fits = Types.isInteger(to)
                            ? want.toBigInteger().bitLength() < (to.kind() == Kind.INT ? Integer.SIZE : Long.SIZE)
                            : to.precision() == 0 || want.precision() <= to.precision();
                    Supplier<Object> cast =
                            () -> Batches.apply(x -> Casts.cast(x, to), from, Arrays.asList(null, value))
                                    .get(1);
                    if (fits) {
                        assertEquals(0, want.compareTo(number(cast.get())), value + " as " + to);
                    } else {
                        assertThrows(DataException.class, cast::get, value + " as " + to);
                    }
                }
            }
        }
    }
}
