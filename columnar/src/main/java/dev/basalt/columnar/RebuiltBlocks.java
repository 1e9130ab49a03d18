package dev.basalt.columnar;

import dev.basalt.columnar.encoding.StringReader;
import dev.basalt.columnar.json.PathTree;
import dev.basalt.core.Cache;
import dev.basalt.core.io.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * Blocks of one chunk's split documents, put together again and kept in the cache, as decompressed frames are. A block is
 * rebuilt once gets have spent as much on its rows one by one, and only into a cache that is less than half full, so
 * gets all over a large table neither slow down nor push anything out. Any thread may call.
 */
final class RebuiltBlocks {
    private static final int BLOCK_ROWS = 32;
    private static final int MAX_BLOCK_BYTES = 128 << 10;

    private final SplitValues values;
    private final Cache.Slots<Block> blocks;

    /** Threads race on these counts. A lost update only delays a block. */
    private final byte[] gets;

    /** A row that is not split has no bytes here. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Block(byte[] bytes, int[] starts) {}

    RebuiltBlocks(SplitValues values) {
        this.values = values;
        gets = new byte[Math.ceilDiv(values.rows(), BLOCK_ROWS)];
        blocks = values.cache.slots(gets.length);
    }

    StringReader reader() {
        return new Reader();
    }

    void evict() {
        blocks.clear();
    }

    private void countGet(int block, SplitReader reader) {
        if (++gets[block] < BLOCK_ROWS) {
            return;
        }
        gets[block] = 0;
        Cache.Usage usage = values.cache.usage();
        if (usage.usedBytes() >= usage.capacityBytes() / 2) {
            return;
        }
        ByteWriter bytes = new ByteWriter();
        int[] starts = new int[BLOCK_ROWS + 1];
        for (int i = 0, row = block * BLOCK_ROWS; i < BLOCK_ROWS; i++, row++) {
            if (row < values.rows() && !values.chunk(PathTree.SHAPES).isNull(row)) {
                reader.append(row, bytes);
            }
            if (bytes.length() > MAX_BLOCK_BYTES) {
                return;
            }
            starts[i + 1] = bytes.length();
        }
        blocks.put(block, new Block(bytes.toArray(), starts), bytes.length() + (long) Integer.BYTES * starts.length);
    }

    private final class Reader extends StringReader {
        private @Nullable SplitReader parts;

        /** Null unless the current row lies in a block. */
        private byte @Nullable [] bytes;

        private int start;

        @Override
        public int seek(int row) {
            Block block = blocks.get(row / BLOCK_ROWS);
            if (block != null) {
                start = block.starts[row % BLOCK_ROWS];
                int length = block.starts[row % BLOCK_ROWS + 1] - start;
                if (length > 0) {
                    bytes = block.bytes;
                    return length;
                }
            } else if (parts == null) {
                // Only a reader's first row counts, so a scan is one get.
                countGet(row / BLOCK_ROWS, parts());
            }
            bytes = null;
            return parts().seek(row);
        }

        private SplitReader parts() {
            if (parts == null) {
                parts = new SplitReader(values);
            }
            return parts;
        }

        @Override
        public void copy(int from, byte[] target, int targetOffset, int length) {
            if (bytes == null) {
                parts().copy(from, target, targetOffset, length);
            } else {
                System.arraycopy(bytes, start + from, target, targetOffset, length);
            }
        }

        @Override
        public int compare(int row, byte[] other, int offset, int length) {
            bytes = null;
            return parts().compare(row, other, offset, length);
        }
    }
}
