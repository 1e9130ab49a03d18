package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import java.util.BitSet;

/**
 * The values of the rows that an encoding could not hold, to be laid over what it gives.
 *
 * <pre>
 * {@link RowList}  their values, as a {@link BitString} with no tag
 * </pre>
 */
final class Patches {
    /** No vector has more, so its slots and values fit in the first half of a scratch array. */
    static final int MAX_PER_VECTOR = Vectors.ROWS / 2;

    private final RowList rows;
    private final BitString values;

    Patches(Sections in, int rowCount) {
        rows = new RowList(in, rowCount);
        values = new BitString(in, rows.size());
    }

    /** Writes the {@code values} of the rows that are set in {@code patched}. */
    static ByteWriter write(long[] values, BitSet patched, ByteWriter out) {
        int[] listed = new int[patched.cardinality()];
        long[] kept = new long[listed.length];
        for (int i = 0, row = -1; i < listed.length; i++) {
            row = patched.nextSetBit(row + 1);
            listed[i] = row;
            kept[i] = values[row];
        }
        return BitString.write(kept, RowList.write(listed, listed.length, values.length, out));
    }

    /** A row's patch, or {@code otherwise} if it has none. */
    long get(int row, long otherwise) {
        if (rows.start(Vectors.of(row)) == rows.end(Vectors.of(row))) {
            return otherwise;
        }
        int index = rows.ceiling(row);
        return rows.slot(index) == Vectors.slot(row) ? values.get(index) : otherwise;
    }

    void apply(int vector, long[] out, long[] scratch) {
        int from = rows.start(vector);
        int to = rows.end(vector);
        if (from == to) {
            return;
        }
        Sections.require(to - from <= MAX_PER_VECTOR, "fewer patches");
        int slotBit = rows.copy(from, to, scratch);
        int valueBit = values.copy(from, to, scratch, RowList.MAX_COPIED_WORDS);
        int width = values.width();
        for (int i = from; i < to; i++, slotBit += RowList.SLOT_BITS, valueBit += width) {
            out[RowList.slotAt(scratch, slotBit)] = values.valueAt(scratch, valueBit);
        }
    }
}
