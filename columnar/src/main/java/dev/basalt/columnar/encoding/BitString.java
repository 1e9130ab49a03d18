package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;

/**
 * Values less their minimum, packed one after another. Unlike {@link PackedLongs} it has no lanes to pad, and no frames to read,
 * but is slow to decode. So it suits short sequences and tables.
 *
 * <pre>
 * tag:1  base:8  width:1  words:8 each
 * </pre>
 */
final class BitString implements LongValues {
    private final long base;
    private final int width;
    private final long mask;
    private final MemorySegment words;
    private final int rows;

    BitString(Sections in, int rows) {
        this.base = in.word();
        this.width = in.small(Long.SIZE);
        this.mask = Range.mask(width);
        this.words = in.next((long) wordCount(rows, width) * Long.BYTES);
        this.rows = rows;
    }

    static byte[] encode(long[] values) {
        return write(values, Encoding.BIT_STRING.begin()).toArray();
    }

    /** Writes all but the tag. */
    static ByteWriter write(long[] values, ByteWriter out) {
        Range range = values.length == 0 ? new Range(0, 0) : Range.of(values);
        return writeWords(
                values, range.min(), range.width(), out.fixedLong(range.min()).fixedByte(range.width()));
    }

    static ByteWriter writeWords(long[] values, long base, int width, ByteWriter out) {
        long word = 0;
        int used = 0;
        for (long value : values) {
            word |= (value - base) << used;
            used += width;
            if (used >= Long.SIZE) {
                out.fixedLong(word);
                used -= Long.SIZE;
                word = used == 0 ? 0 : (value - base) >>> (width - used);
            }
        }
        return used == 0 ? out : out.fixedLong(word);
    }

    static int wordCount(int values, int width) {
        return Math.ceilDiv(values * width, Long.SIZE);
    }

    /**
     * Copies the words that hold values {@code from} up to {@code to} into {@code target}, starting at word {@code at}.
     * Returns the bit of {@code target} at which the first value begins.
     */
    static int copyWords(MemorySegment words, int width, int from, int to, long[] target, int at) {
        int first = (from * width) >> 6;
        MemorySegment.copy(words, MappedFile.LONG, (long) first * Long.BYTES, target, at, wordCount(to, width) - first);
        return at * Long.SIZE + ((from * width) & 63);
    }

    /** The 64 bits from a bit of some words, which go on for at least one word more. */
    static long bitsAt(long[] words, int bit) {
        return (words[bit >> 6] >>> bit) | (words[(bit >> 6) + 1] << 1 << ~bit);
    }

    int width() {
        return width;
    }

    /** As {@link #copyWords}, for {@link #valueAt}. */
    int copy(int from, int to, long[] target, int at) {
        return copyWords(words, width, from, to, target, at);
    }

    long valueAt(long[] copied, int bit) {
        return base + (bitsAt(copied, bit) & mask);
    }

    @Override
    public long get(int row) {
        if (width == 0) {
            return base;
        }
        int bit = row * width;
        long low = words.get(MappedFile.LONG, (long) (bit >> 6) * Long.BYTES);
        long high = words.get(MappedFile.LONG, (long) ((bit + width - 1) >> 6) * Long.BYTES);
        return base + (((low >>> bit) | (high << 1 << ~bit)) & mask);
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        int size = Vectors.size(vector, rows);
        int bit = copy(Vectors.firstRow(vector), Vectors.endRow(vector, rows), scratch, 0);
        for (int i = 0; i < size; i++, bit += width) {
            out[i] = valueAt(scratch, bit);
        }
    }
}
