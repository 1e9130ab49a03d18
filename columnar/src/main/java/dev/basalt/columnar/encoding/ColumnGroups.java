package dev.basalt.columnar.encoding;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds columns whose values go together. Each column in turn, from the most varied down, takes in those that a sample
 * says will gain, for as long as encoding them shows that they do.
 */
final class ColumnGroups {
    /** Columns further apart are not compared, or the time would grow as the square of the table's width. */
    static final int MAX_DISTANCE = 32;

    /** A wide table has short stripes and many pairs of columns, so the sample is a share of the rows. */
    private static final int ROWS_PER_SAMPLE = 32;

    private static final int MIN_SAMPLE_ROWS = 256;
    private static final int MAX_FAILURES = 2;
    private static final int MAX_MEMBERS = 8;
    private static final double NEAR_TIE = 0.9;

    /** Filters and grouping work mostly on text with this few values. */
    private static final int FEW_STRINGS = 256;

    private final @Nullable Draft[] columns;
    private final int owner;
    private final int rows;
    private final int[] sample;
    private ColumnGroup group;

    private ColumnGroups(@Nullable Draft[] columns, int owner) {
        Draft draft = requireNonNull(columns[owner]);
        Distinct distinct = requireNonNull(draft.distinct);
        this.columns = columns;
        this.owner = owner;
        this.rows = distinct.codes().length;
        this.sample = sample(distinct);
        this.group = ColumnGroup.of(draft, owner);
    }

    static void find(@Nullable Draft[] columns) {
        List<Integer> owners = IntStream.range(0, columns.length)
                .filter(column -> mayJoin(columns[column]))
                .boxed()
                .sorted(Comparator.comparingInt(column -> -size(requireNonNull(columns[column]))))
                .toList();
        for (int owner : owners) {
            if (mayJoin(columns[owner])) {
                new ColumnGroups(columns, owner).grow();
            }
        }
    }

    private static boolean mayJoin(@Nullable Draft column) {
        return column != null
                && column.isFree()
                && column.distinct != null
                && column.distinct.size() > 1
                && column.numbers().cost() > price(column, column.distinct.codes().length);
    }

    private static double price(Draft column, int rows) {
        return column.cascade.aim().price(ColumnGroup.PRICE_BITS, rows);
    }

    private static int size(Draft column) {
        return requireNonNull(column.distinct).size();
    }

    /** The rows of some of the owner's values. Rows picked at random would seldom show that a combination repeats. */
    private static int[] sample(Distinct owner) {
        char[] codes = owner.codes();
        int wanted = Math.max(MIN_SAMPLE_ROWS, codes.length / ROWS_PER_SAMPLE);
        int stride = Math.clamp(codes.length / wanted, 1, owner.size());
        boolean[] picked = new boolean[owner.size()];
        for (int code = stride / 2; code < picked.length; code += stride) {
            picked[code] = true;
        }
        int[] sample = new int[2 * wanted];
        int count = 0;
        for (int row = 0; row < codes.length && count < sample.length; row++) {
            sample[count] = row;
            count += picked[codes[row]] ? 1 : 0;
        }
        return Arrays.copyOf(sample, count);
    }

    private void grow() {
        List<Draft> failed = new ArrayList<>();
        for (Draft next = likeliest(failed);
                next != null;
                next = failed.size() < MAX_FAILURES ? likeliest(failed) : null) {
            ColumnGroup larger = group.with(next);
            if (larger != null && larger.cost() < group.cost() + next.numbers().cost()) {
                group = larger;
            } else {
                failed.add(next);
            }
        }
        if (group.members().size() > 1) {
            group.adopt();
        }
    }

    /** The column that promises to gain most, or null if none does. */
    private @Nullable Draft likeliest(List<Draft> failed) {
        Draft best = null;
        double bestGain = 0;
        int before = sampled(null);
        for (int i = Math.max(0, owner - MAX_DISTANCE); i < Math.min(columns.length, owner + MAX_DISTANCE + 1); i++) {
            Draft column = columns[i];
            if (column != null && mayJoin(column) && !failed.contains(column) && admits(column)) {
                double gain = gain(column, before);
                // Near ties go to the later column, so that stripe after stripe has the same layout.
                if (gain > bestGain * NEAR_TIE) {
                    best = column;
                    bestGain = gain;
                }
            }
        }
        return best;
    }

    /** Where speed counts, a group slows the codes of one column of few strings at most. */
    private boolean admits(Draft column) {
        List<Draft> members = group.members();
        return members.size() < MAX_MEMBERS
                && !members.contains(column)
                && size(column) <= group.combinations()
                && (column.cascade.aim() == Aim.SIZE
                        || !isFewStrings(column)
                        || members.stream().noneMatch(ColumnGroups::isFewStrings));
    }

    private static boolean isFewStrings(Draft column) {
        return column.longs == null && size(column) <= FEW_STRINGS;
    }

    /** How many combinations the sample has in the group, with or without one more column. */
    private int sampled(@Nullable Draft other) {
        long[] combinations = new long[sample.length];
        for (int i = 0; i < sample.length; i++) {
            combinations[i] = other == null ? group.combination(sample[i]) : group.combination(sample[i], other);
        }
        return requireNonNull(Distinct.unsorted(combinations, sample.length)).size();
    }

    /** About how many bytes a column would save by joining: its own, less wider codes and longer tables. */
    private double gain(Draft column, int sampledBefore) {
        double growth = (double) sampled(column) / sampledBefore;
        int memberBits = group.members().stream()
                .mapToInt(member -> Range.bits(size(member)))
                .sum();
        double bits = rows * Math.log(growth) / Math.log(2)
                + group.combinations() * ((growth - 1) * memberBits + growth * Range.bits(size(column) - 1) / 2);
        double ownerPrice = group.members().size() == 1 && growth > 1 ? price(column, rows) : 0;
        return column.numbers().cost() - price(column, rows) - ownerPrice - bits / Byte.SIZE;
    }
}
