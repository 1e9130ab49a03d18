package dev.basalt.sql.rows;

import dev.basalt.query.plan.Execution;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan's rows as Java values. */
public final class RowReader implements AutoCloseable {
    private final Execution.Output output;
    private @Nullable ColumnBatch batch;
    private int row;

    RowReader(Execution.Output output) {
        this.output = output;
    }

    /** A new array each time; null from the end onwards. */
    public @Nullable Object @Nullable [] next() {
        if (batch == null || ++row == batch.size()) {
            batch = output.next();
            row = 0;
        }
        return batch == null ? null : RowValues.of(batch, row);
    }

    public List<@Nullable Object[]> rest(Holding holding) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (var values = next(); values != null; values = next()) {
            holding.add(values);
            rows.add(values);
        }
        return rows;
    }

    @Override
    public void close() {
        output.close();
    }
}
