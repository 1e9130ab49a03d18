package dev.basalt.sstable;

import dev.basalt.core.Cache;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileKind;
import dev.basalt.core.io.MappedFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/** Makes the checksums of a tampered SSTable valid again, going by where its parts lay before the tampering. */
final class Resealer {
    /** Each part before whichever holds its checksum. */
    private final List<Seal> seals = new ArrayList<>();

    private final int footerOffset;

    private record Seal(Extent part, int crcAt) {}

    Resealer(byte[] sound) {
        try (MappedFile file = Tables.map(sound)) {
            footerOffset = (int) file.footerOffset();
            Footer footer = file.readFooter(Footer::read);
            Index index = new Index(file, footer, new Cache(0));
            DataBlocks blocks = new DataBlocks(file, footer, index, new Cache(0));
            List<Extent> parts = new ArrayList<>();
            Entry entry = new Entry();
            for (int number = 0; number < index.blockCount; number++) {
                Block block = blocks.read(number, Access.CHECKED);
                for (int i = 0; i < block.count; i++) {
                    entry.read(block, i);
                    if (entry.large != null && !footer.compressed()) {
                        parts.add(entry.large);
                    }
                }
                parts.add(index.block(number).extent());
            }
            Extent top = footer.root();
            Block root = new Block(
                    file.segment(), top.offset(), top.length(), index.partitionCount(), Block.INDEX_HEAD_BYTES);
            for (int partition = 0; partition < root.count; partition++) {
                parts.add(index.filter(partition));
                parts.add(Child.read(root, partition).extent());
            }
            parts.add(top);
            String text = new String(sound, StandardCharsets.ISO_8859_1);
            for (Extent part : parts) {
                byte[] stored = part.writeTo(new ByteWriter()).toArray();
                int at = text.indexOf(new String(stored, StandardCharsets.ISO_8859_1));
                seals.add(new Seal(part, at + Extent.BYTES - Integer.BYTES));
            }
        }
    }

    byte[] reseal(byte[] bytes) {
        ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        for (Seal seal : seals) {
            CRC32C crc = new CRC32C();
            crc.update(bytes, (int) seal.part.offset(), seal.part.length());
            file.putInt(seal.crcAt, (int) crc.getValue());
        }
        CRC32C frame = new CRC32C();
        frame.update(bytes, 0, FileKind.HEADER_BYTES);
        frame.update(bytes, footerOffset, bytes.length - Integer.BYTES - footerOffset);
        file.putInt(bytes.length - Integer.BYTES, (int) frame.getValue());
        return bytes;
    }
}
