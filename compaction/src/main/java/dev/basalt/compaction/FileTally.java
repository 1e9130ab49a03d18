package dev.basalt.compaction;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Gathers, entry by entry, what the manifest says of a file. */
final class FileTally {
    /** Keeps a file of empty keys and values from growing without end. */
    private static final int ENTRY_OVERHEAD_BYTES = 4;

    private final ExpiryForecast expiry;
    private int tombstones;
    private long rowBytes;
    private int largestValueBytes;

    FileTally(long nowMillis) {
        this.expiry = new ExpiryForecast(nowMillis);
    }

    long rowBytes() {
        return rowBytes;
    }

    void add(EntryCursor entry) {
        int bytes = ENTRY_OVERHEAD_BYTES + entry.keyLength() + Math.max(0, entry.valueLength());
        add(bytes, entry.valueLength());
        if (entry.isTombstone()) {
            tombstones++;
        } else if (entry.expiresAt() != Mutation.NEVER) {
            expiry.add(entry.expiresAt(), bytes);
        }
    }

    /** For values that never expire. */
    void add(long bytes, int largestValue) {
        rowBytes += bytes;
        largestValueBytes = Math.max(largestValueBytes, largestValue);
    }

    FileInfo describe(long number, FileKind kind, MappedFile mapping, SortedFile contents) {
        List<KeyRange> parts =
                new ArrayList<>(contents.rangeDeletes().within(KeyRange.all()).ranges());
        if (contents.entryCount() > 0) {
            parts.add(KeyRange.closed(contents.keyAt(0), contents.keyAt(contents.entryCount() - 1)));
        }
        return new FileInfo(
                number,
                ThreadLocalRandom.current().nextLong(),
                kind,
                mapping.segment().byteSize(),
                mapping.fingerprint(),
                parts.stream().reduce(KeyRange::span).orElseThrow(),
                contents.entryCount(),
                tombstones,
                rowBytes,
                largestValueBytes,
                expiry.reclaimAt(rowBytes));
    }
}
