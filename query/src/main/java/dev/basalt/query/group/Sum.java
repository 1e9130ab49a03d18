package dev.basalt.query.group;

import dev.basalt.model.SchemaException;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;

/**
 * An exact sum, which therefore depends neither on the order of the rows nor on how threads share them. Results are in
 * the stored form of {@link Measure#type}, and one that is a string is added to the strings given.
 */
interface Sum extends Accumulator {
    static Sum of(Input input, QueryMemory memory) {
        return switch (input.type().kind()) {
            case INT, LONG -> new LongSum(input, memory);
            case FLOAT, DOUBLE -> new FloatingSum(input, memory);
            case DECIMAL -> input.type().isStoredAsLong() ? new LongSum(input, memory) : new DecimalSum(input, memory);
            default -> throw new SchemaException("sum and avg need numbers, not " + input.type());
        };
    }

    long total(int group, ByteStrings strings);

    long mean(int group, long count, ByteStrings strings);
}
