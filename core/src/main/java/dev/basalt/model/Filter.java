package dev.basalt.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;

/**
 * A condition on a row's columns, with SQL's rules: a comparison with a null cell is not true, and neither is its
 * negation. NaN equals itself and is above every other number, the two zeros are equal, and text compares by code point.
 */
public sealed interface Filter {
    /** How a column is compared with a value. */
    enum Operator {
        EQUAL,
        LESS,
        GREATER,
        STARTS_WITH
    }

    /** A column against a constant. */
    record Comparison(String column, Operator operator, Object value) implements Filter {
        public Comparison {
            requireNonNull(value, "a comparison with null is never true: use Filter.isNull");
        }
    }

    /** True for a null cell and false for any other. */
    record IsNull(String column) implements Filter {}

    /** True when the filter is false. */
    record Not(Filter filter) implements Filter {}

    /** True when every filter is, or there is none. */
    record And(List<Filter> filters) implements Filter {
        public And {
            filters = List.copyOf(filters);
        }
    }

    /** True when any filter is. */
    record Or(List<Filter> filters) implements Filter {
        public Or {
            filters = List.copyOf(filters);
        }
    }

    /** Passes every row. */
    static Filter all() {
        return new And(List.of());
    }

    static Filter equal(String column, Object value) {
        return new Comparison(column, Operator.EQUAL, value);
    }

    static Filter notEqual(String column, Object value) {
        return not(equal(column, value));
    }

    static Filter less(String column, Object value) {
        return new Comparison(column, Operator.LESS, value);
    }

    static Filter atMost(String column, Object value) {
        return not(greater(column, value));
    }

    static Filter greater(String column, Object value) {
        return new Comparison(column, Operator.GREATER, value);
    }

    static Filter atLeast(String column, Object value) {
        return not(less(column, value));
    }

    /** Both bounds are inclusive. */
    static Filter between(String column, Object low, Object high) {
        return atLeast(column, low).and(atMost(column, high));
    }

    static Filter in(String column, Object... values) {
        return new Or(Arrays.stream(values).map(value -> equal(column, value)).toList());
    }

    /** For a text or bytes column. */
    static Filter startsWith(String column, Object prefix) {
        return new Comparison(column, Operator.STARTS_WITH, prefix);
    }

    static Filter isNull(String column) {
        return new IsNull(column);
    }

    static Filter isNotNull(String column) {
        return not(isNull(column));
    }

    static Filter not(Filter filter) {
        return new Not(filter);
    }

    default Filter and(Filter other) {
        return new And(List.of(this, other));
    }

    default Filter or(Filter other) {
        return new Or(List.of(this, other));
    }
}
