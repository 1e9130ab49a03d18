package dev.basalt.columnar.kernel;

/**
 * Loops over arrays of longs. Any thread may call. In a bitmap, value {@code i} has bit {@code i % 64} of word
 * {@code i / 64}.
 */
public interface Kernels {
    /** Packed values are dealt out to this many lanes of 64-bit words, so one shift unpacks several of them. */
    int LANES = 16;

    /** The Vector API form if the JVM was started with {@code --add-modules jdk.incubator.vector}, else the plain one. */
    static Kernels best() {
        return KernelChoice.BEST;
    }

    /** "vector" or "plain". */
    String name();

    /** The least of some values, or {@link Long#MAX_VALUE} if there is none. */
    long min(long[] values, int from, int to);

    /** The greatest of some values, or {@link Long#MIN_VALUE} if there is none. */
    long max(long[] values, int from, int to);

    /** The sum of some values, which may wrap. */
    long sum(long[] values, int from, int to);

    /** The bits that any of the first {@code count} values has set, after inverting those that are negative. */
    long magnitude(long[] values, int count);

    /** Sets the bit of each of the first {@code count} values that differs from the one before it. */
    void markChanges(long[] values, int count, long[] bitmap);

    /**
     * Shifts each of the first {@code count} numbers left by {@code bits}, and puts its value less {@code low} in the room
     * made. Returns whether every difference fitted; the numbers of those that did not mean nothing.
     */
    boolean appendDigits(long[] values, int count, long low, int bits, int[] numbers);

    /**
     * Unpacks {@code depth} values of 1 to 64 bits from each lane, and adds {@code base} to them. Word {@code w} of lane
     * {@code l} is {@code words[w * LANES + l]}, and value {@code d} of that lane goes to {@code out[d * LANES + l]}.
     */
    void unpack(long[] words, int width, long base, int depth, long[] out);

    /** Sets the bit of each of the first {@code 64 * words} values that lies in [low, high], which is not empty. */
    void markBetween(long[] values, int words, long low, long high, long[] bitmap);

    /**
     * Copies those of the first {@code 64 * words} values whose bits are set to the start of {@code out}, which has room
     * for them all, set or not. What follows the copies in {@code out} means nothing.
     */
    void compact(long[] values, int words, long[] bitmap, long[] out);
}
