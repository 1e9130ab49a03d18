package dev.basalt.query;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.model.Schema;
import dev.basalt.model.SchemaException;
import dev.basalt.query.group.Measure;
import dev.basalt.query.group.Measure.Kind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One value that a query works out for each group. All but {@link #count()} ignore nulls, and all but the counts are
 * null when there is no value.
 */
public final class Aggregate {

    private final Kind kind;
    private final @Nullable String column;
    private final String name;

    private Aggregate(Kind kind, @Nullable String column, String name) {
        this.kind = kind;
        this.column = column;
        this.name = name;
    }

    private static Aggregate of(Kind kind, String column) {
        return new Aggregate(kind, requireNonNull(column), kind.name().toLowerCase(Locale.ROOT) + "(" + column + ")");
    }

    /** The number of rows, as a {@code Long}. */
    public static Aggregate count() {
        return new Aggregate(Kind.COUNT, null, "count(*)");
    }

    /** The number of values that are not null, as a {@code Long}. */
    public static Aggregate count(String column) {
        return of(Kind.COUNT, column);
    }

    /**
     * The exact sum: a {@code Long} of ints, and a {@code BigDecimal} of longs or decimals. Of floats or doubles, the
     * {@code Double} nearest to it.
     */
    public static Aggregate sum(String column) {
        return of(Kind.SUM, column);
    }

    /** The least value of a column of any type, in the order that filters use. */
    public static Aggregate min(String column) {
        return of(Kind.MIN, column);
    }

    /** The greatest value of a column of any type. NaN is above every other number. */
    public static Aggregate max(String column) {
        return of(Kind.MAX, column);
    }

    /** The mean, from the exact sum: a {@code Double} of floats or doubles, else a {@code BigDecimal} of 16 digits or more. */
    public static Aggregate avg(String column) {
        return of(Kind.AVG, column);
    }

    /** The same aggregate under another name in the result. */
    public Aggregate as(String name) {
        return new Aggregate(kind, column, requireNonNull(name));
    }

    /** Its column's name in the result, such as {@code sum(distance)}. */
    public String name() {
        return name;
    }

    /** The same, of a column among {@code inputs}. */
    Measure measure(Schema schema, List<String> inputs) {
        if (column == null) {
            return new Measure(kind, Measure.ROWS, false);
        }
        ColumnType type = schema.column(column).type();
        if ((kind == Kind.SUM || kind == Kind.AVG)
                && !Number.class.isAssignableFrom(type.kind().javaType())) {
            throw new SchemaException("sum and avg need numbers, and column " + column + " is " + type);
        }
        return new Measure(kind, inputs.indexOf(column), false);
    }

    Optional<String> column() {
        return Optional.ofNullable(column);
    }

    @Override
    public String toString() {
        return name;
    }
}
