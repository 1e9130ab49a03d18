package dev.basalt.query.group;

import dev.basalt.model.ColumnType;
import java.util.List;

/**
 * An aggregate of one column, which ignores its nulls. All but a count are null when there is no value.
 *
 * @param column its place in the input, or {@link #ROWS} to count rows
 * @param distinct whether each value counts only once in a group
 * @param fraction which quantile, from 0 to 1
 */
public record Measure(Kind kind, int column, boolean distinct, double fraction) {
    public static final int ROWS = -1;

    /** What is worked out. */
    public enum Kind {
        COUNT,
        SUM,
        MIN,
        MAX,
        AVG,

        /** Of doubles, as is the next. */
        VAR_POP,

        /** Null for a single value. */
        VAR_SAMP,
        /** The quantile of doubles, between the two nearest values. */
        QUANTILE,
        /** The first value that reaches the quantile, of a column that is stored as longs. */
        QUANTILE_VALUE
    }

    public Measure(Kind kind, int column, boolean distinct) {
        this(kind, column, distinct, 0);
    }

    /** As in PostgreSQL: ints sum to a long, and longs to a decimal; the mean of exact numbers is a decimal. */
    public ColumnType type(List<ColumnType> input) {
        if (kind == Kind.COUNT) {
            return ColumnType.LONG;
        }
        ColumnType type = input.get(column);
        if (kind == Kind.MIN || kind == Kind.MAX || kind == Kind.QUANTILE_VALUE) {
            return type;
        } else if (type.isFloating()) {
            return ColumnType.DOUBLE;
        }
        return kind == Kind.SUM && type.equals(ColumnType.INT) ? ColumnType.LONG : ColumnType.DECIMAL;
    }
}
