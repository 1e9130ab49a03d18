package dev.basalt.sql.rows;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** An aggregate of each row's frame. While frames move forwards, a row costs about three merges, however wide they are. */
final class SlidingFold<S> implements IntFunction<@Nullable Object> {
    private final Fold<S> fold;
    private final Partition partition;
    private final Frame frame;
    private final List<Span> parts = new ArrayList<>();
    private int[] spans = {};
    private @Nullable Object result;

    SlidingFold(Fold<S> fold, Partition partition, Frame frame) {
        this.fold = fold;
        this.partition = partition;
        this.frame = frame;
    }

    @Override
    public @Nullable Object apply(int row) {
        int[] next = frame.spans(partition, row);
        if (Arrays.equals(next, spans)) {
            return result;
        } else if (fold.keepsRows()) {
            partition.cancellation.check();
        }
        S state = null;
        for (int i = 0; i < next.length / 2; i++) {
            if (i == parts.size()) {
                parts.add(new Span());
            }
            state = fold.merge(state, parts.get(i).moveTo(next[2 * i], next[2 * i + 1]));
        }
        spans = next;
        result = fold.result(state);
        return result;
    }

    /** Rows join a running state at the back, and leave from a front that has the state of each of its tails. */
    private final class Span {
        /** The states of the last row before the middle, of the last two, and so on. */
        private final List<@Nullable S> front = new ArrayList<>();

        private @Nullable S back;
        private int middle;
        private int end;

        @Nullable
        S moveTo(int from, int to) {
            if (from > middle || from < middle - front.size() || to < end) {
                front.clear();
                S tail = null;
                for (int row = to - 1; row >= from; row--) {
                    tail = fold.merge(lift(row), tail);
                    front.add(tail);
                }
                back = null;
                middle = to;
                end = to;
            }
            for (; end < to; end++) {
                back = fold.merge(back, lift(end));
            }
            return from == middle ? back : fold.merge(front.get(middle - from - 1), back);
        }

        private @Nullable S lift(int row) {
            return fold.lift().apply(partition.rows.get(row));
        }
    }
}
