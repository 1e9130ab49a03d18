package dev.basalt.sstable;

import com.github.luben.zstd.Zstd;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.util.Objects;

/**
 * The zstd form of a data block. It begins with a zero, where a plain block has its count.
 *
 * <pre>
 * zero:4  plainLength:4  frame
 * </pre>
 */
final class Compression {
    private static final int LEVEL = 1;
    private static final int HEADER_BYTES = 8;
    /** Above any block that the writer makes: a nearly full one, and then the longest key and inline value. */
    private static final int MAX_PLAIN_BYTES = 128 << 10;

    private Compression() {}

    /** Returns the shorter form: {@code plain} itself, or {@code scratch} holding the compressed one. */
    static ByteWriter shorter(ByteWriter plain, ByteWriter scratch) {
        int room = (int) Zstd.compressBound(plain.length());
        scratch.clear();
        int at = scratch.extend(room);
        int size = (int) Zstd.compressByteArray(scratch.array(), at, room, plain.array(), 0, plain.length(), LEVEL);
        if (HEADER_BYTES + size >= plain.length()) {
            return plain;
        }
        return new ByteWriter(HEADER_BYTES + size)
                .fixedInt(0)
                .fixedInt(plain.length())
                .raw(scratch.array(), at, size);
    }

    static boolean isCompressed(MappedFile file, Extent block) {
        return file.segment().get(MappedFile.INT, block.offset()) == 0;
    }

    /** The plain block, followed by {@link Block#SLACK_BYTES}. */
    static byte[] expand(MappedFile file, Extent block) {
        Block.require(block.length() < MAX_PLAIN_BYTES, "a compressed block is too long");
        byte[] stored = file.copy(block.offset(), block.length());
        ByteReader header = new ByteReader(stored);
        header.skip(Integer.BYTES);
        int length = Objects.checkIndex(header.fixedInt(), MAX_PLAIN_BYTES);
        byte[] plain = new byte[length + Block.SLACK_BYTES];
        long expanded = Zstd.decompressByteArray(plain, 0, length, stored, HEADER_BYTES, header.remaining());
        Block.require(expanded == length, "a compressed block has the wrong length");
        return plain;
    }
}
