package dev.basalt.sstable;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Mutation;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.Limits;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One decoded entry of a data block, reused from entry to entry by one thread.
 *
 * <pre>
 * payload   [expiresAt:8]  value           or, with LARGE:  [expiresAt:8]  extent:16
 * </pre>
 */
final class Entry {
    static final int TOMBSTONE = 0x20;
    static final int EXPIRES = 0x40;
    static final int LARGE = 0x80;
    /** No value of this size or less lies outside its block. */
    static final int SMALL_VALUE_BYTES = 2 << 10;

    long tailAt;
    int suffixLength;
    long expiresAt;
    int valueLength;
    /** In the block's segment. */
    long valueAt;
    /** Null unless the value lies outside the block. */
    @Nullable
    Extent large;

    void read(Block block, int index) {
        long at = block.entryAt(index);
        int tag = block.tag(at);
        suffixLength = block.suffixLength(at, tag);
        tailAt = Block.tailAt(at, tag);
        valueAt = tailAt + block.tailLength(suffixLength);
        valueLength = (int) (block.entryEnd(index) - valueAt);
        Block.require(valueLength >= 0, "a key runs out of its entry");
        expiresAt = Mutation.NEVER;
        large = null;
        if ((tag & ~Block.LONG_SUFFIX) != 0) {
            readFlagged(block.segment, tag);
        }
    }

    private void readFlagged(MemorySegment segment, int tag) {
        if ((tag & TOMBSTONE) != 0) {
            Block.require(valueLength == 0 && (tag & (EXPIRES | LARGE)) == 0, "a tombstone has a payload");
            valueLength = EntryCursor.TOMBSTONE;
            return;
        }
        if ((tag & EXPIRES) != 0) {
            Block.require(valueLength >= Long.BYTES, "an expiry runs out of its entry");
            expiresAt = segment.get(MappedFile.LONG, valueAt);
            valueAt += Long.BYTES;
            valueLength -= Long.BYTES;
        }
        if ((tag & LARGE) != 0) {
            Block.require(valueLength == Extent.BYTES, "a large value's extent has the wrong size");
            large = Extent.read(segment, valueAt);
            valueLength = large.length();
            Block.require(
                    valueLength > SMALL_VALUE_BYTES && valueLength <= Limits.VALUE_BYTES,
                    "a large value's length is out of range");
        }
    }
}
