package dev.basalt.query;

import dev.basalt.model.Limits;
import dev.basalt.model.SchemaException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** An exact sum, which therefore depends neither on the order of the rows nor on how threads share them. */
interface Sum extends Accumulator {
    MathContext MEAN_DIGITS = new MathContext(Limits.DECIMAL_DIGITS, RoundingMode.HALF_EVEN);

    static Sum of(Input input) {
        return switch (input.type().kind()) {
            case INT, LONG -> new LongSum(input);
            case FLOAT, DOUBLE -> new FloatingSum(input);
            case DECIMAL -> input.type().isStoredAsLong() ? new LongSum(input) : new DecimalSum(input);
            default ->
                throw new SchemaException(
                        "sum and avg need numbers, and column " + input.name() + " is " + input.type());
        };
    }

    static BigDecimal divide(BigDecimal total, long count) {
        return total.divide(BigDecimal.valueOf(count), MEAN_DIGITS);
    }

    Object total(int group);

    Object mean(int group, long count);
}
