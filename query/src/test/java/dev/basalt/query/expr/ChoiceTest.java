package dev.basalt.query.expr;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class ChoiceTest {
    private static final Expr TEXT = new Expr.Ref(0, ColumnType.TEXT);

    @Test
    void andAndOrHaveThreeValues() {
        List<Boolean> a = Arrays.asList(true, true, true, false, false, false, null, null, null);
        List<Boolean> b = Arrays.asList(true, false, null, true, false, null, true, false, null);
        assertEquals(
                Arrays.asList(true, false, null, false, false, false, null, false, null),
                Batches.apply((x, y) -> Logic.and(List.of(x, y)), ColumnType.BOOLEAN, a, ColumnType.BOOLEAN, b));
        assertEquals(
                Arrays.asList(true, true, true, true, false, null, true, null, null),
                Batches.apply((x, y) -> Logic.or(List.of(x, y)), ColumnType.BOOLEAN, a, ColumnType.BOOLEAN, b));
    }

    private static Expr twelveOver(Expr x) {
        return Arithmetic.DIVIDE.of(Constant.of(12), x);
    }

    @Test
    void aBranchRaisesOnlyTheErrorsOfItsOwnRows() {
        List<Integer> values = Arrays.asList(3, 0, null, -4);
        UnaryOperator<Expr> isZero = x -> Comparison.EQUAL.of(x, Constant.of(0));
        assertEquals(
                Arrays.asList(4, -1, null, -3),
                Batches.apply(
                        x -> Choice.when(List.of(isZero.apply(x)), List.of(Constant.of(-1), twelveOver(x))),
                        ColumnType.INT,
                        values));
        assertEquals(
                Arrays.asList(false, true, null, false),
                Batches.apply(
                        x -> Logic.or(List.of(isZero.apply(x), isZero.apply(twelveOver(x)))), ColumnType.INT, values));
        assertEquals(values, Batches.apply(x -> Choice.coalesce(List.of(x, twelveOver(x))), ColumnType.INT, values));
        assertThrows(
                DataException.class,
                () -> Batches.apply(
                        x -> Choice.when(List.of(isZero.apply(x)), List.of(twelveOver(x), x)), ColumnType.INT, values));
    }

    @Test
    void aChoiceOfCodedTextIsCoded() {
        Expr choice = Choice.coalesce(List.of(TEXT, Constant.of("b")));
        ColumnVector result =
                Batches.evaluate(choice.evaluator(), 4, Batches.coded(Arrays.asList("c", null, "a", "b")));
        assertEquals(List.of("c", "b", "a", "b"), Batches.values(result, 4));
        assertTrue(result.isCoded());
        assertArrayEquals(new long[] {2, 1, 0, 1}, Arrays.copyOf(result.longs(), 4));
    }

    @Test
    void aTableOfTextResultsIsSortedAndDistinctAndFollowsTheDictionary() {
        Evaluator last =
                new Tabulated(TEXT, Choice.nullIf(Strings.right(TEXT, Constant.of(1)), Constant.of("x"))).evaluator();
        ColumnVector result = Batches.evaluate(last, 5, Batches.coded(Arrays.asList("az", "bb", null, "cz", "x")));
        assertEquals(Arrays.asList("z", "b", null, "z", null), Batches.values(result, 5));
        assertTrue(result.isCoded());
        assertEquals(List.of(1L, 0L, 1L), List.of(result.getLong(0), result.getLong(1), result.getLong(3)));
        assertEquals(List.of("q", "r"), Batches.values(Batches.evaluate(last, 2, Batches.coded(List.of("q", "r"))), 2));
    }

    @Test
    void anEntryThatNoRowHasRaisesNoError() {
        Evaluator number = new Tabulated(TEXT, Casts.cast(TEXT, ColumnType.INT)).evaluator();
        assertEquals(
                List.of(2, 1),
                Batches.values(Batches.evaluate(number, 2, Batches.coded(List.of("2", "1"), "junk")), 2));
    }

    @Test
    void aTableOfNumbersFollowsTheirRange() {
        Expr column = new Expr.Ref(0, ColumnType.LONG);
        Evaluator spelled = new Tabulated(column, Casts.cast(column, ColumnType.TEXT)).evaluator();
        Random random = new Random(3);
        for (long spread : new long[] {1, 10, 10, 900, 900, 3, 5000, 5000, Long.MAX_VALUE, 10}) {
            List<Long> values = random.longs(1000, -spread, spread)
                    .mapToObj(x -> x % 7 == 0 ? null : x)
                    .toList();
            ColumnVector result = Batches.evaluate(spelled, 1000, Batches.vector(ColumnType.LONG, values));
            assertEquals(
                    values.stream().map(x -> x == null ? null : x.toString()).toList(), Batches.values(result, 1000));
        }
    }
}
