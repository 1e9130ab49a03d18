package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Some of a sequence's rows, ascending, each as the ten bits of its place in its vector.
 *
 * <pre>
 * for each vector (end:2)  slots, in words of 8 bytes
 * </pre>
 */
final class RowList {

    static final int SLOT_BITS = Vectors.SHIFT;

    /** How many words at the start of its target {@link #copy} may fill or read. */
    static final int MAX_COPIED_WORDS = BitString.wordCount(Vectors.ROWS, SLOT_BITS) + 2;

    private final MemorySegment ends;
    private final MemorySegment slots;
    private final int size;

    RowList(Sections in, int rows) {
        ends = in.next((long) Vectors.count(rows) * Short.BYTES);
        size = Objects.checkIndex(end(Vectors.count(rows) - 1), rows + 1);
        slots = in.next((long) BitString.wordCount(size, SLOT_BITS) * Long.BYTES);
    }

    static ByteWriter write(int[] listed, int size, int rows, ByteWriter out) {
        long[] slots = new long[size];
        int index = 0;
        for (int vector = 0; vector < Vectors.count(rows); vector++) {
            for (; index < size && Vectors.of(listed[index]) == vector; index++) {
                slots[index] = Vectors.slot(listed[index]);
            }
            out.fixedByte(index).fixedByte(index >> Byte.SIZE);
        }
        return BitString.writeWords(slots, 0, SLOT_BITS, out);
    }

    int size() {
        return size;
    }

    /** The index of the first row that lies in a vector or after it. */
    int start(int vector) {
        return vector == 0 ? 0 : end(vector - 1);
    }

    int end(int vector) {
        return Short.toUnsignedInt(ends.get(MappedFile.SHORT, (long) vector * Short.BYTES));
    }

    int slot(int index) {
        // Ten bits that start at an even bit never reach a third byte.
        int bit = index * SLOT_BITS;
        return Vectors.slot(slots.get(MappedFile.SHORT, bit >> 3) >> (bit & 7));
    }

    /** The index of the first listed row of {@code row}'s vector that is not before it, or else of the last. There is one. */
    int ceiling(int row) {
        int index = start(Vectors.of(row));
        for (int candidates = end(Vectors.of(row)) - index; candidates > 1; ) {
            int half = candidates >> 1;
            // Arithmetic in place of a branch, which would guess wrong half the time.
            index += half & ((slot(index + half - 1) - Vectors.slot(row)) >> 31);
            candidates -= half;
        }
        return index;
    }

    /** Copies some slots of one vector to the start of {@code target}, and returns the bit of the first. */
    int copy(int from, int to, long[] target) {
        Sections.require(from <= to && to - from <= Vectors.ROWS, "no more rows than a vector has");
        return BitString.copyWords(slots, SLOT_BITS, from, to, target, 0);
    }

    static int slotAt(long[] copied, int bit) {
        return Vectors.slot((int) BitString.bitsAt(copied, bit));
    }
}
