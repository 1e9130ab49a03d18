package dev.basalt.query.plan;

import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.model.ColumnType;
import dev.basalt.query.group.Aggregation;
import dev.basalt.query.group.Measure;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Groups of data that lies in the order of one of its keys, as a series does in time. A hash table of them all would
 * miss the cache at every new group. So a thread puts its table aside whenever that is large and the key has moved on,
 * and the tables are merged at the end, one narrow range of the key at a time.
 */
final class Segments {
    private static final int SEGMENT_GROUPS = 12 << 10;

    /** From this many groups on, the keys are watched for one that rises. */
    private static final int WATCHED_GROUPS = SEGMENT_GROUPS / 2;

    /** Each time that the key starts again from below, groups may be held twice. Past this, no table is put aside. */
    private static final int MAX_RESTARTS = 12;

    private static final int MAX_RANGES = 256;
    private static final int UNDECIDED = -1;
    private static final Kernels KERNELS = Kernels.best();

    private final Plan.Group plan;

    private final Supplier<Aggregation> newAggregation;

    /** The place among the keys of the one that rises. The first thread to see one decides for all. */
    private final AtomicInteger rising = new AtomicInteger(UNDECIDED);

    private final Queue<Aggregation> putAside = new ConcurrentLinkedQueue<>();
    private final Queue<Long> cuts = new ConcurrentLinkedQueue<>();

    Segments(Plan.Group plan, Supplier<Aggregation> newAggregation) {
        this.plan = plan;

        this.newAggregation = newAggregation;
    }

    /** One thread's aggregation. */
    final class Share implements Sink {
        Aggregation current = newAggregation.get();
        private final long[] lastMax = new long[plan.keys().size()];

        /** For each key, whether it has not fallen since the watch began, and its greatest value then. */
        private final boolean[] steady = new boolean[lastMax.length];

        private final long[] firstMax = new long[lastMax.length];
        private boolean watching;
        private long lastCut = Long.MIN_VALUE;
        private int restarts = plan.measures().stream().anyMatch(Measure::distinct) ? MAX_RESTARTS : 0;

        @Override
        public void add(ColumnBatch batch) {
            if (current.groupCount() >= WATCHED_GROUPS && restarts < MAX_RESTARTS) {
                watch(batch);
            }
            current.add(batch);
        }

        private void watch(ColumnBatch batch) {
            boolean anySteady = false;
            for (int key = 0; key < lastMax.length; key++) {
                ColumnVector vector = batch.column(plan.keys().get(key));
                if ((watching && !steady[key]) || !canRise(vector.type(), key)) {
                    continue;
                }
                long min = KERNELS.min(vector.longs(), 0, batch.size());
                long max = KERNELS.max(vector.longs(), 0, batch.size());
                steady[key] = !vector.hasNulls() && (!watching || min >= lastMax[key]);
                if (!watching) {
                    firstMax[key] = max;
                } else if (steady[key]
                        && min > firstMax[key]
                        && current.groupCount() >= SEGMENT_GROUPS
                        && cutAt(key, min)) {
                    return;
                }
                lastMax[key] = max;
                anySteady |= steady[key];
            }
            watching = anySteady;
            restarts += anySteady ? 0 : 1;
        }

        private boolean canRise(ColumnType type, int key) {
            return type.isStoredAsLong() && !type.isFloating() && (rising.get() == UNDECIDED || rising.get() == key);
        }

        private boolean cutAt(int key, long value) {
            if (!rising.compareAndSet(UNDECIDED, key) && rising.get() != key) {
                return false;
            }
            restarts += value <= lastCut ? 1 : 0;
            lastCut = value;
            current.putAside(key);
            putAside.add(current);
            cuts.add(value);
            current = newAggregation.get();
            watching = false;
            return true;
        }
    }

    boolean isEmpty() {
        return putAside.isEmpty();
    }

    /** The groups of each range of the rising key, given every thread's last table. Any thread may ask for a range. */
    List<Supplier<Aggregation>> ranges(List<Aggregation> last) {
        int key = rising.get();
        last.forEach(table -> table.putAside(key));
        List<Aggregation> tables =
                Stream.concat(putAside.stream(), last.stream()).toList();
        long[] all = cuts.stream().mapToLong(cut -> cut).sorted().distinct().toArray();
        int step = Math.ceilDiv(all.length, MAX_RANGES);
        List<Supplier<Aggregation>> ranges = new ArrayList<>();
        for (int at = 0; at < all.length + step; at += step) {
            long low = at == 0 ? Long.MIN_VALUE : all[at - step];
            long high = at < all.length ? all[at] - 1 : Long.MAX_VALUE;
            ranges.add(() -> {
                Aggregation range = newAggregation.get();
                tables.forEach(table -> range.mergeRange(table, low, high));
                range.finish();
                return range;
            });
        }
        return ranges;
    }
}
