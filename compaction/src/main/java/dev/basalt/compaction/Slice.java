package dev.basalt.compaction;

import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFile;
import dev.basalt.model.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * The part of a file that still belongs to a run. Compaction takes a key range out of a file by narrowing its slice,
 * so it can move one range down to the base without rewriting the rest.
 *
 * @param entries how many of the file's entries lie within the bounds
 */
public record Slice(DataFile file, KeyRange bounds, int entries) {
    public static Slice whole(DataFile file) {
        return new Slice(file, file.info().bounds(), file.info().entries());
    }

    /** What lies in {@code range}, or null if that is neither an entry nor a range delete. */
    public @Nullable Slice within(KeyRange range) {
        if (range.encloses(bounds)) {
            return this;
        }
        KeyRange part = bounds.intersect(range);
        if (part.isEmpty()) {
            return null;
        }
        SortedFile contents = file.contents();
        Slice slice = new Slice(file, part, contents.positionAfter(part) - contents.positionOf(part.start()));
        return slice.entries == 0 && slice.rangeDeletes().isEmpty() ? null : slice;
    }

    /** Whether it is a whole file that deletes nothing, as those of the base must be. */
    boolean fitsBase() {
        return equals(whole(file))
                && file.info().tombstones() == 0
                && rangeDeletes().isEmpty();
    }

    public RangeSet rangeDeletes() {
        return file.contents().rangeDeletes().within(bounds);
    }

    /** Estimated, as if the file's entries were all of one size. */
    public long rowBytes() {
        return shareOf(file.info().rowBytes());
    }

    /** The part of one of the file's totals that falls to this slice, by its count of entries. */
    public long shareOf(long total) {
        int all = file.info().entries();
        return entries == all ? total : (long) Math.ceil((double) total * entries / all);
    }
}
