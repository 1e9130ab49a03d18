package dev.basalt.query.group;

import dev.basalt.scan.Outline;
import static java.util.Objects.requireNonNull;

import dev.basalt.model.ColumnType;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thread's groups and their measures. */
public final class Aggregation {
    private final @Nullable Grouper grouper;
    private final Groups onlyGroup = new Groups();
    private final int keyCount;
    private final QueryMemory memory;
    private final Accumulators accumulators;
    private final Map<Integer, DistinctValues> distinct = new LinkedHashMap<>();
    private final List<Accumulators.Reader> readers = new ArrayList<>();

    /** For batches of these types, of which the columns at {@code keys} decide a row's group. */
    public Aggregation(List<ColumnType> types, List<Integer> keys, List<Measure> measures, QueryMemory whole) {
        memory = whole.part();
        keyCount = keys.size();
        grouper = keys.isEmpty() ? null : new Grouper(types, keys, memory);
        accumulators = new Accumulators(memory);
        for (Measure measure : measures) {
            int column = measure.column();
            Measure.Kind kind = measure.kind();
            if (measure.distinct() && kind != Measure.Kind.MIN && kind != Measure.Kind.MAX) {
                readers.add(distinct.computeIfAbsent(
                                column, _ -> new DistinctValues(column, types.get(column), grouper != null, memory))
                        .measure(kind));
            } else {
                readers.add(accumulators.measure(
                        kind, column == Measure.ROWS ? null : new Input(column, types.get(column))));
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
                && measures.stream().allMatch(measure -> !measure.distinct() && measure.kind() != Measure.Kind.SUM && measure.kind() != Measure.Kind.AVG);
    }

    /** Only if it {@link #takesOutlines}. */
    public void add(Outline outline) {
        accumulators.add(outline, onlyGroup.setOnlyGroup(outline.extremes().size()));
    }

    /** Takes in all that another thread's aggregation was given. That one is not used afterwards. */
    public void merge(Aggregation other) {
        int[] groups = grouper == null ? new int[] {0} : grouper.merge(requireNonNull(other.grouper));
        accumulators.makeRoom(groupCount());
        accumulators.merge(other.accumulators, groups);
        distinct.forEach((column, values) -> values.merge(requireNonNull(other.distinct.get(column)), groups));
        other.memory.close();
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
