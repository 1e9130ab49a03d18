package dev.basalt.sql.rows;

import dev.basalt.query.plan.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of a recursive query. A round runs only when the one before has been read, so a LIMIT ends any of them. */
public final class Rounds extends Operator {
    private final Function<List<@Nullable Object[]>, Plan> step;
    private final @Nullable Set<List<@Nullable Object>> seen;
    private @Nullable List<@Nullable Object[]> latest;
    private Holding latestHolding;

    public Rounds(Workspace workspace, Plan seed, Function<List<@Nullable Object[]>, Plan> step, boolean distinct) {
        super(workspace, seed);
        this.step = step;
        this.seen = distinct ? new HashSet<>() : null;
        this.latestHolding = workspace.holding();
    }

    @Override
    @Nullable
    Iterator<@Nullable Object[]> more() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        try (Holding _ = latestHolding;
                RowReader round = latest == null ? input : workspace.repeating().read(step.apply(latest))) {
            latestHolding = workspace.holding();
            for (var row = round.next(); row != null; row = round.next()) {
                if (seen == null || seen.add(RowValues.key(row))) {
                    (seen == null ? latestHolding : holding).add(row);
                    rows.add(row);
                }
            }
        }
        latest = rows;
        return rows.isEmpty() ? null : rows.iterator();
    }

    @Override
    public void close() {
        super.close();
        latestHolding.close();
    }
}
