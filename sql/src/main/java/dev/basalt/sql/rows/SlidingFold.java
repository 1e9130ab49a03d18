package dev.basalt.sql.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** An aggregate of each row's frame. A frame that only grows is carried on; any other is read from a segment tree. */
final class SlidingFold<S> implements IntFunction<@Nullable Object> {
    private final Fold<S> fold;
    private final Partition partition;
    private final Frame frame;
    private List<@Nullable S> tree = List.of();

    private int[] spans = {0, 0};
    private @Nullable S state;
    private @Nullable Object result;

    SlidingFold(Fold<S> fold, Partition partition, Frame frame) {
        this.fold = fold;
        this.partition = partition;
        this.frame = frame;
        this.result = fold.empty();
    }

    @Override
    public @Nullable Object apply(int row) {
        int[] next = frame.spans(partition, row);
        if (Arrays.equals(next, spans)) {
            return result;
        } else if (next.length == 2 && next[0] == spans[0] && next[1] > spans[1]) {
            for (int i = spans[1]; i < next[1]; i++) {
                state = fold.merge(state, fold.lift().apply(partition.rows.get(i)));
            }
        } else {
            state = null;
            for (int i = 0; i < next.length; i += 2) {
                state = fold.merge(state, between(next[i], next[i + 1]));
            }
        }
        if (fold.keepsRows()) {
            partition.cancellation.check();
        }
        spans = next;
        result = fold.result(state);
        return result;
    }

    private @Nullable S between(int from, int to) {
        int size = partition.size();
        if (tree.isEmpty()) {
            tree = new ArrayList<>(Collections.nCopies(2 * size, null));
            for (int node = 2 * size - 1; node > 0; node--) {
                tree.set(
                        node,
                        node >= size
                                ? fold.lift().apply(partition.rows.get(node - size))
                                : fold.merge(tree.get(2 * node), tree.get(2 * node + 1)));
            }
        }
        S left = null;
        S right = null;
        for (int low = from + size, high = to + size; low < high; low >>= 1, high >>= 1) {
            if ((low & 1) == 1) {
                left = fold.merge(left, tree.get(low++));
            }
            if ((high & 1) == 1) {
                right = fold.merge(tree.get(--high), right);
            }
        }
        return fold.merge(left, right);
    }
}
