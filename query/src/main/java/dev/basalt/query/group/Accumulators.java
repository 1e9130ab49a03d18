package dev.basalt.query.group;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.row.Values;
import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import dev.basalt.scan.Outline;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The accumulators behind some measures. Measures that need the same one, as sum and avg do, share it. */
final class Accumulators {
    /** Reads one measure of some groups into a vector. Any thread may call, once the accumulators have settled. */
    interface Reader {
        void read(int firstGroup, int count, ColumnVector out);
    }

    private record Need(Measure.Kind kind, int column) {}

    private final QueryMemory memory;
    private final Counts rows;
    private final Map<Need, Accumulator> shared = new LinkedHashMap<>();
    private boolean countsRows;

    /** Whether a sum counts the rows in passing. */
    private boolean tallied;

    private int capacity;

    Accumulators(QueryMemory memory) {
        this.memory = memory;
        this.rows = new Counts(null, memory);
    }

    /** Called for each measure before any batch. With no input, the measure counts rows. */
    Reader measure(Measure measure, @Nullable Input input) {
        Measure.Kind kind = measure.kind();
        countsRows = true;
        if (input == null) {
            return (first, count, out) -> rows.read(first, count, out.longs());
        }
        Counts nulls = share(Measure.Kind.COUNT, input, Counts.class, () -> new Counts(input, memory));
        Reader counts = (first, count, out) -> {
            rows.read(first, count, out.longs());
            nulls.subtractFrom(first, count, out.longs());
        };
        if (kind == Measure.Kind.COUNT) {
            return counts;
        }
        Value value = value(kind, measure.parameter(), input);
        int fewest = kind == Measure.Kind.VAR_SAMP ? 2 : 1;
        return (first, count, out) -> {
            counts.read(first, count, out);
            long[] longs = out.longs();
            for (int row = 0; row < count; row++) {
                if (longs[row] < fewest) {
                    out.setNull(row);
                } else {
                    longs[row] = value.of(first + row, longs[row], out.strings());
                }
            }
        };
    }

    /** The stored form of a group's measure of {@code count} values. A string is added to {@code strings}. */
    private interface Value {
        long of(int group, long count, ByteStrings strings);
    }

    private Value value(Measure.Kind kind, double parameter, Input input) {
        return switch (kind) {
            case MIN, MAX -> {
                Extreme extreme =
                        share(kind, input, Extreme.class, () -> Extreme.of(input, kind == Measure.Kind.MAX, memory));
                yield (group, _, strings) -> extreme.get(group, strings);
            }
            case VAR_POP, VAR_SAMP -> {
                Moments moments = share(Measure.Kind.VAR_POP, input, Moments.class, () -> new Moments(input, memory));
                int lost = kind == Measure.Kind.VAR_SAMP ? 1 : 0;
                yield (group, count, _) -> Values.sortable(moments.spread(group) / (count - lost));
            }
            case QUANTILE, QUANTILE_VALUE, NTH_LEAST, NTH_GREATEST -> {
                Quantiles all =
                        share(Measure.Kind.QUANTILE, input, Quantiles.class, () -> new Quantiles(input, memory));
                yield (group, _, _) -> all.read(group, kind, parameter);
            }
            case SUM, AVG -> {
                Sum sum = share(Measure.Kind.SUM, input, Sum.class, () -> Sum.of(input, memory));
                if (!tallied && sum instanceof LongSum longs) {
                    longs.alsoCount(rows);
                    tallied = true;
                }
                yield kind == Measure.Kind.AVG ? sum::mean : (group, _, strings) -> sum.total(group, strings);
            }
            case COUNT -> (_, count, _) -> count;
        };
    }

    private <A extends Accumulator> A share(Measure.Kind kind, Input input, Class<A> type, Supplier<A> create) {
        return type.cast(shared.computeIfAbsent(new Need(kind, input.index()), _ -> create.get()));
    }

    void makeRoom(int groups) {
        if (groups > capacity && countsRows) {
            capacity = Math.max(groups, 2 * capacity);
            rows.grow(capacity);
            shared.values().forEach(accumulator -> accumulator.grow(capacity));
        }
    }

    void add(ColumnBatch batch, Groups groups) {
        if (countsRows && !tallied) {
            rows.add(batch, groups);
        }
        for (Accumulator accumulator : shared.values()) {
            accumulator.add(batch, groups);
        }
    }

    /** For group 0, and for measures that are all counts, minima or maxima. */
    void add(Outline outline, Groups onlyGroup) {
        rows.add(0, outline.rows());
        shared.forEach((need, accumulator) -> {
            if (accumulator instanceof Counts nulls) {
                nulls.addNulls(0, outline.nulls().get(need.column));
            } else {
                accumulator.add(outline.extremes(), onlyGroup);
            }
        });
    }

    void settle() {
        shared.values().forEach(Accumulator::settle);
    }

    /** The other has settled. */
    void merge(Accumulators other, Moves groups) {
        if (countsRows) {
            rows.merge(other.rows, groups);
        }
        shared.forEach((need, accumulator) -> accumulator.merge(requireNonNull(other.shared.get(need)), groups));
    }
}
