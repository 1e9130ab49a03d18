package dev.basalt.sstable;

import dev.basalt.core.RangeSet;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.row.RowCodec;

/**
 * What opening a file reads first. The root's extent is all zeros in a file with no entries.
 *
 * <pre>
 * entryCount  blockCount  compressed:1  root:16  rangeCount  range*  [schema]        the counts are LEB128
 * </pre>
 */
record Footer(int entryCount, int blockCount, boolean compressed, Extent root, RangeSet deletes, RowCodec codec) {
    static Footer read(ByteReader in) {
        Footer footer = new Footer(
                in.unsignedInt(),
                in.unsignedInt(),
                in.flag(),
                new Extent(in.fixedLong(), in.fixedInt(), in.fixedInt()),
                RangeSet.of(in.list(ByteReader::range)),
                in.remaining() == 0 ? RowCodec.RAW : RowCodec.parse(in));
        Block.require(in.remaining() == 0, "the footer is too long");
        Block.require(
                footer.blockCount <= footer.entryCount
                        && footer.entryCount <= (long) footer.blockCount * DataBlocks.MAX_ENTRIES,
                "the counts of entries and blocks do not agree");
        return footer;
    }

    ByteWriter encode() {
        ByteWriter out =
                new ByteWriter().unsigned(entryCount).unsigned(blockCount).flag(compressed);
        root.writeTo(out).unsigned(deletes.ranges().size());
        deletes.ranges().forEach(out::range);
        if (!codec.isRaw()) {
            codec.describe(out);
        }
        return out;
    }
}
