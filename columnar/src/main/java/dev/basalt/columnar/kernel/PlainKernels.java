package dev.basalt.columnar.kernel;

/** Loops that any JVM runs well, most of which its compiler turns into vector instructions. */
class PlainKernels implements Kernels {
    private static final int FEW_HOLES = 48;

    @Override
    public String name() {
        return "plain";
    }

    @Override
    public long min(long[] values, int from, int to) {
        long min = Long.MAX_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, values[i]);
        }
        return min;
    }

    @Override
    public long max(long[] values, int from, int to) {
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            max = Math.max(max, values[i]);
        }
        return max;
    }

    @Override
    public long sum(long[] values, int from, int to) {
        long sum = 0;
        for (int i = from; i < to; i++) {
            sum += values[i];
        }
        return sum;
    }

    @Override
    public long magnitude(long[] values, int count) {
        long bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= values[i] ^ (values[i] >> 63);
        }
        return bits;
    }

    @Override
    public void markChanges(long[] values, int count, long[] bitmap) {
        markChanges(values, 1, count, bitmap);
    }

    static void markChanges(long[] values, int from, int to, long[] bitmap) {
        for (int i = from; i < to; i++) {
            if (values[i] != values[i - 1]) {
                bitmap[i >> 6] |= 1L << i;
            }
        }
    }

    @Override
    public boolean appendDigits(long[] values, int count, long low, int bits, int[] numbers) {
        long all = 0;
        for (int i = 0; i < count; i++) {
            all |= values[i] - low;
        }
        for (int i = 0; i < count; i++) {
            numbers[i] = (numbers[i] << bits) | (int) (values[i] - low);
        }
        return all >>> bits == 0;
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
        int holes = 0;
        for (int word = 0; word < words; word++) {
            holes += Long.bitCount(~bitmap[word]);
        }
        if (holes <= FEW_HOLES) {
            copyBetweenHoles(values, words, bitmap, out);
        } else {
            copyEach(values, words, bitmap, out);
        }
    }

    private static void copyBetweenHoles(long[] values, int words, long[] bitmap, long[] out) {
        int from = 0;
        int count = 0;
        for (int word = 0; word < words; word++) {
            for (long holes = ~bitmap[word]; holes != 0; holes &= holes - 1) {
                int hole = word * Long.SIZE + Long.numberOfTrailingZeros(holes);
                System.arraycopy(values, from, out, count, hole - from);
                count += hole - from;
                from = hole + 1;
            }
        }
        System.arraycopy(values, from, out, count, words * Long.SIZE - from);
    }

    private static void copyEach(long[] values, int words, long[] bitmap, long[] out) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            for (long bits = bitmap[word]; bits != 0; bits &= bits - 1) {
                out[count++] = values[word * Long.SIZE + Long.numberOfTrailingZeros(bits)];
            }
        }
    }
}
