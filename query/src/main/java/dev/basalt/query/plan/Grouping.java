package dev.basalt.query.plan;

import dev.basalt.model.ColumnType;
import dev.basalt.query.group.Aggregation;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.Outline;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.function.Supplier;

/** Runs a {@link Plan.Group}: each thread aggregates its own splits, and their groups are merged. */
final class Grouping {
    private static final int GROUPS_A_SPLIT = 16 << 10;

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
        List<ColumnType> outputTypes = plan.types();
        Segments segments =
                new Segments(plan, () -> new Aggregation(types, plan.keys(), plan.measures(), context.memory()));
        List<Aggregation> shares = context.threads().drain(input, () -> segments.new Share()).stream()
                .map(share -> share.current)
                .sorted(Comparator.comparingInt(share -> -share.groupCount()))
                .toList();
        if (!segments.isEmpty()) {
            List<Supplier<Aggregation>> ranges = segments.ranges(shares);
            return Sources.splits(ranges.size(), () -> {
                ColumnBatch batch = ColumnBatch.of(outputTypes);
                return (index, _) -> {
                    Aggregation range = ranges.get(index).get();
                    return groups(range, 0, range.groupCount(), batch, range::close);
                };
            });
        }
        Aggregation total = shares.getFirst();
        for (Aggregation share : shares.subList(1, shares.size())) {
            context.cancellation().check();
            total.merge(share);
        }
        outlines.forEach(total::add);
        total.finish();
        return Sources.splits(Math.ceilDiv(total.groupCount(), GROUPS_A_SPLIT), () -> {
            ColumnBatch batch = ColumnBatch.of(outputTypes);
            return (index, _) -> {
                int first = index * GROUPS_A_SPLIT;
                return groups(total, first, Math.min(total.groupCount(), first + GROUPS_A_SPLIT), batch, () -> {});
            };
        });
    }

    private static BatchCursor groups(Aggregation groups, int first, int end, ColumnBatch batch, Runnable atEnd) {
        int[] next = {first};
        return () -> {
            if (next[0] == end) {
                atEnd.run();
                return null;
            }
            groups.read(next[0], Math.min(ColumnBatch.CAPACITY, end - next[0]), batch);
            next[0] += batch.size();
            return batch;
        };
    }
}
