package dev.basalt.sql.rows;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.expr.Comparison;
import dev.basalt.query.expr.Constant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rows of a subquery, ready to say whether any of them compares so with other values. Any thread may ask. */
public final class Candidates {
    private static final int LONGEST_LIST = 20_000;

    private final Comparison comparison;
    private final Set<List<@Nullable Object>> whole = new HashSet<>();
    private final Set<List<@Nullable Object>> withNulls = new HashSet<>();
    private final List<@Nullable Object[]> distinct = new ArrayList<>();
    private @Nullable Object least;
    private @Nullable Object greatest;

    /** Only equality takes more than one column. */
    public Candidates(Comparison comparison, RowReader rows, Holding holding) {
        this.comparison = comparison;
        for (var row = rows.next(); row != null; row = rows.next()) {
            List<@Nullable Object> key = RowValues.key(row);
            if (key.contains(null) || comparison == Comparison.EQUAL) {
                if ((key.contains(null) ? withNulls : whole).add(key)) {
                    holding.add(row);
                    distinct.add(row);
                }
            } else {
                Object value = requireNonNull(row[0]);
                least = least == null || RowValues.compare(value, least) < 0 ? value : least;
                greatest = greatest == null || RowValues.compare(value, greatest) > 0 ? value : greatest;
            }
        }
    }

    /** The values as an IN list, which is vectorised; null unless they are a modest number of one column, for equality. */
    public @Nullable List<Constant> asList(List<ColumnType> types) {
        if (comparison != Comparison.EQUAL || types.size() != 1 || whole.isEmpty() || whole.size() > LONGEST_LIST) {
            return null;
        }
        return distinct.stream()
                .map(row -> new Constant(types.getFirst(), row[0]))
                .toList();
    }

    /** Null when it is unknown. The values have the types of the rows. */
    public @Nullable Boolean anyMatch(@Nullable Object[] values) {
        List<@Nullable Object> key = RowValues.key(values);
        if (comparison == Comparison.EQUAL ? whole.contains(key) : passesBounds(values[0])) {
            return true;
        }
        boolean unknown =
                anyMayEqual(withNulls, key) || (key.contains(null) && (least != null || anyMayEqual(whole, key)));
        return unknown ? null : false;
    }

    private boolean passesBounds(@Nullable Object value) {
        if (value == null || least == null || greatest == null) {
            return false;
        }
        int toLeast = RowValues.compare(value, least);
        int toGreatest = RowValues.compare(value, greatest);
        return switch (comparison) {
            case LESS -> toGreatest < 0;
            case AT_MOST -> toGreatest <= 0;
            case GREATER -> toLeast > 0;
            case AT_LEAST -> toLeast >= 0;
            case EQUAL, NOT_EQUAL -> toLeast != 0 || toGreatest != 0;
        };
    }

    private static boolean anyMayEqual(Set<List<@Nullable Object>> rows, List<@Nullable Object> key) {
        for (List<@Nullable Object> row : rows) {
            boolean differs = false;
            for (int i = 0; i < key.size() && !differs; i++) {
                differs = key.get(i) != null && row.get(i) != null && !Objects.equals(key.get(i), row.get(i));
            }
            if (!differs) {
                return true;
            }
        }
        return false;
    }
}
