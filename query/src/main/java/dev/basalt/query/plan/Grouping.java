package dev.basalt.query.plan;

import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.Outline;
import java.util.Queue;
import dev.basalt.model.ColumnType;
import dev.basalt.query.group.Aggregation;
import dev.basalt.scan.ColumnBatch;
import java.util.Comparator;
import java.util.List;

/** Runs a {@link Plan.Group}: each thread aggregates its own splits, and the smaller results join the largest. */
final class Grouping {
    private static final int GROUPS_A_SPLIT = 16 << 10;

    private record Share(Aggregation groups) implements Sink {
        @Override
        public void add(ColumnBatch batch) {
            groups.add(batch);
        }
    }

    private Grouping() {}

    /** The splits of a scan, less those that can be outlined, whose outlines go in the queue. */
    static Pipeline outlining(Pipeline scan, Queue<Outline> outlines) {
        return scan.through(reader -> (index, hints) -> {
            BatchCursor batches = reader.split(index, hints);
            Outline outline = batches.outline();
            if (outline == null) {
                return batches;
            }
            outlines.add(outline);
            return () -> null;
        });
    }

    /** The outlines are those that reading the input leaves. */
    static Pipeline run(Plan.Group plan, Pipeline input, Queue<Outline> outlines, Context context) {
        List<ColumnType> types = plan.input().types();
        List<Aggregation> shares = context
                .threads()
                .drain(input, () -> new Share(new Aggregation(types, plan.keys(), plan.measures(), context.memory())))
                .stream()
                .map(Share::groups)
                .sorted(Comparator.comparingInt(share -> -share.groupCount()))
                .toList();
        Aggregation total = shares.getFirst();
        for (Aggregation share : shares.subList(1, shares.size())) {
            context.cancellation().check();
            total.merge(share);
        }
        outlines.forEach(total::add);
 total.finish();
        List<ColumnType> outputTypes = plan.types();
        return Sources.splits(Math.ceilDiv(total.groupCount(), GROUPS_A_SPLIT), () -> {
            ColumnBatch batch = ColumnBatch.of(outputTypes);
            return (index, _) -> {
                int[] next = {index * GROUPS_A_SPLIT};
                int end = Math.min(total.groupCount(), next[0] + GROUPS_A_SPLIT);
                return () -> {
                    if (next[0] == end) {
                        return null;
                    }
                    total.read(next[0], Math.min(ColumnBatch.CAPACITY, end - next[0]), batch);
                    next[0] += batch.size();
                    return batch;
                };
            };
        });
    }
}
