package dev.basalt.core.testing;

import dev.basalt.core.filter.Predicate;
import dev.basalt.core.row.Cells;
import dev.basalt.model.Schema;
import java.util.List;

/** A predicate applied to one row at a time, as the referee of the vectorised filters. */
public interface RowFilter {
    boolean passes(Cells row);

    /** For cells of {@code schema}, which has every column that the predicate names. */
    static RowFilter of(Predicate predicate, Schema schema) {
        return switch (predicate) {
            case Predicate.And and -> firstDecides(and.parts(), false, schema);
            case Predicate.Or or -> firstDecides(or.parts(), true, schema);
            case Predicate.Leaf leaf -> leaf(leaf, schema.indexOfId(leaf.columnId()));
        };
    }

    private static RowFilter leaf(Predicate.Leaf leaf, int cell) {
        return switch (leaf) {
            case Predicate.IsNull test -> row -> row.isNull(cell) == test.wanted();
            case Predicate.LongIn in -> row -> !row.isNull(cell) && in.values().contains(row.number(cell));
            case Predicate.BytesIn in ->
                row -> !row.isNull(cell) && in.contains(row.array(cell), row.offset(cell), row.length(cell));
        };
    }

    private static RowFilter firstDecides(List<Predicate> parts, boolean verdict, Schema schema) {
        RowFilter[] filters = parts.stream().map(part -> of(part, schema)).toArray(RowFilter[]::new);
        return row -> {
            for (RowFilter filter : filters) {
                if (filter.passes(row) == verdict) {
                    return verdict;
                }
            }
            return !verdict;
        };
    }
}
