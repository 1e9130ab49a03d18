package dev.basalt.sstable;

import dev.basalt.core.Cache;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/** Hands out a file's data blocks and large values, each checked on first touch. Any thread may call. */
final class DataBlocks {
    static final int MAX_ENTRIES = 128;

    private final MappedFile file;
    private final Index index;
    /** Null in a file written without compression. */
    private final Cache.@Nullable Slots<Block> expanded;
    // Threads race on these bits. A lost update only has something checked twice.
    private final long[] checkedBlocks;
    /** A bit for each stretch of the file that is too short for two large values to start in. */
    private final long[] checkedValues;

    DataBlocks(MappedFile file, Footer footer, Index index, Cache cache) {
        this.index = index;
        this.file = file;
        expanded = footer.compressed() ? cache.slots(footer.blockCount()) : null;
        checkedBlocks = bits(footer.blockCount());
        checkedValues = bits(file.footerOffset() / Entry.SMALL_VALUE_BYTES);
    }

    private static long[] bits(long highest) {
        return new long[Math.toIntExact(highest / Long.SIZE + 1)];
    }

    Block read(int number, Access access) {
        Shortcuts known = index.shortcuts();
        if (known != null && expanded == null && access != Access.CHECKED && isSet(checkedBlocks, number)) {
            long offset = known.offset(number);
            if (offset != Shortcuts.UNKNOWN) {
                return new Block(
                        file.segment(), offset, known.length(number), known.count(number), Block.DATA_HEAD_BYTES);
            }
        }
        return readStored(number, access);
    }

    private static boolean isSet(long[] bits, long bit) {
        return (bits[(int) (bit >>> 6)] & (1L << bit)) != 0;
    }

    private Block readStored(int number, Access access) {
        Cache.Slots<Block> cached = access == Access.CHECKED ? null : expanded;
        Block block = cached == null ? null : cached.get(number);
        if (block != null) {
            return block;
        }
        Child child = index.block(number);
        Extent extent = child.extent();
        check(checkedBlocks, number, extent, access, "a data block");
        if (expanded == null || !Compression.isCompressed(file, extent)) {
            return new Block(file.segment(), extent.offset(), extent.length(), child.count(), Block.DATA_HEAD_BYTES);
        }
        byte[] plain = Compression.expand(file, extent);
        block = new Block(
                MemorySegment.ofArray(plain),
                0,
                plain.length - Block.SLACK_BYTES,
                child.count(),
                Block.DATA_HEAD_BYTES);
        return cached == null ? block : cached.put(number, block, plain.length);
    }

    void checkLargeValue(Extent value, Access access) {
        value.requireInside(file);
        check(checkedValues, value.offset() / Entry.SMALL_VALUE_BYTES, value, access, "a large value");
    }

    private void check(long[] checked, long bit, Extent extent, Access access, String what) {
        int word = (int) (bit >>> 6);
        if (!isSet(checked, bit) || access == Access.CHECKED) {
            // Cleared first, so that damage found afresh is not served to later readers.
            checked[word] &= ~(1L << bit);
            extent.check(file, access == Access.POINT, what);
            checked[word] |= 1L << bit;
        }
    }

    /** Copies part of an entry's value. A large one must have been checked. */
    void copyValue(Block block, Entry entry, int from, byte[] target, int targetOffset, int length) {
        Extent large = entry.large;
        if (large == null) {
            MemorySegment.copy(
                    block.segment, ValueLayout.JAVA_BYTE, entry.valueAt + from, target, targetOffset, length);
        } else {
            MemorySegment.copy(
                    file.segment(), ValueLayout.JAVA_BYTE, large.offset() + from, target, targetOffset, length);
        }
    }

    void evict() {
        if (expanded != null) {
            expanded.clear();
        }
    }
}
