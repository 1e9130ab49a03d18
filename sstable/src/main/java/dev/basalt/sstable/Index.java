package dev.basalt.sstable;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.Cache;
import dev.basalt.core.io.MappedFile;
import org.jspecify.annotations.Nullable;

/**
 * Finds data blocks, which are numbered from 0 in key order. A root block has an entry for each partition, and a
 * partition is a block with an entry for each of 64 data blocks. The entries' keys are separators: none of a child's
 * keys is below its separator, and all earlier keys are. Any thread may call.
 *
 * <pre>
 * payload in the root        filter:16  child:24
 * payload in a partition     child:24
 * </pre>
 */
final class Index {
    static final int BLOCKS_PER_PARTITION = 64;

    /** So many searches without shortcuts, for each partition, repay making them, even if the cache keeps evicting them. */
    private static final int SEARCHES_BEFORE_SHORTCUTS = 4;

    final int blockCount;
    private final int entryCount;
    private final MappedFile file;
    private final @Nullable Block root;
    /** Those checked so far. A block's fields are final, so threads may race to fill a place. */
    private final @Nullable Block[] partitions;

    private final Cache.Slots<Shortcuts> shortcuts;
    /** A hint that threads race on: a lost update only delays the shortcuts. */
    private int searches;

    Index(MappedFile file, Footer footer, Cache cache) {
        this.shortcuts = cache.slots(1);
        this.file = file;
        blockCount = footer.blockCount();
        entryCount = footer.entryCount();
        int partitionCount = Math.ceilDiv(blockCount, BLOCKS_PER_PARTITION);
        // Ties the count to the file's size before anything is allocated by it.
        Block.require((long) blockCount * Child.BYTES < file.footerOffset(), "the file cannot hold so many blocks");
        root = blockCount == 0 ? null : read(footer.root(), partitionCount);
        partitions = new Block[partitionCount];
    }

    /** A file of one block has no filter: searching the block costs no more, and Guava need not load. */
    static boolean hasFilters(int blockCount) {
        return blockCount > 1;
    }

    int partitionCount() {
        return partitions.length;
    }

    /** The only partition that can hold the key, or -1. */
    int partitionOf(byte[] key) {
        return root == null ? -1 : root.floor(key);
    }

    /** The only block that can hold the key, or -1. */
    int blockOf(byte[] key) {
        int partition = partitionOf(key);
        return partition < 0 ? -1 : blockOf(partition, key);
    }

    int blockOf(int partition, byte[] key) {
        Shortcuts known = shortcuts();
        int block = known == null ? Shortcuts.UNKNOWN : known.blockOf(partition, key);
        return block != Shortcuts.UNKNOWN ? block : searchStored(partition, key, known);
    }

    private int searchStored(int partition, byte[] key, @Nullable Shortcuts known) {
        Block stored = partition(partition);
        if (known != null && known.lacks(partition)) {
            known.add(
                    partition,
                    stored,
                    partition + 1 < partitions.length ? partitionSeparator(partition + 1) : new byte[0]);
        } else if (known == null
                && partitions.length > 1
                && ++searches > SEARCHES_BEFORE_SHORTCUTS * partitions.length) {
            searches = 0;
            Shortcuts empty = new Shortcuts(partitions.length, blockCount);
            shortcuts.put(0, empty, empty.heapBytes());
        }
        return number(partition, stored.floor(key));
    }

    @Nullable
    Shortcuts shortcuts() {
        return shortcuts.get(0);
    }

    void evict() {
        shortcuts.clear();
    }

    /** The last block that can hold a key below {@code key}, or -1. */
    int blockBelow(byte[] key) {
        int partition = root == null ? -1 : root.countBelow(key) - 1;
        return partition < 0 ? -1 : number(partition, partition(partition).countBelow(key) - 1);
    }

    private static int number(int partition, int child) {
        Block.require(child >= 0, "a partition starts above its separator");
        return partition * BLOCKS_PER_PARTITION + child;
    }

    /** The block that holds the entry at a position. */
    int blockAt(int position) {
        int partition = childAt(requireNonNull(root), position);
        return number(partition, childAt(partition(partition), position));
    }

    private static int childAt(Block parent, int position) {
        int low = 0;
        int high = parent.count - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (Child.read(parent, middle).firstPosition() <= position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    Child block(int block) {
        return Child.read(partition(block / BLOCKS_PER_PARTITION), block % BLOCKS_PER_PARTITION);
    }

    byte[] separator(int block) {
        return partition(block / BLOCKS_PER_PARTITION).key(block % BLOCKS_PER_PARTITION);
    }

    /** Reads the root alone. */
    byte[] partitionSeparator(int partition) {
        return requireNonNull(root).key(partition);
    }

    Extent filter(int partition) {
        Block parent = requireNonNull(root);
        return Extent.read(parent.segment, parent.entryEnd(partition) - Child.BYTES - Extent.BYTES);
    }

    Block partition(int partition) {
        Block known = partitions[partition];
        return known != null ? known : readPartition(partition);
    }

    private Block readPartition(int partition) {
        Block parent = requireNonNull(root);
        Child self = Child.read(parent, partition);
        int count = Math.min(BLOCKS_PER_PARTITION, blockCount - partition * BLOCKS_PER_PARTITION);
        Block block = read(self.extent(), count);
        long position = self.firstPosition();
        Block.require(self.count() == count && (partition == 0 ? position == 0 : position > 0), "the root is wrong");
        for (int i = 0; i < count; i++) {
            Child child = Child.read(block, i);
            child.extent().requireInside(file);
            Block.require(
                    child.firstPosition() == position && child.count() > 0 && child.count() <= DataBlocks.MAX_ENTRIES,
                    "the index miscounts a block's entries");
            position += child.count();
        }
        int end =
                partition + 1 < parent.count ? Child.read(parent, partition + 1).firstPosition() : entryCount;
        Block.require(position == end && end <= entryCount, "the index miscounts a partition's entries");
        partitions[partition] = block;
        return block;
    }

    private Block read(Extent extent, int count) {
        extent.checkWithNeighbours(file, "the index");
        return new Block(file.segment(), extent.offset(), extent.length(), count, Block.INDEX_HEAD_BYTES);
    }
}
