package dev.basalt.query.plan;

import dev.basalt.model.Filter;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/**
 * Word from an operator that it has no use for the rows that fail a test of one column. A scan below may leave them
 * out, and so skip whole stripes.
 *
 * @param test makes the filter, given the column's name in its table
 */
record Hint(int column, Function<String, Filter> test) {
    /** The hints whose columns have a place in an operator's input, moved there. A negative place is none. */
    static List<Hint> moved(List<Hint> hints, IntUnaryOperator placeOf) {
        return hints.isEmpty()
                ? hints
                : hints.stream()
                        .map(hint -> new Hint(placeOf.applyAsInt(hint.column), hint.test))
                        .filter(hint -> hint.column >= 0)
                        .toList();
    }
}
