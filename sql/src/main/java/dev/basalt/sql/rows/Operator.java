package dev.basalt.sql.rows;

import com.google.common.collect.AbstractIterator;
import dev.basalt.query.plan.Plan;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of a {@link Plan.Rows}, made from another plan's a few at a time. */
abstract class Operator extends AbstractIterator<@Nullable Object[]> implements AutoCloseable {
    final Workspace workspace;
    final RowReader input;
    final Holding holding;
    private Iterator<@Nullable Object[]> ready = Collections.emptyIterator();

    Operator(Workspace workspace, Plan input) {
        this.workspace = workspace;
        this.input = workspace.read(input);
        this.holding = workspace.holding();
    }

    /** Some more rows, perhaps none; null at the end. */
    abstract @Nullable Iterator<@Nullable Object[]> more();

    @Override
    protected final @Nullable Object @Nullable [] computeNext() {
        while (!ready.hasNext()) {
            workspace.cancellation().check();
            Iterator<@Nullable Object[]> more = more();
            if (more == null) {
                close();
                return endOfData();
            }
            ready = more;
        }
        return ready.next();
    }

    @Override
    public void close() {
        input.close();
        holding.close();
    }
}
