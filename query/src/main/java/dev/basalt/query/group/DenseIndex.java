package dev.basalt.query.group;

import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.query.rows.QueryMemory;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Finds tuples with no hashing, in an array indexed by each column's distance from the low end of a range. */
final class DenseIndex {
    private static final Kernels KERNELS = Kernels.best();

    private final Tuples tuples;
    private final QueryMemory memory;
    private final long[] lows;
    private final int[] bits;

    /** An id plus one, or 0. The last slot stays empty, for tuples outside the ranges. */
    private final int[] idOfSlot;

    private DenseIndex(Tuples tuples, long[] lows, int[] bits, QueryMemory memory) {
        this.tuples = tuples;
        this.memory = memory;
        this.lows = lows;
        this.bits = bits;
        this.idOfSlot = memory.resize(new int[0], (1L << Arrays.stream(bits).sum()) + 1);
        int[] slots = new int[tuples.count()];
        slotsOf(tuples.columns(), slots.length, slots);
        for (int id = 0; id < slots.length; id++) {
            idOfSlot[slots[id]] = id + 1;
        }
    }

    /**
     * An index that has the tuples and room for a batch of others, or null if it would take too many slots.
     *
     * @param outgrown the index that this replaces, whose ranges double so that replacements are few
     */
    static @Nullable DenseIndex covering(
            Tuples tuples, long[][] batch, int size, @Nullable DenseIndex outgrown, long maxSlots, QueryMemory memory) {
        long[] lows = new long[batch.length];
        int[] bits = new int[batch.length];
        for (int i = 0; i < batch.length; i++) {
            long[] known = tuples.columns()[i];
            long min = Math.min(KERNELS.min(known, 0, tuples.count()), KERNELS.min(batch[i], 0, size));
            long max = Math.max(KERNELS.max(known, 0, tuples.count()), KERNELS.max(batch[i], 0, size));
            bits[i] = Long.SIZE - Long.numberOfLeadingZeros(max - min);
            lows[i] = min;
            if (outgrown != null && i < outgrown.lows.length) {
                long low = outgrown.lows[i];
                boolean fits = ((min - low) | (max - low)) >>> outgrown.bits[i] == 0;
                bits[i] = fits ? outgrown.bits[i] : Math.max(bits[i], outgrown.bits[i] + 1);
                // The spare room goes on the side where the range grew. A low end that wraps does no harm.
                lows[i] = fits ? low : min < low ? max - (1L << bits[i]) + 1 : min;
            }
        }
        boolean small = Arrays.stream(bits).sum() < Long.SIZE - Long.numberOfLeadingZeros(maxSlots);
        return small ? new DenseIndex(tuples, lows, bits, memory) : null;
    }

    /** Gives ids, and new ones to new tuples. Returns false, having given none, if a tuple is outside the ranges. */
    boolean add(long[][] batch, int size, int[] ids) {
        if (batch.length != lows.length || !slotsOf(batch, size, ids)) {
            return false;
        }
        for (int row = 0; (row = replaceKnown(idOfSlot, row, size, ids)) < size; ) {
            idOfSlot[ids[row]] = tuples.add(batch, row) + 1;
        }
        return true;
    }

    /** Replaces slots by their ids, up to the first row whose slot is empty, which it returns. */
    private static int replaceKnown(int[] idOfSlot, int from, int size, int[] ids) {
        for (int row = from; row < size; row++) {
            int id = idOfSlot[ids[row]];
            if (id == 0) {
                return row;
            }
            ids[row] = id - 1;
        }
        return size;
    }

    void find(long[][] batch, int size, int[] ids) {
        if (!slotsOf(batch, size, ids)) {
            int outside = idOfSlot.length - 1;
            for (int i = 0; i < batch.length; i++) {
                for (int row = 0; row < size; row++) {
                    long excess = (batch[i][row] - lows[i]) >>> bits[i];
                    int isOutside = (int) ((excess | -excess) >> 63);
                    ids[row] = (ids[row] & ~isOutside) | (outside & isOutside);
                }
            }
        }
        for (int row = 0; row < size; row++) {
            ids[row] = idOfSlot[ids[row]] - 1;
        }
    }

    /** Returns whether every tuple is inside the ranges. */
    private boolean slotsOf(long[][] batch, int size, int[] slots) {
        Arrays.fill(slots, 0, size, 0);
        boolean inside = true;
        for (int i = 0; i < batch.length; i++) {
            inside &= KERNELS.appendDigits(batch[i], size, lows[i], bits[i], slots);
        }
        return inside;
    }

    void release() {
        memory.reserve((long) -Integer.BYTES * idOfSlot.length);
    }
}
