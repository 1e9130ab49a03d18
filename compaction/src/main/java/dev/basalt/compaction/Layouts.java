package dev.basalt.compaction;

import dev.basalt.core.RangeSet;
import dev.basalt.model.KeyRange;
import dev.basalt.model.TableOptions;
import java.util.ArrayList;
import java.util.List;

/** Decides which keys of a territory belong in stripes. */
final class Layouts {
    private static final int MAX_SEGMENTS = 16;
    /** Rows cool when a window's writes are below this share of them. */
    private static final double COOLS_BELOW = 0.1;
    /** Stripes warm only well above it, so that a range near the line is not rewritten back and forth. */
    private static final double WARMS_ABOVE = 0.3;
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
        int segments = Math.clamp(own.rowBytes() / minSegmentBytes, 1, Math.min(MAX_SEGMENTS, own.entries()));
        double rows = (double) own.entries() / segments;
        List<KeyRange> cold = new ArrayList<>();
        KeyRange rest = territory.range();
        for (int i = 1; i <= segments; i++) {
            KeyRange segment = rest;
            if (i < segments) {
                byte[] cut = own.file().contents().keyAt((int) ((long) i * own.entries() / segments));
                segment = rest.intersect(KeyRange.before(cut));
                rest = rest.intersect(KeyRange.from(cut));
            }
            if (isCold(segment, rows, territory.isStripes(), nowMillis)) {
                cold.add(segment);
            }
        }
        return new Cold(RangeSet.of(cold), (double) cold.size() / segments);
    }

    private boolean isCold(KeyRange segment, double rows, boolean isStripes, long nowMillis) {
        double writes = heat.writesIn(segment, nowMillis);
        if (isStripes) {
            return writes <= WARMS_ABOVE * rows;
        }
        return writes < COOLS_BELOW * rows
                && heat.unopposedReadsIn(segment, nowMillis) < Math.max(READ_HOT_COUNT, READ_HOT_SHARE * rows);
    }
}
