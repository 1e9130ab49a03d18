package dev.basalt.compaction;

import dev.basalt.core.RangeSet;
import dev.basalt.model.KeyRange;
import dev.basalt.model.TableOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** Decides which keys of a territory belong in stripes. */
final class Layouts {
    private static final int MAX_SEGMENTS = 16;
    /** A segment has the rows of this many samples. A smaller one would be judged by chance, and shatter its file. */
    private static final int MIN_SAMPLES_PER_SEGMENT = 64;
    /** Rows cool when a window's writes are below this share of them. */
    private static final double COOLS_BELOW = 0.1;
    /** Stripes warm only well above it, so that a range near the line is not rewritten back and forth. */
    private static final double WARMS_ABOVE = 0.3;
    /**
     * An insert changes no row, and only makes its file due for a rewrite sooner, which is slower in stripes. In a table
     * that is scanned by column, that is worth paying, and inserts count for nothing.
     */
    private static final double HEAT_PER_INSERT = 1.0 / 3;

    /** Rows stay rows when a window's reads by key pass this share of them, and this count. */
    private static final double READ_HOT_SHARE = 0.25;

    private static final int READ_HOT_COUNT = 4 * Heat.READ_SAMPLING;

    /** The keys to write as stripes, and their share of the territory's base file. */
    record Cold(RangeSet keys, double share) {
        static final Cold NONE = new Cold(RangeSet.EMPTY, 0);
    }

    private final Heat heat;
    private final long minSegmentBytes;

    Layouts(Heat heat, long minSegmentBytes) {
        this.heat = heat;
        this.minSegmentBytes = minSegmentBytes;
    }

    Cold choose(Territory territory, TableOptions.LayoutPolicy policy, long nowMillis) {
        if (policy == TableOptions.LayoutPolicy.ROWS || !territory.fitsStripes()) {
            return Cold.NONE;
        }
        if (policy == TableOptions.LayoutPolicy.COLUMNS) {
            return new Cold(RangeSet.of(List.of(territory.range())), 1);
        }
        Slice own = territory.own();
        if (own == null || (!territory.isStripes() && !heat.coversWholeWindow(nowMillis))) {
            return Cold.NONE;
        }
        List<KeyRange> segments = segments(territory.range(), own, nowMillis);
        double rows = (double) own.entries() / segments.size();
        double weight = heatPerWrite(territory, nowMillis);
        ToDoubleFunction<KeyRange> written = segment -> weight * heat.writesIn(segment, nowMillis) / rows;
        List<KeyRange> cold = segments.stream()
                .filter(segment -> written.applyAsDouble(segment) <= WARMS_ABOVE)
                .filter(segment -> territory.isStripes()
                        || heat.unopposedReadsIn(segment, nowMillis) < Math.max(READ_HOT_COUNT, READ_HOT_SHARE * rows))
                .toList();
        // What is not plainly hot cools together, or writes spread evenly near the line would leave a patchwork.
        if (!territory.isStripes()
                && cold.stream().mapToDouble(written).average().orElse(0) >= COOLS_BELOW) {
            cold = cold.stream()
                    .filter(segment -> written.applyAsDouble(segment) == 0)
                    .toList();
        }
        return new Cold(RangeSet.of(cold), (double) cold.size() / segments.size());
    }

    private double heatPerWrite(Territory territory, long nowMillis) {
        if (heat.writesIn(territory.range(), nowMillis) == 0) {
            return 1;
        }
        double replacing = territory.shareReplacing();
        return replacing + (1 - replacing) * (heat.isScannedByColumn(nowMillis) ? 0 : HEAT_PER_INSERT);
    }

    /** Cuts the range into parts that hold equal shares of the file's rows. */
    private List<KeyRange> segments(KeyRange range, Slice own, long nowMillis) {
        long bySamples = (long) (own.entries() / (MIN_SAMPLES_PER_SEGMENT * heat.writesPerSample(nowMillis)));
        int count = Math.clamp(Math.min(own.rowBytes() / minSegmentBytes, bySamples), 1, MAX_SEGMENTS);
        List<KeyRange> segments = new ArrayList<>();
        byte[] start = range.start();
        for (int i = 1; i < count; i++) {
            byte[] cut = own.file().contents().keyAt((int) ((long) i * own.entries() / count));
            segments.add(KeyRange.between(start, cut));
            start = cut;
        }
        segments.add(KeyRange.between(start, range.end()));
        return segments;
    }
}
