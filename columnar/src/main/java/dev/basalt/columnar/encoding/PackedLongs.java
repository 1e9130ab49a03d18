package dev.basalt.columnar.encoding;

import static dev.basalt.columnar.kernel.Kernels.LANES;

import dev.basalt.columnar.kernel.Kernels;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Frame of reference: each vector's values less their minimum, in as few bits as the largest needs. Value {@code i} lies
 * in lane {@code i % 16}, from that lane's bit {@code i / 16 * width}, and the lanes' words alternate.
 *
 * <pre>
 * tag:1  for each vector (base:8  firstWord * 256 + width:4)  words:8 each
 * </pre>
 */
public final class PackedLongs implements LongValues {
    private static final Kernels KERNELS = Kernels.best();
    private static final int FRAME_BYTES = Long.BYTES + Integer.BYTES;

    private final MemorySegment frames;
    private final MemorySegment words;
    private final int rows;

    PackedLongs(Sections in, int rows) {
        this.frames = in.next((long) FRAME_BYTES * Vectors.count(rows));
        this.words = in.rest();
        this.rows = rows;
    }

    /** What is taken from a vector's values, and the bits that hold the rest. */
    record Frame(long base, int width) {
        static Frame holding(long[] values, int vector) {
            Range range = Range.ofVector(values, vector);
            return new Frame(range.min(), range.width());
        }
    }

    static byte[] encode(long[] values) {
        Frame[] frames = new Frame[Vectors.count(values.length)];
        Arrays.setAll(frames, vector -> Frame.holding(values, vector));
        return write(values, frames, Encoding.FRAME_OF_REFERENCE.begin()).toArray();
    }

    /** Writes all but the tag. Each value fits its vector's frame. */
    static ByteWriter write(long[] values, Frame[] frames, ByteWriter out) {
        int wordCount = 0;
        for (int vector = 0; vector < frames.length; vector++) {
            out.fixedLong(frames[vector].base).fixedInt((wordCount << Byte.SIZE) | frames[vector].width);
            wordCount += wordCount(Math.ceilDiv(Vectors.size(vector, values.length), LANES), frames[vector].width);
        }
        long at = out.extend(wordCount * Long.BYTES);
        MemorySegment target = MemorySegment.ofArray(out.array());
        for (int vector = 0; vector < frames.length; vector++) {
            Frame frame = frames[vector];
            if (frame.width > 0) {
                long[] words = pack(
                        values, Vectors.firstRow(vector), Vectors.size(vector, values.length), frame.base, frame.width);
                MemorySegment.copy(words, 0, target, MappedFile.LONG, at, words.length);
                at += (long) words.length * Long.BYTES;
            }
        }
        return out;
    }

    private static long[] pack(long[] values, int from, int count, long base, int width) {
        long[] words = new long[wordCount(Math.ceilDiv(count, LANES), width)];
        for (int slot = 0; slot < count; slot++) {
            long excess = values[from + slot] - base;
            int bit = slot / LANES * width;
            int word = wordOf(slot, bit);
            words[word] |= excess << bit;
            if (straddles(bit, width)) {
                words[word + LANES] |= excess >>> -bit;
            }
        }
        return words;
    }

    private static int wordCount(int depth, int width) {
        return Math.ceilDiv(depth * width, Long.SIZE) * LANES;
    }

    private static int wordOf(int slot, int bitInLane) {
        return (bitInLane >> 6) * LANES + (slot & (LANES - 1));
    }

    private static boolean straddles(int bitInLane, int width) {
        return (bitInLane & 63) + width > Long.SIZE;
    }

    /** The word in which a row's bits begin, or 0 if it has none. */
    public long firstWord(int row) {
        int place = frames.get(MappedFile.INT, (long) FRAME_BYTES * Vectors.of(row) + Long.BYTES);
        int width = place & 0xFF;
        long word = (long) (place >>> Byte.SIZE) + wordOf(row, Vectors.slot(row) / LANES * width);
        return width == 0 ? 0 : words.get(MappedFile.LONG, word * Long.BYTES);
    }

    /** The value of a row of this vector that has all its bits set. */
    long highest(int vector) {
        long frame = (long) FRAME_BYTES * vector;
        return frames.get(MappedFile.LONG, frame) + Range.mask(frames.get(MappedFile.INT, frame + Long.BYTES) & 0xFF);
    }

    @Override
    public PackedLongs packed() {
        return this;
    }

    @Override
    public long get(int row) {
        long frame = (long) FRAME_BYTES * Vectors.of(row);
        return frames.get(MappedFile.LONG, frame) + excess(row, frames.get(MappedFile.INT, frame + Long.BYTES));
    }

    @Override
    public long find(long value, long within, boolean distinct) {
        int from = Span.start(within);
        int to = Span.end(within);
        if (from >= to || Vectors.of(from) != Vectors.of(to - 1)) {
            return LongValues.super.find(value, within, distinct);
        }
        long frame = (long) FRAME_BYTES * Vectors.of(from);
        long base = frames.get(MappedFile.LONG, frame);
        int place = frames.get(MappedFile.INT, frame + Long.BYTES);
        int first = firstAtLeast(value, from, to, base, place);
        if (first == to || base + excess(first, place) != value) {
            return Span.of(first, first);
        }
        return Span.of(
                first,
                distinct
                        ? first + 1
                        : value == Long.MAX_VALUE ? to : firstAtLeast(value + 1, first + 1, to, base, place));
    }

    private int firstAtLeast(long value, int from, int to, long base, int place) {
        int low = from;
        for (int left = to - from; left > 0; left >>= 1) {
            // The one choice is a move, not a branch that would guess wrong half the time.
            low += base + excess(low + (left >> 1), place) < value ? (left + 1) >> 1 : 0;
        }
        return low;
    }

    private long excess(int row, int place) {
        int width = place & 0xFF;
        if (width == 0) {
            return 0;
        }
        int bit = Vectors.slot(row) / LANES * width;
        long word = (long) (place >>> Byte.SIZE) + wordOf(row, bit);
        // With no straddle the same word is read again, and the mask removes it: cheaper than a branch that guesses
        // wrong.
        long last = word + (straddles(bit, width) ? LANES : 0);
        long bits = (words.get(MappedFile.LONG, word * Long.BYTES) >>> bit)
                | (words.get(MappedFile.LONG, last * Long.BYTES) << -bit);
        return bits & (-1L >>> -width);
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        long frame = (long) FRAME_BYTES * vector;
        long base = frames.get(MappedFile.LONG, frame);
        int place = frames.get(MappedFile.INT, frame + Long.BYTES);
        int width = place & 0xFF;
        int size = Vectors.size(vector, rows);
        if (width == 0) {
            Arrays.fill(out, 0, size, base);
            return;
        }
        Sections.require(width <= Long.SIZE, "a width of at most 64 bits");
        int depth = Math.ceilDiv(size, LANES);
        // One bulk copy costs less than a segment's checks would at every load of the kernel.
        long offset = (long) (place >>> Byte.SIZE) * Long.BYTES;
        MemorySegment.copy(words, MappedFile.LONG, offset, scratch, 0, wordCount(depth, width));
        KERNELS.unpack(scratch, width, base, depth, out);
    }
}
