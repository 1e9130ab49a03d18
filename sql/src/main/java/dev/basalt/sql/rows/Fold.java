package dev.basalt.sql.rows;

import dev.basalt.model.ColumnType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate whose immutable states combine in any grouping, so that one definition serves groups and sliding
 * windows. No state stands for no rows.
 *
 * @param lift a row's state, or null if the row does not count
 * @param empty the result for no rows
 * @param keepsRows whether a state holds on to all its rows
 */
public record Fold<S>(
        ColumnType type,
        Function<@Nullable Object[], @Nullable S> lift,
        BinaryOperator<S> combine,
        Function<S, @Nullable Object> finish,
        @Nullable Object empty,
        boolean keepsRows) {

    static <S> Fold<S> of(
            ColumnType type,
            Function<@Nullable Object[], @Nullable S> lift,
            BinaryOperator<S> combine,
            Function<S, @Nullable Object> finish) {
        return new Fold<>(type, lift, combine, finish, null, false);
    }

    /** An aggregate of all the rows that have a value in a column, in the order that they came. */
    static Fold<?> ofRows(
            ColumnType type,
            int column,
            @Nullable Object empty,
            Function<List<@Nullable Object[]>, @Nullable Object> finish) {
        return new Fold<Object>(
                type,
                row -> column >= 0 && row[column] == null ? null : row,
                Pair::new,
                rope -> finish.apply(flatten(rope)),
                empty,
                true);
    }

    private record Pair(Object first, Object second) {}

    private static List<@Nullable Object[]> flatten(Object rope) {
        List<@Nullable Object[]> backwards = new ArrayList<>();
        Deque<Object> pending = new ArrayDeque<>();
        pending.push(rope);
        while (!pending.isEmpty()) {
            Object next = pending.pop();
            if (next instanceof Pair(Object first, Object second)) {
                pending.push(first);
                pending.push(second);
            } else {
                backwards.add((@Nullable Object[]) next);
            }
        }
        return backwards.reversed();
    }

    @Nullable
    S merge(@Nullable S earlier, @Nullable S later) {
        return earlier == null ? later : later == null ? earlier : combine.apply(earlier, later);
    }

    @Nullable
    Object result(@Nullable S state) {
        return state == null ? empty : finish.apply(state);
    }

    @Nullable
    Object resultOf(List<@Nullable Object[]> rows) {
        S state = null;
        for (var row : rows) {
            state = merge(state, lift.apply(row));
        }
        return result(state);
    }

    /** Counts only the rows that are true in a column. */
    public Fold<S> where(int column) {
        return new Fold<>(
                type,
                row -> Boolean.TRUE.equals(row[column]) ? lift.apply(row) : null,
                combine,
                finish,
                empty,
                keepsRows);
    }
}
