package dev.basalt.sql.rows;

import dev.basalt.query.plan.Cancellation;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sorted rows of one partition of a window. Rows that tie in the order are peers, and make up a group. */
public final class Partition {
    final List<@Nullable Object[]> rows;
    final Cancellation cancellation;
    private final int[] groupOf;

    /** And then the size. */
    private final int[] groupStarts;

    private int groups;

    /** {@code peers} has the first row of each group, where the partition's first row is at {@code offset}. */
    Partition(List<@Nullable Object[]> rows, BitSet peers, int offset, Cancellation cancellation) {
        this.rows = rows;
        this.cancellation = cancellation;
        groupOf = new int[rows.size()];
        groupStarts = new int[rows.size() + 1];
        for (int row = 0; row < groupOf.length; row++) {
            if (peers.get(offset + row)) {
                groupStarts[groups++] = row;
            }
            groupOf[row] = groups - 1;
        }
        groupStarts[groups] = rows.size();
    }

    int size() {
        return groupOf.length;
    }

    int groupOf(int row) {
        return groupOf[row];
    }

    /** The first row of a group. Groups past either end begin at that end. */
    int startOf(long group) {
        return groupStarts[Math.clamp(group, 0, groups)];
    }

    int firstPeer(int row) {
        return groupStarts[groupOf[row]];
    }

    int afterPeers(int row) {
        return groupStarts[groupOf[row] + 1];
    }
}
