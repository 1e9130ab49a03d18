package dev.basalt.sstable;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;

/**
 * What the index knows of one of its blocks, or the root of one of its partitions: where it lies, the position in the
 * file of the first entry beneath it, and how many entries it has itself. It ends an index entry's payload.
 *
 * <pre>
 * extent:16  firstPosition:4  count:4
 * </pre>
 */
record Child(Extent extent, int firstPosition, int count) {
    static final int BYTES = Extent.BYTES + 2 * Integer.BYTES;

    static Child read(Block parent, int index) {
        long at = parent.entryEnd(index) - BYTES;
        return new Child(
                Extent.read(parent.segment, at),
                parent.segment.get(MappedFile.INT, at + Extent.BYTES),
                parent.segment.get(MappedFile.INT, at + Extent.BYTES + Integer.BYTES));
    }

    void writeTo(ByteWriter out) {
        extent.writeTo(out).fixedInt(firstPosition).fixedInt(count);
    }
}
