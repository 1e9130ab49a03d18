package dev.basalt.sql.rows;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import dev.basalt.model.SchemaException;
import dev.basalt.query.group.Quantiles;
import dev.basalt.query.rows.SortKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The aggregates that sort a group's values. */
final class Ranked {
    private Ranked() {}

    /** Between the middle two for numbers, and otherwise the lesser of them. */
    static Fold<?> median(int column, List<ColumnType> types) {
        ColumnType type = types.get(column);
        return isNumber(type)
                ? Fold.ofRows(ColumnType.DOUBLE, column, null, rows -> interpolated(rows, column, 0.5))
                : Fold.ofRows(type, column, null, rows -> sorted(rows, column)[(rows.size() - 1) / 2]);
    }

    static Fold<?> percentile(boolean continuous, int fractionColumn, SortKey key, List<ColumnType> types) {
        int column = key.column();
        if (continuous && !isNumber(types.get(column))) {
            throw new SchemaException("cannot apply percentile_cont to " + types.get(column));
        }
        return Fold.ofRows(continuous ? ColumnType.DOUBLE : types.get(column), column, null, rows -> {
            if (!(rows.getFirst()[fractionColumn] instanceof Number given)) {
                return null;
            }
            double fraction = given.doubleValue();
            if (!(fraction >= 0 && fraction <= 1)) {
                throw DataException.invalidArgument(
                        "a percentile must lie between 0 and 1, and " + given + " does not");
            } else if (continuous) {
                return interpolated(rows, column, key.descending() ? 1 - fraction : fraction);
            }
            int rank = Quantiles.rank(fraction, rows.size());
            return sorted(rows, column)[key.descending() ? rows.size() - 1 - rank : rank];
        });
    }

    /** The least of the commonest values. */
    static Fold<?> mode(int column, List<ColumnType> types) {
        return Fold.ofRows(types.get(column), column, null, rows -> {
            Object[] values = sorted(rows, column);
            int best = 0;
            int longest = 0;
            int start = 0;
            for (int i = 0; i < values.length; i++) {
                start = RowValues.compare(values[start], values[i]) == 0 ? start : i;
                if (i - start > longest) {
                    longest = i - start;
                    best = start;
                }
            }
            return values[best];
        });
    }

    private static boolean isNumber(ColumnType type) {
        return Number.class.isAssignableFrom(type.kind().javaType());
    }

    private static Object[] sorted(List<@Nullable Object[]> rows, int column) {
        Object[] values = rows.stream().map(row -> row[column]).toArray();
        Arrays.sort(values, RowValues::compare);
        return values;
    }

    private static double interpolated(List<@Nullable Object[]> rows, int column, double fraction) {
        double[] values = rows.stream()
                .mapToDouble(row -> row[column] instanceof Number value ? value.doubleValue() : Double.NaN)
                .toArray();
        Arrays.sort(values);
        return Quantiles.interpolated(fraction, values.length, rank -> values[rank]);
    }
}
