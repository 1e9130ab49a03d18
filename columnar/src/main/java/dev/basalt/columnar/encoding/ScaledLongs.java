package dev.basalt.columnar.encoding;

/** Longs read as doubles, after division by a power of ten. It is a view for scans, and is never stored. */
public final class ScaledLongs implements LongValues {
    private final LongValues digits;
    private final AlpLongs.Scale scale;
    private final int rows;

    public ScaledLongs(LongValues digits, int exponent, int rows) {
        this.digits = digits;
        this.scale = AlpLongs.Scale.of(exponent, false);
        this.rows = rows;
    }

    /** What one long reads as. Their order is kept. */
    public static long scaled(long digits, int exponent) {
        return AlpLongs.Scale.of(exponent, false).stored(digits);
    }

    /** The longs as they are stored. */
    public LongValues digits() {
        return digits;
    }

    /** Turns the first {@code count} of some stored longs into what they read as. */
    public void scale(long[] stored, int count) {
        scale.store(stored, count);
    }

    @Override
    public long get(int row) {
        return scale.stored(digits.get(row));
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        digits.decode(vector, out, scratch);
        scale.store(out, Vectors.size(vector, rows));
    }
}
