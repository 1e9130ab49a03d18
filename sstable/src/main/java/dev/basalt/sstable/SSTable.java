package dev.basalt.sstable;

import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.RangeDeletes;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.MappedFile;
import dev.basalt.core.row.RowCodec;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** An open SSTable. Any thread may read it, for as long as its owner keeps the mapped file open. */
public final class SSTable implements SortedFile {
    /** From this credit on, keys are found so often that asking the filter first costs more than it saves. */
    private static final int CREDIT_TO_SKIP_FILTER = 12;

    private static final int MAX_CREDIT = 16;
    /** A search in vain costs about as much as this many probes of the filter. */
    private static final int COST_OF_MISS = 4;
    /** One key in this many moves the credit, so that threads rarely write to one place. */
    private static final int CREDIT_SAMPLING = 16;

    private final MappedFile file;
    private final Footer footer;
    private final Index index;
    private final DataBlocks blocks;
    private final KeyFilters filters;
    /** A hint that threads race on: no answer depends on it. */
    private int credit;

    private SSTable(MappedFile file, Footer footer, Cache cache) {
        this.file = file;
        this.footer = footer;
        index = new Index(file, footer, cache);
        blocks = new DataBlocks(file, footer, index, cache);
        filters = new KeyFilters(file, index);
    }

    /** Reads the footer and the root of the index. The caller still owns the file. */
    public static SSTable open(MappedFile file, Cache cache) {
        return file.readFooter(in -> new SSTable(file, Footer.read(in), cache));
    }

    /** The schema that the offline writer recorded, or else {@link RowCodec#RAW}. */
    public RowCodec codec() {
        return footer.codec();
    }

    @Override
    public boolean find(Lookup lookup) {
        boolean found = findEntry(lookup, credit < CREDIT_TO_SKIP_FILTER);
        if (lookup.hash() % CREDIT_SAMPLING == 0) {
            int next = Math.clamp(found ? credit + 1L : (long) credit - COST_OF_MISS, 0, MAX_CREDIT);
            if (next != credit) {
                credit = next;
            }
        }
        return found || isDeletedByRange(lookup.key());
    }

    private boolean isDeletedByRange(byte[] key) {
        return !footer.deletes().isEmpty() && footer.deletes().covering(key, key.length) != null;
    }

    private boolean findEntry(Lookup lookup, boolean filtered) {
        try {
            int partition = index.partitionOf(lookup.key());
            return partition >= 0
                    && (!filtered || filters.mightContain(partition, lookup))
                    && findInBlock(index.blockOf(partition, lookup.key()), lookup);
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    private boolean findInBlock(int number, Lookup lookup) {
        Block block = blocks.read(number, Access.POINT);
        int found = block.search(lookup.key());
        if (found < 0) {
            return false;
        }
        Entry entry = new Entry();
        entry.read(block, found);
        if (entry.large != null) {
            blocks.checkLargeValue(entry.large, Access.POINT);
        }
        if (entry.valueLength != EntryCursor.TOMBSTONE) {
            blocks.copyValue(block, entry, 0, lookup.found(entry.valueLength, entry.expiresAt), 0, entry.valueLength);
        }
        return true;
    }

    @Override
    public FileCursor cursor(KeyRange range, boolean reverse) {
        return decoding(() -> new TableCursor(file, index, blocks, range, reverse, false));
    }

    /** A forward cursor for compaction. It checks each block and large value afresh, and does not fill the cache. */
    public FileCursor checkedCursor(KeyRange range) {
        return decoding(() -> new TableCursor(file, index, blocks, range, false, true));
    }

    @Override
    public RangeDeletes rangeDeletes() {
        return footer.deletes();
    }

    @Override
    public int entryCount() {
        return footer.entryCount();
    }

    @Override
    public int positionOf(byte[] key) {
        return decoding(() -> {
            int number = index.blockBelow(key);
            if (number < 0) {
                return 0;
            }
            return index.block(number).firstPosition()
                    + blocks.read(number, Access.POINT).countBelow(key);
        });
    }

    @Override
    public byte[] keyAt(int position) {
        Objects.checkIndex(position, entryCount());
        return decoding(() -> {
            int number = index.blockAt(position);
            Child child = index.block(number);
            return blocks.read(number, Access.POINT)
                    .key(Objects.checkIndex(position - child.firstPosition(), child.count()));
        });
    }

    /** One key between each two blocks. The blocks of a damaged index partition make a single part. */
    @Override
    public List<byte[]> partBoundaries() {
        List<byte[]> boundaries = new ArrayList<>();
        for (int partition = 0; partition < index.partitionCount(); partition++) {
            boundaries.addAll(separatorsIn(partition));
        }
        return boundaries.isEmpty() ? boundaries : boundaries.subList(1, boundaries.size());
    }

    private List<byte[]> separatorsIn(int partition) {
        try {
            return decoding(() -> {
                Block block = index.partition(partition);
                return IntStream.range(0, block.count).mapToObj(block::key).toList();
            });
        } catch (CorruptionException reportedWhenThePartIsRead) {
            return decoding(() -> List.of(index.partitionSeparator(partition)));
        }
    }

    @Override
    public void verify() {
        try {
            new Verifier(file, new Index(file, footer, new Cache(0)), blocks).verify();
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    @Override
    public void evict() {

        index.evict();
        blocks.evict();
    }

    private <T> T decoding(Supplier<T> read) {
        try {
            return read.get();
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    /** Names the root's offset, since every read starts from there. */
    private RuntimeException malformed(RuntimeException cause) {
        return file.malformed(footer.root().offset(), cause);
    }
}
