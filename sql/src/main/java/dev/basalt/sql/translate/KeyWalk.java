package dev.basalt.sql.translate;

import com.google.common.collect.AbstractIterator;
import dev.basalt.model.KeyRange;
import dev.basalt.sql.table.RowOrder;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some columns of the first rows of some key ranges, in order or in reverse. */
final class KeyWalk extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
    private final RowOrder table;
    private final Iterator<KeyRange> ranges;
    private final boolean reverse;
    private final List<Integer> columns;
    private long left;
    private RowOrder.@Nullable Walk walk;

    KeyWalk(RowOrder table, Access.Route route, List<Integer> columns, long limit) {
        this.table = table;
        this.ranges = (route.reverse() ? route.ranges().reversed() : route.ranges()).iterator();
        this.reverse = route.reverse();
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
            walk = walk != null ? walk : table.walk(ranges.next(), reverse, columns);
            var row = walk.next();
            if (row != null) {
                left--;
                return row;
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
