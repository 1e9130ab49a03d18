package dev.basalt.bulk.load;

import dev.basalt.columnar.StripeWriter;
import dev.basalt.core.Mutation;
import dev.basalt.core.Tasks;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.Directory;
import dev.basalt.model.Limits;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sorts any number of entries in bounded memory. While one chunk fills, another thread sorts the one before and adds
 * it to a single scratch file as a run. The runs are then merged from a mapping of that file.
 */
public final class EntrySorter implements AutoCloseable {
    private static final long MAX_CHUNK_BYTES = 32 << 20;

    private final Directory directory;
    private final String name;
    private final long chunkBytes;
    private final Directory.AppendFile file;
    private final List<Long> runEnds = new ArrayList<>();
    private SortChunk filling = new SortChunk();
    private SortChunk spare = new SortChunk();
    private CompletableFuture<?> spilling = CompletableFuture.completedFuture(null);
    private @Nullable Arena mapping;
    private long count;
    private long bytes;
    private long largestEntryBytes;
    private boolean anyExpires;

    /** Creates the scratch file, which {@link #close()} deletes. */
    public EntrySorter(Directory directory, String name) {
        this(directory, name, Math.min(MAX_CHUNK_BYTES, Runtime.getRuntime().maxMemory() / 16));
    }

    EntrySorter(Directory directory, String name, long chunkBytes) {
        this.directory = directory;
        this.name = name;
        this.chunkBytes = chunkBytes;
        file = directory.create(name);
    }

    /** Entries are numbered from 0 as they come. */
    public void add(ByteWriter key, ByteWriter value, long expiresAt) {
        Limits.check(key.length(), Limits.KEY_BYTES, "bytes in a key");
        Limits.check(value.length(), Limits.VALUE_BYTES, "bytes in a row");
        filling.add(key, value, expiresAt, count++);
        largestEntryBytes = Math.max(largestEntryBytes, key.length() + value.length());
        anyExpires |= expiresAt != Mutation.NEVER;
        if (filling.fills(chunkBytes)) {
            spill();
        }
    }

    private void spill() {
        Tasks.result(spilling);
        SortChunk full = filling;
        filling = spare;
        spare = full;
        bytes += full.recordBytes();
        runEnds.add(bytes);
        spilling = CompletableFuture.runAsync(() -> full.drainTo(file, full.sort()), Tasks.OWN_THREAD);
    }

    public long count() {
        return count;
    }

    /** About the size of the entries in row form. */
    long rowBytes() {
        return bytes - (SortChunk.HEADER_BYTES - Integer.BYTES) * count;
    }

    /** Whether all entries are plainly fit for {@link BatchStripes}. */
    boolean fitsBatches() {
        return !anyExpires && largestEntryBytes < StripeWriter.MAX_VALUE_BYTES / 2;
    }

    /** Ends the adding. The cursor lasts until {@link #close()}. */
    @SuppressWarnings("MustBeClosedChecker") // Closed with the sorter.
    public SortedEntries sorted(SortedEntries.Watcher watcher) {
        if (!filling.isEmpty()) {
            spill();
        }
        Tasks.result(spilling);
        file.close();
        filling = new SortChunk();
        spare = filling;
        mapping = Arena.ofConfined();
        try (Directory.InputFile runs = directory.open(name)) {
            return new SortedEntries(runs.map(mapping), runEnds, watcher);
        }
    }

    @Override
    public void close() {
        // A failure has been reported already, or gives way to the one that is closing the sorter.
        spilling.exceptionally(_ -> null).join();
        try (file;
                Arena _ = mapping) {
            mapping = null;
        } finally {
            directory.delete(name);
        }
    }
}
