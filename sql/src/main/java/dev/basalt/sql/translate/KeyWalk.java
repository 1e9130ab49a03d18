package dev.basalt.sql.translate;

import com.google.common.collect.AbstractIterator;
import dev.basalt.model.KeyRange;
import dev.basalt.sql.rows.RowValues;
import dev.basalt.sql.table.StoredTable;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some columns of the first rows of some key ranges, in order or in reverse. */
final class KeyWalk extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
    private final StoredTable table;
    private final Iterator<KeyRange> ranges;
    private final boolean reverse;
    private final List<Integer> columns;
    private long left;
    private StoredTable.@Nullable Walk walk;

    KeyWalk(StoredTable table, List<KeyRange> ranges, boolean reverse, List<Integer> columns, long limit) {
        this.table = table;
        this.ranges = (reverse ? ranges.reversed() : ranges).iterator();
        this.reverse = reverse;
        this.columns = columns;
        this.left = limit;
    }

    /** Whether it stopped at its limit, rather than at the end. */
    boolean wasCutShort() {
        return left == 0;
    }

    @Override
    protected @Nullable Object @Nullable [] computeNext() {
        while (left > 0 && (walk != null || ranges.hasNext())) {
            walk = walk != null ? walk : table.walk(ranges.next(), reverse);
            var row = walk.next();
            if (row != null) {
                left--;
                return RowValues.pick(row, columns);
            }
            close();
        }
        return endOfData();
    }

    @Override
    public void close() {
        if (walk != null) {
            walk.close();
            walk = null;
        }
    }
}
