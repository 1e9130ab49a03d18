package dev.basalt.sql.rows;

import com.google.common.collect.Iterators;
import dev.basalt.query.plan.Plan;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Joins each row to what a query makes of some of its values. The query runs once for values that recur. */
public final class Apply extends Operator {
    private static final long REMEMBERED_BYTES = 8 << 20;

    /** What a query gave, as the values to add to a row, once for each row of the result. */
    public interface Outcome {
        List<@Nullable Object[]> additions(@Nullable Object[] row);
    }

    private final List<Integer> arguments;
    private final BiFunction<@Nullable Object[], Holding, Outcome> query;
    private final Map<List<@Nullable Object>, Outcome> remembered = new HashMap<>();

    public Apply(
            Workspace workspace,
            Plan input,
            List<Integer> arguments,
            BiFunction<@Nullable Object[], Holding, Outcome> query) {
        super(workspace, input);
        this.arguments = arguments;
        this.query = query;
    }

    @Override
    @Nullable
    Iterator<@Nullable Object[]> more() {
        var row = input.next();
        if (row == null) {
            return null;
        }
        @Nullable Object[] values = RowValues.pick(row, arguments);
        List<@Nullable Object> key = RowValues.exactKey(values);
        Outcome outcome = remembered.get(key);
        if (outcome == null) {
            if (holding.bytes() > REMEMBERED_BYTES) {
                remembered.clear();
                holding.close();
            }
            holding.add(values);
            outcome = query.apply(values, holding);
            remembered.put(key, outcome);
        }
        return Iterators.transform(outcome.additions(row).iterator(), more -> RowValues.concat(row, more));
    }
}
