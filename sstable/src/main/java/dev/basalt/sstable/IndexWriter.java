package dev.basalt.sstable;

import dev.basalt.core.Keys;
import dev.basalt.core.RangeSet;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.row.RowCodec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Builds a file's {@link Index} and filters, and holds them until the data has been written. */
final class IndexWriter {
    /** The filter is empty in a file that has none. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared or shared.
    private record Partition(byte[] separator, int firstPosition, int count, ByteWriter block, ByteWriter filter) {}

    private final List<Partition> partitions = new ArrayList<>();
    private final BlockBuilder partition = new BlockBuilder(Block.INDEX_HEAD_BYTES);
    /** Of the keys in the open partition, whose filter can be sized only once they are counted. */
    private long[] hashes = new long[16];

    private int hashCount;
    private int entryCount;
    private int blockCount;
    private long heldBytes;

    void addKey(byte[] key, int length) {
        if (hashCount == hashes.length) {
            hashes = Arrays.copyOf(hashes, 2 * hashCount);
        }
        hashes[hashCount++] = Keys.hash(key, length);
    }

    /** Records the block that holds the last {@code count} keys. */
    void addBlock(byte[] separator, Extent extent, int count) {
        new Child(extent, entryCount, count).writeTo(partition.add(separator, separator.length, 0));
        entryCount = Math.addExact(entryCount, count);
        blockCount++;
        if (partition.count() == Index.BLOCKS_PER_PARTITION) {
            closePartition();
        }
    }

    long bytes() {
        return heldBytes + partition.pendingBytes() + hashCount;
    }

    private void closePartition() {
        Partition closed = new Partition(
                partition.firstKey(),
                entryCount - hashCount,
                partition.count(),
                new ByteWriter(),
                Index.hasFilters(blockCount) ? KeyFilters.build(hashes, hashCount) : new ByteWriter());
        partition.finishInto(closed.block());
        partitions.add(closed);
        heldBytes += (long) closed.block().length() + closed.filter().length();
        hashCount = 0;
    }

    /** Writes the partitions, the filters and the root, and returns the footer that leads to them. */
    Footer finish(FileOutput out, boolean compressed, RangeSet deletes, RowCodec codec) {
        if (blockCount == 0) {
            return new Footer(0, 0, compressed, new Extent(0, 0, 0), deletes, codec);
        }
        if (partition.count() > 0) {
            closePartition();
        }
        List<Child> children = new ArrayList<>();
        for (Partition each : partitions) {
            children.add(new Child(Extent.append(out, each.block()), each.firstPosition(), each.count()));
        }
        BlockBuilder root = new BlockBuilder(Block.INDEX_HEAD_BYTES);
        for (int i = 0; i < partitions.size(); i++) {
            Partition each = partitions.get(i);
            ByteWriter payload = root.add(each.separator(), each.separator().length, 0);
            children.get(i).writeTo(Extent.append(out, each.filter()).writeTo(payload));
        }
        ByteWriter encoded = new ByteWriter();
        root.finishInto(encoded);
        return new Footer(entryCount, blockCount, compressed, Extent.append(out, encoded), deletes, codec);
    }
}
