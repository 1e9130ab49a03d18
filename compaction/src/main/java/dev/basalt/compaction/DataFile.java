package dev.basalt.compaction;

import dev.basalt.columnar.StripeFile;
import dev.basalt.core.Cache;
import dev.basalt.core.FileCursor;
import dev.basalt.core.RefCount;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.KeyRange;
import dev.basalt.model.Schema;
import dev.basalt.sstable.SSTable;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** An open SSTable or stripe file, counted so that it is unmapped when its last reader has gone. */
public final class DataFile {
    private final FileInfo info;
    private final MappedFile mapping;
    private final SortedFile contents;
    private final RefCount refs = new RefCount();
    volatile boolean deleted;

    DataFile(FileInfo info, MappedFile mapping, SortedFile contents) {
        this.info = info;
        this.mapping = mapping;
        this.contents = contents;
    }

    public FileInfo info() {
        return info;
    }

    public Path path() {
        return mapping.path();
    }

    public SortedFile contents() {
        return contents;
    }

    /** The schema that the file names, which for an SSTable of a store's own is none. */
    public RowCodec codec() {
        return contents instanceof StripeFile stripes ? stripes.codec() : ((SSTable) contents).codec();
    }

    MemorySegment bytes() {
        return mapping.segment();
    }

    public RefCount refs() {
        return refs;
    }

    /** Walks forwards for the keys and positions alone. */
    public FileCursor keyCursor(KeyRange range) {
        return contents instanceof StripeFile stripes ? stripes.keyCursor(range) : contents.cursor(range, false);
    }

    /** Walks forwards for a rewrite, which must not copy damage under a fresh checksum. */
    FileCursor checkedCursor(KeyRange range) {
        return contents instanceof SSTable table
                ? table.checkedCursor(range)
                // Opened again, stripes have checked nothing yet, and leave the cache alone.
                : StripeFile.open(mapping, new Cache(0)).cursor(range, false);
    }

    /** Whether these are stripes that can be scanned as they lie: not so once a column is widened to another form. */
    public boolean servesColumnsOf(Schema schema) {
        return contents instanceof StripeFile stripes
                && stripes.codec().schema().columns().stream().allMatch(stored -> {
                    int index = schema.indexOfId(stored.id());
                    return index < 0
                            || stored.type()
                                    .isStoredLike(schema.columns().get(index).type());
                });
    }

    void close() {
        // A reader that the store's close has overtaken holds the mapping for the length of one checksum.
        while (mapping.segment().scope().isAlive()) {
            try {
                mapping.close();
            } catch (IllegalStateException inUse) {
                LockSupport.parkNanos(10_000);
            }
        }
        contents.evict();
    }
}
