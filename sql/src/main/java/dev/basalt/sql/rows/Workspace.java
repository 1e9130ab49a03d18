package dev.basalt.sql.rows;

import dev.basalt.query.plan.Cancellation;
import dev.basalt.query.plan.Execution;
import dev.basalt.query.plan.Plan;

/**
 * What one running statement's operators share.
 *
 * @param repeats runs the plans that are made anew for each row or round, which are too many to profile
 */
public record Workspace(Execution execution, Execution repeats, Cancellation cancellation) {
    public Workspace(Execution execution, Cancellation cancellation) {
        this(execution, execution, cancellation);
    }

    public Workspace repeating() {
        return new Workspace(repeats, cancellation);
    }

    public RowReader read(Plan plan) {
        return new RowReader(execution.open(plan));
    }

    /** An account that is closed with the execution, if not before. */
    public Holding holding() {
        return new Holding(execution.memory().part());
    }
}
