package dev.basalt.query.plan;

import dev.basalt.model.ColumnType;
import dev.basalt.query.rows.Gather;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link Plan.Limit}. It reads no batch after the one that has its last row. */
final class Limiting implements BatchCursor {
    private final BatchCursor input;
    private final List<ColumnType> types;
    private long toSkip;
    private long toGive;

    Limiting(BatchCursor input, Plan.Limit plan) {
        this.input = input;
        this.types = plan.types();
        this.toSkip = plan.offset();
        this.toGive = plan.limit();
    }

    @Override
    public @Nullable ColumnBatch next() {
        ColumnBatch batch;
        while (toGive > 0 && (batch = input.next()) != null) {
            int from = (int) Math.min(toSkip, batch.size());
            int count = (int) Math.min(toGive, batch.size() - from);
            toSkip -= from;
            toGive -= count;
            if (count > 0) {
                return count == batch.size() ? batch : part(batch, from, count);
            }
        }
        return null;
    }

    private ColumnBatch part(ColumnBatch batch, int from, int count) {
        ColumnBatch part = ColumnBatch.of(types);
        int[] rows = IntStream.range(from, from + count).toArray();
        for (int i = 0; i < part.width(); i++) {
            Gather.rows(batch.column(i), rows, count, part.column(i));
        }
        part.setSize(count);
        return part;
    }
}
