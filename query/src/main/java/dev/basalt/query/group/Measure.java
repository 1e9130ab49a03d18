package dev.basalt.query.group;

import dev.basalt.model.ColumnType;
import java.util.List;
import java.util.Set;

/**
 * An aggregate of one column, which ignores its nulls. All but a count are null when there is no value.
 *
 * @param column its place in the input, or {@link #ROWS} to count rows
 * @param distinct whether each value counts only once in a group
 * @param parameter which quantile, from 0 to 1, or which place, from 1
 */
public record Measure(Kind kind, int column, boolean distinct, double parameter) {
    public static final int ROWS = -1;

    private static final Set<Kind> CHOOSING =
            Set.of(Kind.MIN, Kind.MAX, Kind.QUANTILE_VALUE, Kind.NTH_LEAST, Kind.NTH_GREATEST);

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
        QUANTILE_VALUE,
        /** The value in some place from the least, or the last if there are too few. Also of longs, as is the next. */
        NTH_LEAST,
        NTH_GREATEST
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
        if (CHOOSING.contains(kind)) {
            return type;
        } else if (type.isFloating()) {
            return ColumnType.DOUBLE;
        }
        return kind == Kind.SUM && type.equals(ColumnType.INT) ? ColumnType.LONG : ColumnType.DECIMAL;
    }
}
