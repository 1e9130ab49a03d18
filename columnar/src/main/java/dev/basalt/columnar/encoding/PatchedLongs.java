package dev.basalt.columnar.encoding;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Frame of reference in too few bits for the outliers, which are patched. A patched row has all its packed bits set, so
 * a get seldom looks for a patch that is not there.
 *
 * <pre>
 * tag:1  {@link Patches}  {@link PackedLongs} with no tag
 * </pre>
 */
final class PatchedLongs implements LongValues {
    /** For the time that applying one patch takes. */
    private static final int PATCH_PRICE_BITS = 12;

    private static final int SAMPLES = 16;

    /** Values are counted in this many buckets on each side of their median. */
    private static final int BUCKETS = 128;

    /** The middle half of the values spans up to two to this power of buckets. */
    private static final int QUARTILE_BITS = 4;

    private final Patches patches;
    private final PackedLongs packed;

    PatchedLongs(Sections in, int rows) {
        patches = new Patches(in, rows);
        packed = new PackedLongs(in, rows);
    }

    /** Null if no vector gains by patches. */
    static byte @Nullable [] encode(long[] values, Aim aim) {
        double patchBits = RowList.SLOT_BITS + Range.of(values).width() + aim.price(PATCH_PRICE_BITS, Byte.SIZE);
        PackedLongs.Frame[] frames = new PackedLongs.Frame[Vectors.count(values.length)];
        long[] inliers = values.clone();
        BitSet patched = new BitSet(values.length);
        for (int vector = 0; vector < frames.length; vector++) {
            frames[vector] = cheapestFrame(values, vector, patchBits);
            long base = frames[vector].base();
            long mask = Range.mask(frames[vector].width());
            for (int row = Vectors.firstRow(vector), to = Vectors.endRow(vector, values.length); row < to; row++) {
                if (((values[row] - base) & ~mask) != 0) {
                    inliers[row] = base + mask;
                    patched.set(row);
                }
            }
        }
        return patched.isEmpty()
                ? null
                : PackedLongs.write(inliers, frames, Patches.write(values, patched, Encoding.PATCHED.begin()))
                        .toArray();
    }

    /** Slides a window of each width over a histogram of the values around their median. */
    private static PackedLongs.Frame cheapestFrame(long[] values, int vector, double patchBits) {
        PackedLongs.Frame best = PackedLongs.Frame.holding(values, vector);
        int from = Vectors.firstRow(vector);
        int size = Vectors.size(vector, values.length);
        long[] sample = new long[SAMPLES];
        Arrays.setAll(sample, i -> values[from + (i * size + i * i) / SAMPLES % size]);
        Arrays.sort(sample);
        long median = sample[SAMPLES / 2];
        int shift = Math.max(0, Range.bits(sample[SAMPLES * 3 / 4] - sample[SAMPLES / 4]) - QUARTILE_BITS);
        int[] upTo = cumulativeCounts(values, from, from + size, median, shift);
        int fullWidth = best.width();
        double leastBits = (double) fullWidth * size;
        for (int width = shift, span = 1; span <= BUCKETS && width < fullWidth; width++, span *= 2) {
            int start = 0;
            int held = 0;
            for (int first = 1 - span; first <= 0; first++) {
                int count = upTo[BUCKETS + first + span - 1] - upTo[BUCKETS + first - 1];
                if (count > held) {
                    held = count;
                    start = first;
                }
            }
            double bits = (double) width * size + (size - held) * patchBits;
            if (bits < leastBits && size - held <= Patches.MAX_PER_VECTOR) {
                leastBits = bits;
                best = new PackedLongs.Frame(median + ((long) start << shift), width);
            }
        }
        return best;
    }

    /** How many values lie in each bucket or an earlier one. The first and last buckets take all that lie beyond. */
    private static int[] cumulativeCounts(long[] values, int from, int to, long median, int shift) {
        int[] counts = new int[2 * BUCKETS + 1];
        for (int row = from; row < to; row++) {
            counts[BUCKETS + (int) Math.max(-BUCKETS, Math.min(BUCKETS, (values[row] - median) >> shift))]++;
        }
        for (int bucket = 1; bucket < counts.length; bucket++) {
            counts[bucket] += counts[bucket - 1];
        }
        return counts;
    }

    @Override
    public long get(int row) {
        long value = packed.get(row);
        return value == packed.highest(Vectors.of(row)) ? patches.get(row, value) : value;
    }

    @Override
    public void decode(int vector, long[] out, long[] scratch) {
        packed.decode(vector, out, scratch);
        patches.apply(vector, out, scratch);
    }

    @Override
    public PackedLongs packed() {
        return packed;
    }
}
