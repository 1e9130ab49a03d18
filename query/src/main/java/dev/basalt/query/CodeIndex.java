package dev.basalt.query;

import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.scan.ByteStrings;
import dev.basalt.scan.ColumnBatch;
import dev.basalt.scan.ColumnVector;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers groups in an array indexed by the group columns' codes. A column's code is its dictionary's, or a long's
 * distance from the least one seen, with one more code for null. The array is forgotten when any code changes meaning,
 * so a group is looked up about once a stripe, not once a row.
 */
final class CodeIndex {
    private static final Kernels KERNELS = Kernels.best();
    private static final int MAX_SLOTS = 1 << 21;
    /** Keeps the array in proportion to the scan. */
    private static final int SLOTS_PER_ROW = 16;

    /** The slower way to a row's group. */
    interface Lookup {
        int groupOf(ColumnBatch batch, int row);
    }

    private final Axis[] axes;
    private final Lookup lookup;
    private final long[] slots = new long[ColumnBatch.CAPACITY];
    /** A group's id plus one, or 0. */
    private int[] groupOfSlot = {};
    /** The slots to clear, which may be few of the many. */
    private int[] usedSlots = new int[16];

    private int usedCount;
    private long rowsSeen;

    CodeIndex(List<Input> inputs, Lookup lookup) {
        this.axes = inputs.stream().map(Axis::new).toArray(Axis[]::new);
        this.lookup = lookup;
    }

    /** Fills in each row's group, or returns false if the batch has no codes or too many. */
    boolean assign(ColumnBatch batch, int[] groups) {
        int size = batch.size();
        rowsSeen += size;
        if (!cover(batch)) {
            return false;
        }
        // The last column is folded into the look-up, so one column takes a single pass and two take two.
        int last = axes.length - 1;
        for (int i = 0; i < last; i++) {
            Axis axis = axes[i];
            if (i == 0) {
                start(axis.codes(batch), axis.low, axes[1].codeCount(), size, slots);
            } else {
                extend(axis.codes(batch), axis.low, axes[i + 1].codeCount(), size, slots);
            }
        }
        long[] codes = axes[last].codes(batch);
        long low = axes[last].low;
        if (!findKnown(codes, low, size, groups)) {
            for (int row = 0; row < size; row++) {
                if (groups[row] < 0) {
                    groups[row] = find((int) (slots[row] + codes[row] - low), batch, row);
                }
            }
        }
        return true;
    }

    private static void start(long[] codes, long low, long nextCodeCount, int size, long[] slots) {
        for (int row = 0; row < size; row++) {
            slots[row] = (codes[row] - low) * nextCodeCount;
        }
    }

    private static void extend(long[] codes, long low, long nextCodeCount, int size, long[] slots) {
        for (int row = 0; row < size; row++) {
            slots[row] = (slots[row] + codes[row] - low) * nextCodeCount;
        }
    }

    /** Gives -1 to each row whose slot is empty, and returns whether there was none. */
    private boolean findKnown(long[] codes, long low, int size, int[] groups) {
        int all = 0;
        for (int row = 0; row < size; row++) {
            int group = groupOfSlot[(int) (slots[row] + codes[row] - low)] - 1;
            groups[row] = group;
            all |= group;
        }
        return all >= 0;
    }

    private int find(int slot, ColumnBatch batch, int row) {
        if (groupOfSlot[slot] == 0) {
            remember(slot, lookup.groupOf(batch, row));
        }
        return groupOfSlot[slot] - 1;
    }

    private void remember(int slot, int group) {
        if (usedCount == usedSlots.length) {
            usedSlots = Arrays.copyOf(usedSlots, 2 * usedCount);
        }
        usedSlots[usedCount++] = slot;
        groupOfSlot[slot] = group + 1;
    }

    /** Makes the axes cover the batch, and if there is room what they covered before. Returns whether that can be done. */
    private boolean cover(ColumnBatch batch) {
        boolean covered = true;
        for (Axis axis : axes) {
            if (!axis.measure(batch)) {
                return false;
            }
            covered &= axis.coversBatch();
        }
        if (covered) {
            return true;
        }
        long limit = Math.min(MAX_SLOTS, SLOTS_PER_ROW * rowsSeen);
        boolean widen = slotsNeeded(true) <= limit;
        long needed = slotsNeeded(widen);
        if (needed > limit) {
            return false;
        }
        for (Axis axis : axes) {
            axis.moveToBatch(widen);
        }
        while (usedCount > 0) {
            groupOfSlot[usedSlots[--usedCount]] = 0;
        }
        if (needed > groupOfSlot.length) {
            groupOfSlot = new int[(int) Math.min(limit, 2 * needed)];
        }
        return true;
    }

    private long slotsNeeded(boolean widen) {
        long needed = 1;
        for (Axis axis : axes) {
            needed = Math.min(MAX_SLOTS + 1, needed * codeCount(axis.lowFor(widen), axis.highFor(widen)));
        }
        return needed;
    }

    /** Counts the code for null, and stops above {@link #MAX_SLOTS}. */
    private static long codeCount(long low, long high) {
        return Long.compareUnsigned(high - low, MAX_SLOTS) > 0 ? MAX_SLOTS + 1 : high - low + 2;
    }

    /** One column's range of codes. Null's code is {@code high + 1}, which may wrap without harm. */
    private static final class Axis {
        private final Input input;
        private @Nullable ByteStrings dictionary;
        private long low = Long.MAX_VALUE;
        private long high = Long.MIN_VALUE;
        private @Nullable ByteStrings batchDictionary;
        private long batchLow;
        private long batchHigh;

        Axis(Input input) {
            this.input = input;
        }

        /** Notes what the batch needs, and returns whether it has codes at all. */
        boolean measure(ColumnBatch batch) {
            ColumnVector vector = input.of(batch);
            int first = input.firstValue(batch);
            if (first == batch.size()) {
                // Any range serves a batch of nulls.
                batchDictionary = dictionary;
                batchLow = low;
                batchHigh = Math.max(low, high);
            } else if (vector.isCoded()) {
                batchDictionary = vector.strings();
                batchLow = 0;
                batchHigh = batchDictionary.count() - 1L;
            } else if (vector.type().isStoredAsLong()) {
                long[] values = input.filled(batch, vector.getLong(first));
                batchLow = KERNELS.min(values, batch.size());
                batchHigh = KERNELS.max(values, batch.size());
            } else {
                return false;
            }
            return true;
        }

        boolean coversBatch() {
            return batchDictionary == dictionary && batchLow >= low && batchHigh <= high;
        }

        long lowFor(boolean widen) {
            return widen && batchDictionary == null ? Math.min(low, batchLow) : batchLow;
        }

        long highFor(boolean widen) {
            return widen && batchDictionary == null ? Math.max(high, batchHigh) : batchHigh;
        }

        void moveToBatch(boolean widen) {
            dictionary = batchDictionary;
            low = lowFor(widen);
            high = highFor(widen);
        }

        long codeCount() {
            return CodeIndex.codeCount(low, high);
        }

        long[] codes(ColumnBatch batch) {
            return input.filled(batch, high + 1);
        }
    }
}
