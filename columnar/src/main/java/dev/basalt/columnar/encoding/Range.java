package dev.basalt.columnar.encoding;

/** The least and greatest of some longs. */
record Range(long min, long max) {
    static Range of(long[] values, int from, int to) {
        // Not the kernels: they take two passes, and are slow until compiled, which a short job never sees.
        long min = Long.MAX_VALUE;
        long max = Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
        }
        return new Range(min, max);
    }

    static Range of(long[] values) {
        return of(values, 0, values.length);
    }

    static Range ofVector(long[] values, int vector) {
        return of(values, Vectors.firstRow(vector), Vectors.endRow(vector, values.length));
    }

    /** The bits that an unsigned number needs. */
    static int bits(long unsigned) {
        return Long.SIZE - Long.numberOfLeadingZeros(unsigned);
    }

    /** A word with its lowest 0 to 64 bits set. */
    static long mask(int width) {
        return width == 0 ? 0 : -1L >>> -width;
    }

    /** The bits that each value needs once the least is taken from it. */
    int width() {
        return bits(max - min);
    }
}
