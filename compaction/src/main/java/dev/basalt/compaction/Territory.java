package dev.basalt.compaction;

import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFile;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The keys that settle into one base file, and what lies above them. A table's territories cover all keys.
 *
 * @param own the base file, or null where new ones will begin
 * @param above the parts of the upper runs that lie in the range
 */
record Territory(KeyRange range, @Nullable Slice own, List<Slice> above) {

    private static final int PROBES = 32;

    /** Each base file owns the gap after it, except that a large last file leaves appended keys to new files. */
    static List<Territory> of(Tree tree, long largeFileBytes) {
        List<Slice> base = tree.base().slices();
        List<Territory> territories = new ArrayList<>();
        byte[] start = {};
        for (int i = 0; i <= base.size() && start != null; i++) {
            Slice own = i < base.size() ? base.get(i) : null;
            byte[] end = null;
            if (i + 1 < base.size()) {
                end = base.get(i + 1).bounds().start();
            } else if (own != null && own.rowBytes() >= largeFileBytes) {
                end = own.bounds().end();
            }
            KeyRange range = KeyRange.between(start, end);
            territories.add(new Territory(
                    range,
                    own,
                    tree.upper().stream()
                            .flatMap(run -> run.within(range).slices().stream())
                            .toList()));
            start = end;
        }
        return territories;
    }

    boolean isStripes() {
        return own != null && own.file().info().isStripes();
    }

    long ownBytes() {
        return own == null ? 0 : own.rowBytes();
    }

    long ownEntries() {
        return own == null ? 0 : own.entries();
    }

    long bytes() {
        return ownBytes() + above.stream().mapToLong(Slice::rowBytes).sum();
    }

    long entries() {
        return ownEntries() + above.stream().mapToLong(Slice::entries).sum();
    }

    long tombstones() {
        return above.stream()
                .mapToLong(slice -> slice.shareOf(slice.file().info().tombstones()))
                .sum();
    }

    boolean hasDeletes() {
        return tombstones() > 0
                || above.stream().anyMatch(slice -> !slice.rangeDeletes().isEmpty());
    }

    /** How large the changes above are beside the base file: by bytes, or by the rows they may replace or delete. */
    double pressure() {
        if (own == null) {
            return above.isEmpty() ? 0 : Double.MAX_VALUE;
        }
        // A tombstone frees a whole row and slows every scan, so it weighs more than a write.
        long rows = entries() - ownEntries() + tombstones();
        List<KeyRange> deletes = above.stream()
                .flatMap(slice -> slice.rangeDeletes().ranges().stream())
                .toList();
        for (KeyRange deleted : RangeSet.of(deletes).ranges()) {
            Slice gone = own.within(deleted);
            rows += gone == null ? 0 : 2L * gone.entries();
        }
        return Math.max((double) rows / own.entries(), (double) (bytes() - ownBytes()) / ownBytes());
    }

    /** The share of the changes above that replace or delete a row of the base file, by a sample; 1 with none. */
    double shareReplacing() {
        int probed = 0;
        int found = 0;
        for (Slice slice : above) {
            SortedFile newer = slice.file().contents();
            int first = newer.positionOf(slice.bounds().start());
            int probes = Math.min(slice.entries(), Math.ceilDiv(PROBES, above.size()));
            for (int i = 0; i < probes; i++, probed++) {
                found += ownHolds(newer.keyAt(first + (int) ((2L * i + 1) * slice.entries() / (2L * probes)))) ? 1 : 0;
            }
        }
        return probed == 0 ? 1 : (double) found / probed;
    }

    private boolean ownHolds(byte[] key) {
        return own != null && own.file().keyCursor(KeyRange.closed(key, key)).next();
    }

    /** Whether a file that lies mostly or wholly in the range has enough expired to be worth rewriting. */
    boolean hasExpired(long nowMillis) {
        return (own != null && own.file().info().reclaimAt() <= nowMillis)
                || above.stream()
                        .anyMatch(slice ->
                                slice.file().info().reclaimAt() <= nowMillis && slice.rowBytes() * 10 >= ownBytes());
    }

    /** A value past a stripe's limit keeps its file in rows. */
    boolean fitsStripes() {
        return own == null || isStripes() || own.file().info().largestValueBytes() <= StripeWriter.MAX_VALUE_BYTES;
    }

    /** Whether the changes above, however few, may have replaced values that are a good part of the base file. */
    boolean mayHideLargeValues() {
        return own != null && 4 * pressure() * own.entries() * own.file().info().largestValueBytes() >= ownBytes();
    }
}
