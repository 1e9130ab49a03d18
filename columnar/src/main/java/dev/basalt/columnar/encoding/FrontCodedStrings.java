package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.scan.ByteStrings;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Strings that begin as the one before them does, as sorted ones do. They lie in blocks of 16, so finding one takes at
 * most 16 steps. The blocks are themselves a sequence of strings.
 *
 * <pre>
 * tag:1  the blocks, as strings
 * in a block, for each string (dropped * 16 + added:1  the added bytes)
 * </pre>
 *
 * A string is the one before it less its last {@code dropped} bytes, then {@code added} more. A count of 15 or more is
 * written as 15, and the rest of it follows that byte as a varint.
 */
final class FrontCodedStrings implements StringValues {
    private static final int BLOCK_ROWS = 16;
    private static final int COUNT_BITS = 4;
    private static final int LONG_COUNT = (1 << COUNT_BITS) - 1;

    /** Reading one string reads its whole block. */
    private static final int MAX_BLOCK_BYTES = 4096;

    private final StringValues blocks;

    FrontCodedStrings(Sections in, int rows, PageCheck pages) {
        blocks = in.last().strings(Math.ceilDiv(rows, BLOCK_ROWS), pages);
    }

    /** The blocks to encode and {@link #wrap}. Null if one is too long, or if they add up to {@code maxBytes}. */
    static @Nullable ByteStrings blocks(ByteStrings values, BitSet nulls, double maxBytes) {
        ByteStrings blocks = new ByteStrings();
        ByteWriter block = new ByteWriter();
        for (int from = 0; from < values.count(); from += BLOCK_ROWS) {
            block.clear();
            writeBlock(values, nulls, from, Math.min(values.count(), from + BLOCK_ROWS), block);
            if (block.length() > MAX_BLOCK_BYTES || blocks.offset(blocks.count()) + block.length() >= maxBytes) {
                return null;
            }
            blocks.add(block.array(), 0, block.length());
        }
        return blocks;
    }

    private static void writeBlock(ByteStrings values, BitSet nulls, int from, int to, ByteWriter out) {
        byte[] array = values.array();
        int previous = 0;
        int previousLength = 0;
        for (int row = from; row < to; row++) {
            int start = nulls.get(row) ? previous : values.offset(row);
            int length = nulls.get(row) ? previousLength : values.length(row);
            int mismatch = Arrays.mismatch(array, previous, previous + previousLength, array, start, start + length);
            int kept = mismatch < 0 ? length : mismatch;
            int dropped = previousLength - kept;
            int added = length - kept;
            out.fixedByte((Math.min(dropped, LONG_COUNT) << COUNT_BITS) | Math.min(added, LONG_COUNT));
            if (dropped >= LONG_COUNT) {
                out.unsigned(dropped - LONG_COUNT);
            }
            if (added >= LONG_COUNT) {
                out.unsigned(added - LONG_COUNT);
            }
            out.raw(array, start + kept, added);
            previous = start;
            previousLength = length;
        }
    }

    static byte[] wrap(byte[] encodedBlocks) {
        return Encoding.FRONT_CODING.begin().raw(encodedBlocks).toArray();
    }

    @Override
    public int bulkBytes() {
        return blocks.bulkBytes();
    }

    @Override
    public StringReader reader() {
        return new Reader();
    }

    private final class Reader extends RebuildingReader {
        private final StringReader source = blocks.reader();
        private final ByteWriter block = new ByteWriter(0);
        private ByteReader rest = new ByteReader(block.array(), 0, 0);
        private int loaded = -1;
        private int currentRow;
        private int length;

        @Override
        public int seek(int row) {
            int wanted = row / BLOCK_ROWS;
            if (wanted != loaded || row < currentRow) {
                restart(wanted);
            }
            // Forgotten meanwhile, since a failure would leave a step half taken.
            loaded = -1;
            for (; currentRow < row; currentRow++) {
                int counts = rest.fixedByte();
                int kept = length - count((counts >> COUNT_BITS) & LONG_COUNT);
                int added = count(counts & LONG_COUNT);
                System.arraycopy(block.array(), rest.skip(added), current, kept, added);
                length = kept + added;
            }
            loaded = wanted;
            return length;
        }

        private void restart(int wanted) {
            if (wanted != loaded) {
                loaded = -1;
                block.clear();
                Sections.require(source.seek(wanted) <= MAX_BLOCK_BYTES, "a shorter block");
                reserve(source.append(wanted, block));
            }
            rest = new ByteReader(block.array(), 0, block.length());
            currentRow = wanted * BLOCK_ROWS - 1;
            length = 0;
        }

        private int count(int brief) {
            return brief < LONG_COUNT ? brief : LONG_COUNT + Objects.checkIndex(rest.unsignedInt(), MAX_BLOCK_BYTES);
        }
    }
}
