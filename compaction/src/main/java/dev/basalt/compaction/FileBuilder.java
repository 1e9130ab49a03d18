package dev.basalt.compaction;

import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.RangeSet;
import dev.basalt.core.SortedFileWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.RowFormat;
import dev.basalt.sstable.SSTableWriter;
import org.jspecify.annotations.Nullable;

/** Writes one data file. Closing it unfinished leaves nothing behind. */
final class FileBuilder implements AutoCloseable {
    private final DataFiles files;
    private final FileKind kind;
    private final long number;
    private final FileOutput out;
    private final SortedFileWriter writer;
    private final FileTally tally;

    /** Writes stripes of {@code stripeFormat}, or an SSTable if that is null. */
    FileBuilder(DataFiles files, @Nullable RowFormat stripeFormat, boolean compressRows, long nowMillis) {
        this.files = files;
        this.kind = stripeFormat == null ? FileKind.SSTABLE : FileKind.STRIPES;
        this.number = files.takeNumber();
        this.tally = new FileTally(nowMillis);
        this.out = new FileOutput(files.directory(), kind.fileName(number), kind);
        this.writer = stripeFormat == null
                ? new SSTableWriter(out, compressRows)
                : new StripeWriter(out, stripeFormat, files.bufferBytes());
    }

    long rowBytes() {
        return tally.rowBytes();
    }

    void add(EntryCursor entry) {
        writer.add(entry);
        tally.add(entry);
    }

    DataFile finish(RangeSet deletes) {
        if (writer instanceof SSTableWriter rows) {
            rows.setRangeDeletes(deletes);
        }
        writer.finish();
        return files.openWritten(number, kind, tally);
    }

    @Override
    public void close() {
        out.close();
    }
}
