package dev.basalt.sql.rows;

import com.google.common.collect.Iterators;
import dev.basalt.query.plan.Plan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** As {@link Plan.Group}, for any aggregates. */
public final class FoldedGroups extends Operator {
    private static final int STATE_BYTES = 96;

    private final List<Integer> keys;
    private final List<Fold<?>> folds;
    private boolean done;

    public FoldedGroups(Workspace workspace, Plan input, List<Integer> keys, List<Fold<?>> folds) {
        super(workspace, input);
        this.keys = keys;
        this.folds = folds;
    }

    @Override
    @Nullable
    Iterator<@Nullable Object[]> more() {
        if (done) {
            return null;
        }
        done = true;
        boolean keepsRows = folds.stream().anyMatch(Fold::keepsRows);
        // Each group is its keys and then its states.
        Map<List<@Nullable Object>, @Nullable Object[]> groups = new HashMap<>();
        if (keys.isEmpty()) {
            groups.put(List.of(), new Object[folds.size()]);
        }
        for (var row = input.next(); row != null; row = input.next()) {
            @Nullable Object[] key = RowValues.pick(row, keys);
            @Nullable Object[] group = groups.computeIfAbsent(RowValues.key(key), _ -> newGroup(key));
            for (int i = 0; i < folds.size(); i++) {
                group[key.length + i] = add(folds.get(i), group[key.length + i], row);
            }
            if (keepsRows) {
                holding.add(row);
            }
        }
        return Iterators.transform(groups.values().iterator(), this::finish);
    }

    private @Nullable Object[] newGroup(@Nullable Object[] key) {
        holding.add(key);
        holding.add(STATE_BYTES * (folds.size() + 1L));
        return Arrays.copyOf(key, key.length + folds.size());
    }

    private @Nullable Object[] finish(@Nullable Object[] group) {
        for (int i = 0; i < folds.size(); i++) {
            group[keys.size() + i] = result(folds.get(i), group[keys.size() + i]);
        }
        return group;
    }

    @SuppressWarnings("unchecked") // A group holds each fold's own state.
    private static <S> @Nullable Object add(Fold<S> fold, @Nullable Object state, @Nullable Object[] row) {
        return fold.merge((S) state, fold.lift().apply(row));
    }

    @SuppressWarnings("unchecked")
    private static <S> @Nullable Object result(Fold<S> fold, @Nullable Object state) {
        return fold.result((S) state);
    }
}
