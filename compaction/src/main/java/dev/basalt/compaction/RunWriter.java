package dev.basalt.compaction;

import static java.util.Objects.requireNonNull;

import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.RangeSet;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;

/**
 * Writes a sorted stream of one table's entries as files of about the target size. It returns open, synced files whose
 * one reference the caller holds; if it fails, it leaves none behind.
 */
public final class RunWriter {
    private static final int ENTRIES_PER_CANCEL_CHECK = 1024;

    private final DataFiles files;
    private final RowFormat format;
    private final boolean compressRows;
    private final long targetFileBytes;
    private final long nowMillis;
    private final BooleanSupplier cancelled;
    private boolean keepsExpired;

    /** Once {@code cancelled} says so, a write under way ends with a {@link CancellationException}. */
    public RunWriter(
            DataFiles files,
            RowFormat format,
            boolean compressRows,
            long targetFileBytes,
            long nowMillis,
            BooleanSupplier cancelled) {
        this.files = files;
        this.format = format;
        this.compressRows = compressRows;
        this.targetFileBytes = targetFileBytes;
        this.nowMillis = nowMillis;
        this.cancelled = cancelled;
    }

    /** For files that will lie above others, where an expired value must hide older ones, and stripes have no tombstones. */
    public RunWriter keepingExpired() {
        keepsExpired = true;
        return this;
    }

    /** For a run with older ones below it, where a deleted or expired key must go on hiding its older values. */
    public List<Slice> writeUpper(EntryCursor entries, RangeSet deletes, long expectedBytes) {
        return write(entries, deletes, RangeSet.EMPTY, true, expectedBytes);
    }

    /** For the base, where the keys in {@code cold} become stripes, except that a value too large for one begins rows. */
    public List<Slice> writeBase(EntryCursor entries, RangeSet cold, long expectedBytes) {
        return write(entries, RangeSet.EMPTY, cold, false, expectedBytes);
    }

    private List<Slice> write(
            EntryCursor entries, RangeSet deletes, RangeSet cold, boolean keepTombstones, long expectedBytes) {
        // Files of equal size, with slack so that a rough estimate leaves no sliver at the end.
        long fileBytes = Math.max(
                targetFileBytes / 2, expectedBytes / Math.max(1, Math.ceilDiv(expectedBytes, targetFileBytes)));
        fileBytes += fileBytes / 8;
        Survivors survivors = new Survivors(entries, keepTombstones);
        List<Slice> written = new ArrayList<>();
        try {
            boolean more = survivors.next();
            byte[] start = {};
            while (more || (written.isEmpty() && !deletes.isEmpty())) {
                KeyRange stripes = more ? cold.covering(survivors.key(), survivors.keyLength()) : null;
                KeyRange sameLayout = stripes != null || !more
                        ? stripes
                        : cold.complement().covering(survivors.key(), survivors.keyLength());
                boolean asStripes = stripes != null && survivors.fitsStripe();
                try (FileBuilder file = new FileBuilder(files, asStripes ? format : null, compressRows, nowMillis)) {
                    while (more
                            && file.rowBytes() < fileBytes
                            && (!asStripes || survivors.fitsStripe())
                            && !requireNonNull(sameLayout).endsBy(survivors.key(), survivors.keyLength())) {
                        file.add(survivors);
                        more = survivors.next();
                    }
                    // Range deletes are clipped where files are cut, so that the files of a run never overlap.
                    KeyRange territory = KeyRange.between(start, more ? survivors.copyKey() : null);
                    written.add(Slice.whole(file.finish(deletes.within(territory))));
                    start = more ? survivors.copyKey() : start;
                }
            }
            return written;
        } catch (RuntimeException | Error e) {
            files.discard(written);
            throw e;
        }
    }

    /** The entries worth writing, with each expired value turned into a tombstone. */
    private final class Survivors extends EntryCursor {
        private final EntryCursor entries;
        private final boolean keepTombstones;
        private int seen;

        Survivors(EntryCursor entries, boolean keepTombstones) {
            this.entries = entries;
            this.keepTombstones = keepTombstones;
        }

        boolean fitsStripe() {
            return valueLength <= StripeWriter.MAX_VALUE_BYTES;
        }

        @Override
        public boolean next() {
            return standOnSurvivor(entries.next());
        }

        @Override
        public boolean skipTo(byte[] boundary) {
            return standOnSurvivor(entries.skipTo(boundary));
        }

        private boolean standOnSurvivor(boolean moved) {
            for (boolean more = moved; more; more = entries.next()) {
                if (++seen % ENTRIES_PER_CANCEL_CHECK == 0 && cancelled.getAsBoolean()) {
                    throw new CancellationException();
                }
                mirror(entries);
                if (keepsExpired ? !isTombstone() : isLiveAt(nowMillis)) {
                    return true;
                }
                if (keepTombstones) {
                    valueLength = TOMBSTONE;
                    expiresAt = Mutation.NEVER;
                    return true;
                }
            }
            return false;
        }

        @Override
        public void readValue(int from, byte[] target, int targetOffset, int length) {
            entries.readValue(from, target, targetOffset, length);
        }
    }
}
