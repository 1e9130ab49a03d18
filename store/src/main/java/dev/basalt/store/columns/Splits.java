package dev.basalt.store.columns;

import dev.basalt.columnar.StripeFile;
import dev.basalt.core.Cache;
import dev.basalt.core.filter.ScanRequest;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import dev.basalt.scan.BatchCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One scan's splits, each a block of a source. They are planned by one thread, at a cost for each source and none for
 * each block. Then any thread may open them, and does the work of masking its own.
 */
public final class Splits {

    private final RowFormat format;
    private final Images images;
    private final NavigableMap<Integer, Part> byFirstSplit = new TreeMap<>();
    private int count;

    /** The positions that the scan reads of one source. */
    private record Part(Source source, int from, int to, List<Newer> newer) {}

    private record Newer(Source source, Cache.Slots<Mask> masks) {}

    public Splits(Sources sources, RowFormat format) {
        this.format = format;
        this.images = new Images(format, sources.imageBytesPerScan());
    }

    /** Adds a range of a source, less what any of the newer ones overrides. */
    public void add(Source source, KeyRange range, List<Source> newer) {
        int from = source.positionOf(range.start());
        int to = source.positionAfter(range);
        if (from < to) {
            List<Newer> masking = new ArrayList<>(newer.size());
            for (Source above : newer) {
                if (above.bounds().overlaps(source.bounds())) {
                    masking.add(new Newer(above, above.masksOf(source)));
                }
            }
            byFirstSplit.put(count, new Part(source, from, to, masking));
            count += source.blockOf(to - 1) - source.blockOf(from) + 1;
        }
    }

    public int count() {
        return count;
    }

    public BatchCursor open(int index, ScanRequest request) {
        Map.Entry<Integer, Part> found = Objects.requireNonNull(byFirstSplit.floorEntry(index));
        Part part = found.getValue();
        Source source = part.source;
        int block = source.blockOf(part.from) + index - found.getKey();
        int from = Math.max(part.from, source.blockStart(block));
        int to = Math.min(part.to, source.blockStart(block + 1));
        long[] masked = masked(part, block);
        StripeFile stripes = source instanceof FileSource file ? file.stripesServing(format.schema()) : null;
        return stripes != null
                ? stripes.scan(request, from, to, masked)
                : new ImageScan(images, request, source, from, to, masked);
    }

    /** A bitmap of the block's overridden rows, or null if there are none. */
    private static long @Nullable [] masked(Part part, int block) {
        int rows = part.source.blockStart(block + 1) - part.source.blockStart(block);
        long[] masked = null;
        for (Newer newer : part.newer) {
            Mask mask = newer.masks.get(block);
            if (mask == null) {
                mask = Mask.of(part.source, block, newer.source);
                newer.masks.put(block, mask, mask.bytes());
            }
            if (!mask.isEmpty()) {
                masked = masked != null ? masked : new long[Math.ceilDiv(rows, Long.SIZE)];
                mask.addTo(masked);
            }
        }
        return masked;
    }
}
