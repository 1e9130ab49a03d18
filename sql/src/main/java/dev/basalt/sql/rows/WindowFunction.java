package dev.basalt.sql.rows;

import dev.basalt.model.ColumnType;
import dev.basalt.model.DataException;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function that, given a partition, gives the value of each of its rows. They are asked for in order. */
public record WindowFunction(ColumnType type, Function<Partition, IntFunction<@Nullable Object>> values) {

    /** Arguments are places in rows that have these types. The default of LAG or LEAD has its value's type. */
    public static WindowFunction of(
            String name,
            List<Integer> arguments,
            boolean distinct,
            boolean ignoresNulls,
            Frame frame,
            List<ColumnType> types) {
        return switch (name) {
            case "ROW_NUMBER" -> new WindowFunction(ColumnType.LONG, _ -> row -> row + 1L);
            case "RANK" -> new WindowFunction(ColumnType.LONG, rows -> row -> rows.firstPeer(row) + 1L);
            case "DENSE_RANK" -> new WindowFunction(ColumnType.LONG, rows -> row -> rows.groupOf(row) + 1L);
            case "PERCENT_RANK" ->
                new WindowFunction(
                        ColumnType.DOUBLE, rows -> row -> (double) rows.firstPeer(row) / Math.max(1, rows.size() - 1));
            case "CUME_DIST" ->
                new WindowFunction(ColumnType.DOUBLE, rows -> row -> (double) rows.afterPeers(row) / rows.size());
            case "NTILE" -> new WindowFunction(ColumnType.LONG, rows -> row -> tile(rows, row, arguments.getFirst()));
            case "LAG", "LEAD", "FIRST_VALUE", "LAST_VALUE", "NTH_VALUE" ->
                new WindowFunction(types.get(arguments.getFirst()), rows -> {
                    Choices choices = new Choices(rows, arguments, ignoresNulls);
                    return switch (name) {
                        case "LAG" -> row -> choices.neighbour(row, -1);
                        case "LEAD" -> row -> choices.neighbour(row, 1);
                        case "LAST_VALUE" -> row -> choices.last(frame.spans(rows, row));
                        default -> row -> choices.nth(row, frame.spans(rows, row));
                    };
                });
            default -> {
                Fold<?> fold = Folds.of(name, arguments, distinct, List.of(), types);
                yield new WindowFunction(fold.type(), rows -> new SlidingFold<>(fold, rows, frame));
            }
        };
    }

    /** The first tiles take one row more than the rest. */
    private static @Nullable Long tile(Partition partition, int row, int countColumn) {
        if (!(partition.rows.get(row)[countColumn] instanceof Number given)) {
            return null;
        }
        long tiles = positive(given, "ntile");
        long small = partition.size() / tiles;
        long inLarge = (partition.size() % tiles) * (small + 1);
        return 1 + (row < inLarge ? row / (small + 1) : partition.size() % tiles + (row - inLarge) / small);
    }

    private static long positive(Number number, String function) {
        if (number.longValue() < 1) {
            throw DataException.invalidArgument(function + " needs a number above zero");
        }
        return number.longValue();
    }

    /** The rows that a value may be taken from: all, or those that have one. */
    private static final class Choices {
        private final List<@Nullable Object[]> rows;
        private final List<Integer> arguments;
        private final int[] eligible;
        /** For each row, and for the end, how many eligible rows lie before it. */
        private final int[] before;

        Choices(Partition partition, List<Integer> arguments, boolean ignoresNulls) {
            this.rows = partition.rows;
            this.arguments = arguments;
            eligible = IntStream.range(0, rows.size())
                    .filter(row -> !ignoresNulls || argument(row, 0) != null)
                    .toArray();
            before = new int[rows.size() + 1];
            for (int row = 0; row < rows.size(); row++) {
                int count = before[row];
                before[row + 1] = count < eligible.length && eligible[count] == row ? count + 1 : count;
            }
        }

        private @Nullable Object argument(int row, int index) {
            return rows.get(row)[arguments.get(index)];
        }

        private @Nullable Number number(int row) {
            return arguments.size() > 1 ? (Number) argument(row, 1) : (Number) 1;
        }

        @Nullable
        Object neighbour(int row, int direction) {
            Number distance = number(row);
            if (distance == null) {
                return null;
            }
            long steps = (long) direction * Math.clamp(distance.longValue(), -Integer.MAX_VALUE, Integer.MAX_VALUE);
            long place = steps < 0 ? before[row] + steps : before[row + 1] + steps - 1;
            if (steps == 0 || (place >= 0 && place < eligible.length)) {
                return argument(steps == 0 ? row : eligible[(int) place], 0);
            }
            return arguments.size() > 2 ? argument(row, 2) : null;
        }

        @Nullable
        Object nth(int row, int[] spans) {
            Number number = number(row);
            if (number == null) {
                return null;
            }
            long skip = positive(number, "nth_value") - 1;
            for (int i = 0; i < spans.length; i += 2) {
                int count = before[spans[i + 1]] - before[spans[i]];
                if (skip < count) {
                    return argument(eligible[before[spans[i]] + (int) skip], 0);
                }
                skip -= count;
            }
            return null;
        }

        @Nullable
        Object last(int[] spans) {
            for (int i = spans.length - 2; i >= 0; i -= 2) {
                if (before[spans[i + 1]] > before[spans[i]]) {
                    return argument(eligible[before[spans[i + 1]] - 1], 0);
                }
            }
            return null;
        }
    }
}
