package dev.basalt.sql.rows;

import dev.basalt.query.plan.Cancellation;
import dev.basalt.query.rows.SortKey;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sorted rows of one partition of a window. Rows that tie in the order are peers, and make up a group. */
public final class Partition {
    final List<@Nullable Object[]> rows;
    final List<SortKey> order;
    final Cancellation cancellation;
    private final int[] groupOf;
    /** And then the size. */
    private final int[] groupStarts;

    Partition(List<@Nullable Object[]> rows, List<SortKey> order, Cancellation cancellation) {
        this.rows = rows;
        this.order = order;
        this.cancellation = cancellation;
        Comparator<@Nullable Object[]> comparator = RowValues.order(order);
        int[] starts = new int[rows.size() + 1];
        groupOf = new int[rows.size()];
        int group = 0;
        for (int i = 1; i < rows.size(); i++) {
            if (comparator.compare(rows.get(i - 1), rows.get(i)) != 0) {
                starts[++group] = i;
            }
            groupOf[i] = group;
        }
        starts[group + 1] = rows.size();
        groupStarts = Arrays.copyOf(starts, group + 2);
    }

    int size() {
        return rows.size();
    }

    int groupOf(int row) {
        return groupOf[row];
    }

    /** The first row of a group. Groups past either end begin at that end. */
    int startOf(long group) {
        return groupStarts[Math.clamp(group, 0, groupStarts.length - 1)];
    }

    int firstPeer(int row) {
        return groupStarts[groupOf[row]];
    }

    int afterPeers(int row) {
        return groupStarts[groupOf[row] + 1];
    }
}
