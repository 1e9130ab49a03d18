package dev.basalt.columnar.kernel;

import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** Each method is one small loop: this code is slow until the optimising compiler has it, and needs it all inlined. */
final class VectorKernels extends PlainKernels {
    private static final VectorSpecies<Long> SPECIES =
            LongVector.SPECIES_PREFERRED.length() <= LANES ? LongVector.SPECIES_PREFERRED : LongVector.SPECIES_512;
    private static final int STEP = SPECIES.length();

    private VectorKernels() {}

    /** Returns the interface, so that verifying a caller does not load this class. */
    static Kernels create() {
        return new VectorKernels();
    }

    @Override
    public String name() {
        return "vector";
    }

    @Override
    public long min(long[] values, int from, int to) {
        LongVector least = LongVector.broadcast(SPECIES, Long.MAX_VALUE);
        int i = from;
        for (int end = from + SPECIES.loopBound(to - from); i < end; i += STEP) {
            least = least.min(LongVector.fromArray(SPECIES, values, i));
        }
        return Math.min(least.reduceLanes(VectorOperators.MIN), super.min(values, i, to));
    }

    @Override
    public long max(long[] values, int from, int to) {
        LongVector greatest = LongVector.broadcast(SPECIES, Long.MIN_VALUE);
        int i = from;
        for (int end = from + SPECIES.loopBound(to - from); i < end; i += STEP) {
            greatest = greatest.max(LongVector.fromArray(SPECIES, values, i));
        }
        return Math.max(greatest.reduceLanes(VectorOperators.MAX), super.max(values, i, to));
    }

    @Override
    public long sum(long[] values, int from, int to) {
        LongVector sums = LongVector.zero(SPECIES);
        int i = from;
        for (int end = from + SPECIES.loopBound(to - from); i < end; i += STEP) {
            sums = sums.add(LongVector.fromArray(SPECIES, values, i));
        }
        return sums.reduceLanes(VectorOperators.ADD) + super.sum(values, i, to);
    }

    @Override
    public void markChanges(long[] values, int count, long[] bitmap) {
        int whole = Math.max(STEP, SPECIES.loopBound(count));
        markChanges(values, 1, Math.min(STEP, count), bitmap);
        for (int i = STEP; i < whole; i += STEP) {
            LongVector before = LongVector.fromArray(SPECIES, values, i - 1);
            bitmap[i >> 6] |= LongVector.fromArray(SPECIES, values, i)
                            .compare(VectorOperators.NE, before)
                            .toLong()
                    << i;
        }
        markChanges(values, whole, count, bitmap);
    }

    @Override
    public void unpack(long[] words, int width, long base, int depth, long[] out) {
        if (width == Long.SIZE) {
            super.unpack(words, width, base, depth, out);
            return;
        }
        LongVector mask = LongVector.broadcast(SPECIES, -1L >>> -width);
        LongVector bases = LongVector.broadcast(SPECIES, base);
        for (int lane = 0; lane < LANES; lane += STEP) {
            // The bits that are still to be taken stay in a register, so each word is loaded once.
            int word = lane;
            int left = Long.SIZE;
            LongVector rest = LongVector.fromArray(SPECIES, words, word);
            for (int at = lane, end = depth * LANES; at < end; at += LANES) {
                LongVector bits = rest;
                if (left >= width) {
                    rest = rest.lanewise(VectorOperators.LSHR, width);
                } else {
                    word += LANES;
                    LongVector next = LongVector.fromArray(SPECIES, words, word);
                    bits = bits.or(next.lanewise(VectorOperators.LSHL, left));
                    rest = next.lanewise(VectorOperators.LSHR, width - left);
                    left += Long.SIZE;
                }
                left -= width;
                bits.and(mask).add(bases).intoArray(out, at);
            }
        }
    }

    @Override
    public void markBetween(long[] values, int words, long low, long high, long[] bitmap) {
        LongVector bias = LongVector.broadcast(SPECIES, Long.MIN_VALUE - low);
        LongVector limit = bias.add(high);
        for (int word = 0; word < words; word++) {
            long bits = 0;
            for (int bit = 0; bit < Long.SIZE; bit += STEP) {
                LongVector next = LongVector.fromArray(SPECIES, values, word * Long.SIZE + bit);
                bits |= next.add(bias).compare(VectorOperators.LE, limit).toLong() << bit;
            }
            bitmap[word] |= bits;
        }
    }

    @Override
    public void compact(long[] values, int words, long[] bitmap, long[] out) {
        if (STEP < 4) {
            // Processors with 128-bit vectors mostly have no instruction for this.
            super.compact(values, words, bitmap, out);
            return;
        }
        int count = 0;
        for (int i = 0; i < words * Long.SIZE; i += STEP) {
            long bits = (bitmap[i >> 6] >>> i) & ((1L << STEP) - 1);
            LongVector.fromArray(SPECIES, values, i)
                    .compress(VectorMask.fromLong(SPECIES, bits))
                    .intoArray(out, count);
            count += Long.bitCount(bits);
        }
    }
}
