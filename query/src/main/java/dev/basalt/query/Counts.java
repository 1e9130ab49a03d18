package dev.basalt.query;

import dev.basalt.scan.ColumnBatch;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Counts rows, or a column's nulls. Its values are the difference, so a column with few nulls costs next to nothing. */
final class Counts implements Accumulator {
    private final @Nullable Input nullsOf;
    private long[] counts = {};

    private Counts(@Nullable Input nullsOf) {
        this.nullsOf = nullsOf;
    }

    static Counts ofRows() {
        return new Counts(null);
    }

    static Counts ofNulls(Input input) {
        return new Counts(input);
    }

    long get(int group) {
        return counts[group];
    }

    void add(int group, long count) {
        counts[group] += count;
    }

    @Override
    public void grow(int capacity) {
        counts = Arrays.copyOf(counts, capacity);
    }

    @Override
    public void add(ColumnBatch batch, int @Nullable [] groups) {
        if (nullsOf != null) {
            addNulls(nullsOf.of(batch).nulls(), groups);
        } else if (groups == null) {
            counts[0] += batch.size();
        } else {
            addRows(counts, groups, batch.size());
        }
    }

    private static void addRows(long[] counts, int[] groups, int size) {
        for (int row = 0; row < size; row++) {
            counts[groups[row]]++;
        }
    }

    private void addNulls(long[] nulls, int @Nullable [] groups) {
        for (int word = 0; word < nulls.length; word++) {
            if (groups == null) {
                counts[0] += Long.bitCount(nulls[word]);
                continue;
            }
            for (long bits = nulls[word]; bits != 0; bits &= bits - 1) {
                counts[groups[word * Long.SIZE + Long.numberOfTrailingZeros(bits)]]++;
            }
        }
    }

    @Override
    public void merge(Accumulator other, int[] groups) {
        for (int group = 0; group < groups.length; group++) {
            add(groups[group], ((Counts) other).counts[group]);
        }
    }
}
