package dev.basalt.compaction;

import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFile;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.RowFormat;
import dev.basalt.model.KeyRange;
import dev.basalt.sstable.SSTableWriter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one data file and gathers its {@link FileInfo}. Closing it unfinished leaves nothing behind. */
final class FileBuilder implements AutoCloseable {
    /** Keeps a file of empty keys and values from growing without end. */
    private static final int ENTRY_OVERHEAD_BYTES = 4;

    private final DataFiles files;
    private final FileKind kind;
    private final long number;
    private final FileOutput out;
    private final SortedFileWriter writer;
    private final ExpiryForecast expiry;
    private int tombstones;
    private long rowBytes;
    private int largestValueBytes;

    /** Writes stripes of {@code stripeFormat}, or an SSTable if that is null. */
    FileBuilder(DataFiles files, @Nullable RowFormat stripeFormat, boolean compressRows, long nowMillis) {
        this.files = files;
        this.kind = stripeFormat == null ? FileKind.SSTABLE : FileKind.STRIPES;
        this.number = files.takeNumber();
        this.expiry = new ExpiryForecast(nowMillis);
        this.out = new FileOutput(files.directory(), kind.fileName(number), kind);
        this.writer = stripeFormat == null
                ? new SSTableWriter(out, compressRows)
                : new StripeWriter(out, stripeFormat, files.bufferBytes());
    }

    long rowBytes() {
        return rowBytes;
    }

    void add(EntryCursor entry) {
        writer.add(entry);
        int bytes = ENTRY_OVERHEAD_BYTES + entry.keyLength() + Math.max(0, entry.valueLength());
        rowBytes += bytes;
        largestValueBytes = Math.max(largestValueBytes, entry.valueLength());
        if (entry.isTombstone()) {
            tombstones++;
        } else if (entry.expiresAt() != Mutation.NEVER) {
            expiry.add(entry.expiresAt(), bytes);
        }
    }

    DataFile finish(RangeSet deletes) {
        if (writer instanceof SSTableWriter rows) {
            rows.setRangeDeletes(deletes);
        }
        writer.finish();
        try {
            return files.open(
                    kind.fileName(number),
                    kind,
                    (mapping, contents) -> new FileInfo(
                            number,
                            kind,
                            mapping.segment().byteSize(),
                            mapping.fingerprint(),
                            bounds(contents, deletes),
                            contents.entryCount(),
                            tombstones,
                            rowBytes,
                            largestValueBytes,
                            expiry.reclaimAt(rowBytes)));
        } catch (RuntimeException e) {
            files.delete(kind.fileName(number));
            throw e;
        }
    }

    private static KeyRange bounds(SortedFile contents, RangeSet deletes) {
        List<KeyRange> parts = new ArrayList<>(deletes.ranges());
        if (contents.entryCount() > 0) {
            parts.add(KeyRange.closed(contents.keyAt(0), contents.keyAt(contents.entryCount() - 1)));
        }
        return parts.stream().reduce(KeyRange::span).orElseThrow();
    }

    @Override
    public void close() {
        out.close();
    }
}
