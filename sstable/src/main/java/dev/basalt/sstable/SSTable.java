package dev.basalt.sstable;

import dev.basalt.core.Cache;
import dev.basalt.core.EntryCursor;
import dev.basalt.core.FileCursor;
import dev.basalt.core.Lookup;
import dev.basalt.core.RangeDeletes;
import dev.basalt.core.SortedFile;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.CorruptionException;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** An open SSTable. Any thread may read it, for as long as its owner keeps the mapped file open. */
public final class SSTable implements SortedFile {
    private final MappedFile file;
    private final Footer footer;
    private final Index index;
    private final DataBlocks blocks;
    private final Cache.Slots<KeyFilter> filters;

    private SSTable(MappedFile file, Footer footer, Cache cache) {
        this.file = file;
        this.footer = footer;
        index = new Index(file, footer);
        blocks = new DataBlocks(file, footer, cache);
        filters = cache.slots(index.partitionCount());
    }

    /** Reads the footer and the root of the index. The caller still owns the file. */
    public static SSTable open(MappedFile file, Cache cache) {
        return file.readFooter(in -> new SSTable(file, Footer.read(in), cache));
    }

    @Override
    public boolean find(Lookup lookup) {
        return findEntry(lookup, Index.hasFilters(index.blockCount)) || isDeletedByRange(lookup.key());
    }

    /** As {@link #find}, but without asking the Bloom filter: quicker when the key is likely to be here. */
    public boolean findWithoutFilter(Lookup lookup) {
        return findEntry(lookup, false) || isDeletedByRange(lookup.key());
    }

    private boolean isDeletedByRange(byte[] key) {
        return !footer.deletes().isEmpty() && footer.deletes().covering(key, key.length) != null;
    }

    private boolean findEntry(Lookup lookup, boolean filtered) {
        try {
            int partition = index.partitionOf(lookup.key());
            return partition >= 0
                    && (!filtered || filter(partition).mightContain(lookup.hash()))
                    && findInBlock(index.blockOf(partition, lookup.key()), lookup);
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    private boolean findInBlock(int number, Lookup lookup) {
        Block block = blocks.read(number, index.block(number), Access.POINT);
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

    private KeyFilter filter(int partition) {
        KeyFilter filter = filters.get(partition);
        if (filter != null) {
            return filter;
        }
        Extent extent = index.filter(partition);
        return filters.put(partition, KeyFilter.read(file, extent), extent.length());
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
            Child child = index.block(number);
            return child.firstPosition()
                    + blocks.read(number, child, Access.POINT).countBelow(key);
        });
    }

    @Override
    public byte[] keyAt(int position) {
        Objects.checkIndex(position, entryCount());
        return decoding(() -> {
            int number = index.blockAt(position);
            Child child = index.block(number);
            return blocks.read(number, child, Access.POINT)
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
            new Verifier(file, new Index(file, footer), blocks).verify();
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    @Override
    public void evict() {
        filters.clear();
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
