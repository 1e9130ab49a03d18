package dev.basalt.query.group;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.query.rows.Selection;
import dev.basalt.scan.BatchCursor;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.Outline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One thread's groups and their measures. */
public final class Aggregation {
    private static final Set<Measure.Kind> OUTLINED = Set.of(Measure.Kind.COUNT, Measure.Kind.MIN, Measure.Kind.MAX);

    private final @Nullable Grouper grouper;
    private final Groups onlyGroup = new Groups();
    private final int keyCount;
    private final QueryMemory memory;
    private final Accumulators accumulators;
    private final Map<Integer, DistinctValues> distinct = new LinkedHashMap<>();
    private final List<Accumulators.Reader> readers = new ArrayList<>();

    private @Nullable Merger merger;

    /** Once put aside: the key that ranges are taken of, and its least and greatest value in each batch of groups. */
    private int rangeKey;

    private long[] bounds = {};

    /** For batches of these types, of which the columns at {@code keys} decide a row's group. */
    public Aggregation(List<ColumnType> types, List<Integer> keys, List<Measure> measures, QueryMemory whole) {
        memory = whole.part();
        keyCount = keys.size();
        grouper = keys.isEmpty() ? null : new Grouper(types, keys, false, memory);
        accumulators = new Accumulators(memory);
        for (Measure measure : measures) {
            int column = measure.column();
            Measure.Kind kind = measure.kind();
            if (measure.distinct() && kind != Measure.Kind.MIN && kind != Measure.Kind.MAX) {
                readers.add(distinct.computeIfAbsent(
                                column, _ -> new DistinctValues(column, types.get(column), grouper != null, memory))
                        .measure(measure));
            } else {
                readers.add(accumulators.measure(
                        measure, column == Measure.ROWS ? null : new Input(column, types.get(column))));
            }
        }
        accumulators.makeRoom(1);
    }

    public int groupCount() {
        return grouper == null ? 1 : grouper.count();
    }

    public void add(ColumnBatch batch) {
        Groups groups = grouper == null ? onlyGroup.setOnlyGroup(batch.size()) : grouper.assign(batch);
        accumulators.makeRoom(groupCount());
        accumulators.add(batch, groups);
        for (DistinctValues values : distinct.values()) {
            values.add(batch, groups);
        }
    }

    /** Whether outlines can stand for rows. */
    public static boolean takesOutlines(List<Integer> keys, List<Measure> measures) {
        return keys.isEmpty()
                && !measures.isEmpty()
                && measures.stream().allMatch(measure -> !measure.distinct() && OUTLINED.contains(measure.kind()));
    }

    /** Only if it {@link #takesOutlines}. */
    public void add(Outline outline) {
        accumulators.add(outline, onlyGroup.setOnlyGroup(outline.extremes().size()));
    }

    /** Takes in all that another thread's aggregation was given. That one is not used afterwards. */
    public void merge(Aggregation other) {
        other.accumulators.settle();
        int[] groups = new int[distinct.isEmpty() ? 0 : other.groupCount()];
        Merger merger = merger();
        for (int first = 0; first < other.groupCount(); first += ColumnBatch.CAPACITY) {
            merger.takeAll(other, first);
            if (!distinct.isEmpty()) {
                System.arraycopy(merger.moves.to, 0, groups, first, merger.moves.count);
            }
        }
        distinct.forEach((column, values) -> values.merge(requireNonNull(other.distinct.get(column)), groups));
        other.close();
    }

    /**
     * Ends the adding, so that {@link #mergeRange} can take ranges of one key, which is stored as a long. No measure
     * may be distinct.
     */
    public void putAside(int key) {
        accumulators.settle();
        requireNonNull(grouper).dropIndex();
        rangeKey = key;
        bounds = new long[2 * Math.ceilDiv(groupCount(), ColumnBatch.CAPACITY)];
        long[] values = new long[ColumnBatch.CAPACITY];
        BatchCursor keys = grouper.keys();
        int at = 0;
        for (ColumnBatch batch = keys.next(); batch != null; batch = keys.next()) {
            readRangeKey(batch, values);
            bounds[at++] = Accumulator.KERNELS.min(values, 0, batch.size());
            bounds[at++] = Accumulator.KERNELS.max(values, 0, batch.size());
        }
    }

    private void readRangeKey(ColumnBatch keys, long[] values) {
        System.arraycopy(keys.column(rangeKey).longs(), 0, values, 0, keys.size());
        keys.column(rangeKey).fillNulls(values, Long.MIN_VALUE);
    }

    /** Takes in the groups of one that was put aside, whose key is from {@code low} to {@code high}. Null is lowest. */
    public void mergeRange(Aggregation other, long low, long high) {
        for (int at = 0; at < other.bounds.length; at += 2) {
            if (other.bounds[at] <= high && other.bounds[at + 1] >= low) {
                merger().takeRange(other, at / 2 * ColumnBatch.CAPACITY, low, high);
            }
        }
    }

    private Merger merger() {
        if (merger == null) {
            merger = new Merger();
        }
        return merger;
    }

    /** Takes in another aggregation's groups, a batch of them at a time. */
    private final class Merger {
        final Moves moves = new Moves();
        private final ColumnBatch keys = grouper == null ? ColumnBatch.of(List.of()) : grouper.newKeyBatch();
        private final Selection selection = new Selection();
        private @Nullable ColumnBatch chosen;
        private long[] values = {};

        void takeAll(Aggregation other, int first) {
            other.readKeys(first, keys);
            for (int i = 0; i < keys.size(); i++) {
                moves.from[i] = first + i;
            }
            take(other, keys);
        }

        void takeRange(Aggregation other, int first, long low, long high) {
            if (chosen == null) {
                chosen = requireNonNull(grouper).newKeyBatch();
                values = new long[ColumnBatch.CAPACITY];
            }
            other.readKeys(first, keys);
            other.readRangeKey(keys, values);
            chosen.setSize(selection.whereBetween(values, keys.size(), low, high));
            if (chosen.size() > 0) {
                selection.list(first, moves.from);
                for (int i = 0; i < keyCount; i++) {
                    selection.copy(keys.column(i), chosen.column(i));
                }
                take(other, chosen);
            }
        }

        private void take(Aggregation other, ColumnBatch batch) {
            moves.count = batch.size();
            if (grouper != null) {
                grouper.idsOf(batch, moves.to);
            }
            accumulators.makeRoom(groupCount());
            accumulators.merge(other.accumulators, moves);
        }
    }

    private void readKeys(int first, ColumnBatch out) {
        out.setSize(Math.min(ColumnBatch.CAPACITY, groupCount() - first));
        if (grouper != null) {
            grouper.readKeys(first, out.size(), out);
        }
    }

    /** Gives back the memory. */
    public void close() {
        memory.close();
    }

    /** Called once, after the last batch and merge. */
    public void finish() {
        accumulators.settle();
        distinct.values().forEach(values -> values.finish(groupCount()));
    }

    /** Fills a batch with the keys and measures of some groups. Any thread may call. */
    public void read(int firstGroup, int count, ColumnBatch out) {
        out.clear();
        out.setSize(count);
        if (grouper != null) {
            grouper.readKeys(firstGroup, count, out);
        }
        for (int i = 0; i < readers.size(); i++) {
            readers.get(i).read(firstGroup, count, out.column(keyCount + i));
        }
    }
}
