package dev.basalt.query.group;

import dev.basalt.query.rows.QueryMemory;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import org.jspecify.annotations.Nullable;

/** Counts rows, or a column's nulls. Its values are the difference, so a column with few nulls costs next to nothing. */
final class Counts implements Accumulator {
    private final @Nullable Input nullsOf;
    private final QueryMemory memory;

    /** For nulls, it is made when the first one comes. */
    private long[] counts = {};

    private int capacity;

    Counts(@Nullable Input nullsOf, QueryMemory memory) {
        this.nullsOf = nullsOf;
        this.memory = memory;
    }

    void read(int firstGroup, int count, long[] out) {
        System.arraycopy(counts, firstGroup, out, 0, count);
    }

    void subtractFrom(int firstGroup, int count, long[] out) {
        for (int i = 0; i < count && counts.length > 0; i++) {
            out[i] -= counts[firstGroup + i];
        }
    }

    void add(int group, long count) {
        counts[group] += count;
    }

    @Override
    public void grow(int capacity) {
        this.capacity = capacity;
        if (nullsOf == null || counts.length > 0) {
            allocate();
        }
    }

    private void allocate() {
        if (counts.length < capacity) {
            counts = memory.resize(counts, capacity);
        }
    }

    @Override
    public void add(ColumnBatch batch, Groups groups) {
        if (nullsOf != null) {
            ColumnVector vector = nullsOf.of(batch);
            if (vector.hasNulls()) {
                addNulls(vector.nulls(), groups);
            }
        } else if (groups.runs() == 0) {
            addRows(counts, groups.ids(), batch.size());
        } else {
            for (int run = 0; run < groups.runs(); run++) {
                counts[groups.id(run)] += groups.end(run) - groups.start(run);
            }
        }
    }

    private static void addRows(long[] counts, int[] groups, int size) {
        for (int row = 0; row < size; row++) {
            counts[groups[row]]++;
        }
    }

    void addNulls(int group, long count) {
        allocate();
        add(group, count);
    }

    private void addNulls(long[] nulls, Groups groups) {
        allocate();
        for (int word = 0; word < nulls.length; word++) {
            if (groups.runs() == 1) {
                counts[groups.id(0)] += Long.bitCount(nulls[word]);
                continue;
            }
            int[] ids = groups.ids();
            for (long bits = nulls[word]; bits != 0; bits &= bits - 1) {
                counts[ids[word * Long.SIZE + Long.numberOfTrailingZeros(bits)]]++;
            }
        }
    }

    @Override
    public void merge(Accumulator other, Moves moves) {
        long[] theirs = ((Counts) other).counts;
        if (theirs.length > 0) {
            allocate();
            for (int i = 0; i < moves.count; i++) {
                add(moves.to[i], theirs[moves.from[i]]);
            }
        }
    }
}
