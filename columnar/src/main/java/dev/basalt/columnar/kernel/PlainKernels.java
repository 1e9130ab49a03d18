package dev.basalt.columnar.kernel;

/** Loops with no branch on the data, which any JVM runs well. */
final class PlainKernels implements Kernels {
    @Override
    public String name() {
        return "plain";
    }

    @Override
    public long min(long[] values, int count) {
        long min = Long.MAX_VALUE;
        for (int i = 0; i < count; i++) {
            min = Math.min(min, values[i]);
        }
        return min;
    }

    @Override
    public long max(long[] values, int count) {
        long max = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            max = Math.max(max, values[i]);
        }
        return max;
    }

    @Override
    public void sumInto(long[] values, int count, long[] halves) {
        long high = 0;
        long whole = 0;
        for (int i = 0; i < count; i++) {
            high += values[i] >> 32;
            whole += values[i];
        }
        addHalves(high, whole, halves);
    }

    /** The low halves' sum is below 2^63, so it can be recovered from a whole sum that has wrapped. */
    static void addHalves(long high, long wrappedWhole, long[] halves) {
        halves[0] += high;
        halves[1] += wrappedWhole - (high << 32);
    }

    @Override
    public void unpack(long[] words, int width, long base, int depth, long[] out) {
        long mask = -1L >>> -width;
        for (int step = 0; step < depth; step++) {
            int from = ((step * width) >> 6) * LANES;
            int shift = (step * width) & 63;
            int to = step * LANES;
            if (shift + width <= Long.SIZE) {
                for (int lane = 0; lane < LANES; lane++) {
                    out[to + lane] = base + ((words[from + lane] >>> shift) & mask);
                }
            } else {
                for (int lane = 0; lane < LANES; lane++) {
                    long bits = (words[from + lane] >>> shift) | (words[from + LANES + lane] << -shift);
                    out[to + lane] = base + (bits & mask);
                }
            }
        }
    }

    @Override
    public void markBetween(long[] values, int words, long low, long high, long[] bitmap) {
        // With low moved to the least long, one signed comparison tests both bounds.
        long bias = Long.MIN_VALUE - low;
        long limit = high + bias;
        for (int word = 0; word < words; word++) {
            long bits = 0;
            for (int bit = Long.SIZE - 1; bit >= 0; bit--) {
                bits = (bits << 1) + (values[word * Long.SIZE + bit] + bias <= limit ? 1 : 0);
            }
            bitmap[word] |= bits;
        }
    }

    @Override
    public void compact(long[] values, int words, long[] bitmap, long[] out) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            for (long bits = bitmap[word]; bits != 0; bits &= bits - 1) {
                out[count++] = values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
            }
        }
    }
}
