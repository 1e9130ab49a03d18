package dev.basalt.query;

import static java.util.Objects.requireNonNull;

import dev.basalt.model.Column;
import dev.basalt.scan.ColumnBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Groups batches and feeds the accumulators. Aggregates that need the same accumulator, as sum and avg do, share it. */
final class Aggregation implements Sink<Aggregation> {
    private record Need(Aggregate.Kind kind, int input) {}

    private final @Nullable Grouper grouper;
    private final List<Accumulator> accumulators = new ArrayList<>();
    /** Those that are given batches from here. The row count is not, if a sum can keep it in passing. */
    private final List<Accumulator> fed = new ArrayList<>();

    private final Map<Need, Accumulator> shared = new HashMap<>();
    private final Counts rows = Counts.ofRows();
    /** For each column of the result, a group's value. */
    private final List<IntFunction<@Nullable Object>> outputs = new ArrayList<>();

    private int capacity;

    /** {@code columns} are those of the batches, and include all that the other two name. */
    Aggregation(List<Column> columns, List<String> groupColumns, List<Aggregate> aggregates) {
        Map<String, Input> inputs = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            inputs.put(columns.get(i).name(), new Input(i, columns.get(i)));
        }
        Function<String, Input> named = name -> requireNonNull(inputs.get(name));
        grouper = groupColumns.isEmpty()
                ? null
                : new Grouper(groupColumns.stream().map(named).toList());
        if (grouper != null) {
            outputs.addAll(grouper.outputs());
        }
        for (Aggregate aggregate : aggregates) {
            Input input = aggregate.column().map(named).orElse(null);
            outputs.add(input == null ? rows::get : output(aggregate.kind(), input));
        }
        accumulators.stream()
                .filter(LongSum.class::isInstance)
                .map(LongSum.class::cast)
                .findFirst()
                .ifPresentOrElse(sum -> sum.alsoCount(rows), () -> fed.add(rows));
        fed.addAll(accumulators);
        accumulators.add(rows);
        makeRoom(1);
    }

    private IntFunction<@Nullable Object> output(Aggregate.Kind kind, Input input) {
        Counts nulls = share(Aggregate.Kind.COUNT, input, Counts.class, () -> Counts.ofNulls(input));
        IntToLongFunction count = group -> rows.get(group) - nulls.get(group);
        IntFunction<Object> value = switch (kind) {
            case COUNT -> count::applyAsLong;
            case MIN, MAX ->
                share(kind, input, Extreme.class, () -> Extreme.of(input, kind == Aggregate.Kind.MAX))::get;
            case SUM -> sum(input)::total;
            case AVG -> {
                Sum sum = sum(input);
                yield group -> sum.mean(group, count.applyAsLong(group));
            }
        };
        return group -> kind != Aggregate.Kind.COUNT && count.applyAsLong(group) == 0 ? null : value.apply(group);
    }

    private Sum sum(Input input) {
        return share(Aggregate.Kind.SUM, input, Sum.class, () -> Sum.of(input));
    }

    private <A extends Accumulator> A share(Aggregate.Kind kind, Input input, Class<A> type, Supplier<A> create) {
        return type.cast(shared.computeIfAbsent(new Need(kind, input.index()), _ -> {
            accumulators.add(create.get());
            return accumulators.getLast();
        }));
    }

    @Override
    public void add(ColumnBatch batch) {
        int[] groups = null;
        if (grouper != null) {
            groups = grouper.assign(batch);
            makeRoom(grouper.count());
        }
        for (Accumulator accumulator : fed) {
            accumulator.add(batch, groups);
        }
    }

    @Override
    public void merge(Aggregation other) {
        other.fed.forEach(Accumulator::settle);
        int[] groups = {0};
        if (grouper != null) {
            groups = grouper.merge(requireNonNull(other.grouper));
            makeRoom(grouper.count());
        }
        for (int i = 0; i < accumulators.size(); i++) {
            accumulators.get(i).merge(other.accumulators.get(i), groups);
        }
    }

    private void makeRoom(int groups) {
        if (groups > capacity) {
            capacity = Math.max(groups, 2 * capacity);
            accumulators.forEach(accumulator -> accumulator.grow(capacity));
        }
    }

    List<List<@Nullable Object>> sortedRows() {
        fed.forEach(Accumulator::settle);
        return Arrays.stream(grouper == null ? new int[] {0} : grouper.sorted())
                .mapToObj(this::row)
                .toList();
    }

    private List<@Nullable Object> row(int group) {
        List<@Nullable Object> row = new ArrayList<>(outputs.size());
        for (IntFunction<@Nullable Object> output : outputs) {
            row.add(output.apply(group));
        }
        return Collections.unmodifiableList(row);
    }
}
