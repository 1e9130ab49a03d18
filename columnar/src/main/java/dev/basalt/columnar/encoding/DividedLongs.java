package dev.basalt.columnar.encoding;

import org.jspecify.annotations.Nullable;

/**
 * Values that differ by multiples of one number, such as times in whole minutes: {@code base + divisor * quotient}.
 *
 * <pre>
 * tag:1  base:8  divisor:8  the quotients, as longs
 * </pre>
 */
final class DividedLongs implements LongValues {
    private final long base;
    private final long divisor;
    private final LongValues quotients;
    private final int rows;

    DividedLongs(Sections in, int rows) {
        this.base = in.word();
        this.divisor = in.word();
        this.quotients = in.last().longs(rows);
        this.rows = rows;
    }

    /** Null if the differences have no divisor in common. */
    static byte @Nullable [] encode(long[] values, Cascade inner) {
        long base = values[0];
        long divisor = 0;
        for (int row = 1; row < values.length && divisor != 1; row++) {
            divisor = gcd(values[row] - base, divisor);
        }
        if (divisor == 0 || divisor == 1) {
            return null;
        }
        long[] quotients = new long[values.length];
        for (int row = 0; row < values.length; row++) {
            quotients[row] = (values[row] - base) / divisor;
        }
        return Encoding.COMMON_DIVISOR
                .begin()
                .fixedLong(base)
                .fixedLong(divisor)
                .raw(inner.encode(quotients))
                .toArray();
    }

    /** Euclid's algorithm, which takes any longs, and one step once {@code b} is the answer. */
    private static long gcd(long a, long b) {
        return b == 0 ? Math.abs(a) : gcd(b, a % b);
    }

    @Override
    public long get(int row) {
        return base + divisor * quotients.get(row);
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        quotients.decode(vector, out, scratch);
        for (int i = 0, size = Vectors.size(vector, rows); i < size; i++) {
            out[i] = base + divisor * out[i];
        }
    }

    @Override
    public @Nullable PackedLongs packed() {
        return quotients.packed();
    }
}
