package dev.basalt.sstable;

import static java.util.Objects.requireNonNull;

import dev.basalt.core.FileCursor;
import dev.basalt.core.Keys;
import dev.basalt.core.io.MappedFile;
import dev.basalt.model.KeyRange;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Walks an SSTable in either direction. The index decides which blocks the range needs, and no other is touched. */
final class TableCursor extends FileCursor {
    /** After a seek, this many blocks are fetched one by one before the scan counts as long enough for read-ahead. */
    private static final int SHORT_SCAN_BLOCKS = 4;

    private final MappedFile file;
    private final Index index;
    private final DataBlocks blocks;
    private final KeyRange range;
    private final boolean reverse;
    private final boolean checked;
    private final int firstBlock;
    private final int lastBlock;
    private final Entry entry = new Entry();

    private @Nullable Block block;
    private int blockNumber;

    private int blocksSinceSeek;
    /** Negative until it is asked for, which only masks do. */
    private int firstPosition;

    private int current;
    // The block's entries that are still to come.
    private int from;
    private int to;
    private @Nullable Extent checkedValue;

    TableCursor(MappedFile file, Index index, DataBlocks blocks, KeyRange range, boolean reverse, boolean checked) {
        this.file = file;
        this.index = index;
        this.blocks = blocks;
        this.range = range;
        this.reverse = reverse;
        this.checked = checked;
        byte[] end = range.end();
        if (range.isEmpty()) {
            firstBlock = 0;
            lastBlock = -1;
        } else {
            firstBlock = Math.max(0, index.blockOf(range.start()));
            lastBlock = end == null ? index.blockCount - 1 : index.blockBelow(end);
        }
        blockNumber = reverse ? lastBlock + 1 : firstBlock - 1;
    }

    @Override
    public boolean next() {
        try {
            while (from >= to) {
                if (!enter(reverse ? blockNumber - 1 : blockNumber + 1)) {
                    return false;
                }
            }
            current = reverse ? --to : from++;
            Block in = requireNonNull(block);
            entry.read(in, current);
            keyLength = in.prefixLength + entry.suffixLength;
            makeRoomForKey(keyLength);
            in.copySuffix(current, entry.tailAt, entry.suffixLength, key);
            valueLength = entry.valueLength;
            expiresAt = entry.expiresAt;
            if (entry.large != null) {
                // The caller allocates by the length before it reads.
                entry.large.requireInside(file);
            }
            return true;
        } catch (RuntimeException e) {
            throw malformed(e);
        }
    }

    @Override
    public boolean skipTo(byte[] boundary) {
        if (reverse ? Keys.compare(boundary, range.start()) <= 0 : range.endsBy(boundary, boundary.length)) {
            return false;
        }
        try {
            if (!narrowTo(boundary)) {
                int target = reverse ? index.blockBelow(boundary) : index.blockOf(boundary);
                if (reverse ? target < blockNumber : target > blockNumber) {
                    blocksSinceSeek = Math.abs(target - blockNumber) == 1 ? blocksSinceSeek : 0;
                    if (!enter(target)) {
                        return false;
                    }
                    narrowTo(boundary);
                }
            }
        } catch (RuntimeException e) {
            throw malformed(e);
        }
        return next();
    }

    /** Drops the block's entries on the near side of the boundary, and tells whether any are left. */
    private boolean narrowTo(byte[] boundary) {
        if (block == null) {
            return false;
        }
        int below = block.countBelow(boundary);
        if (reverse) {
            to = Math.min(to, below);
        } else {
            from = Math.max(from, below);
        }
        return from < to;
    }

    private boolean enter(int number) {
        if (number < firstBlock || number > lastBlock) {
            return false;
        }

        blocksSinceSeek++;
        Block entered = blocks.read(number, access());
        byte[] end = range.end();
        from = number == firstBlock ? entered.countBelow(range.start()) : 0;
        to = number == lastBlock && end != null ? entered.countBelow(end) : entered.count;
        makeRoomForKey(entered.prefixLength);
        entered.copyPrefix(key);
        block = entered;
        blockNumber = number;
        firstPosition = -1;
        return true;
    }

    private Access access() {
        return checked ? Access.CHECKED : blocksSinceSeek <= SHORT_SCAN_BLOCKS ? Access.POINT : Access.SCAN;
    }

    private void makeRoomForKey(int length) {
        if (key.length < length + Block.SLACK_BYTES) {
            key = Arrays.copyOf(key, 2 * length + 4 * Block.SLACK_BYTES);
        }
    }

    @Override
    public void readValue(int offset, byte[] target, int targetOffset, int length) {
        Objects.checkFromIndexSize(offset, length, valueLength);
        Extent large = entry.large;
        if (large != null && !large.equals(checkedValue)) {
            blocks.checkLargeValue(large, access());
            checkedValue = large;
        }
        blocks.copyValue(requireNonNull(block), entry, offset, target, targetOffset, length);
    }

    @Override
    public int position() {
        if (firstPosition < 0) {
            firstPosition = index.block(blockNumber).firstPosition();
        }
        return firstPosition + current;
    }

    /** Names the last block that could be entered. */
    private RuntimeException malformed(RuntimeException cause) {
        return file.malformed(block == null ? 0 : block.offset(), cause);
    }
}
