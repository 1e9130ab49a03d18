package dev.basalt.sstable;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.FileOutput;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/**
 * Where a part of the file lies, and its checksum.
 *
 * <pre>
 * offset:8  length:4  crc32c:4
 * </pre>
 */
record Extent(long offset, int length, int crc) {
    static final int BYTES = 16;

    private static final int NEIGHBOURHOOD_BYTES = 64 << 10;

    static Extent read(MemorySegment segment, long at) {
        return new Extent(
                segment.get(MappedFile.LONG, at),
                segment.get(MappedFile.INT, at + 8),
                segment.get(MappedFile.INT, at + 12));
    }

    static Extent append(FileOutput out, ByteWriter part) {
        Extent extent = new Extent(out.position(), part.length(), part.checksum());
        out.write(part);
        return extent;
    }

    ByteWriter writeTo(ByteWriter out) {
        return out.fixedLong(offset).fixedInt(length).fixedInt(crc);
    }

    /** With {@code alone}, what is not in memory comes from disk without the kernel's read-ahead around it. */
    void check(MappedFile file, boolean alone, String what) {
        requireInside(file);
        if (alone) {
            file.prefetch(offset, length);
        }
        file.check(offset, length, crc, what);
    }

    /** For a part of the index or a filter. Its neighbours will soon be wanted too, so they come in the same read. */
    void checkWithNeighbours(MappedFile file, String what) {
        requireInside(file);
        long from = offset - offset % NEIGHBOURHOOD_BYTES;
        long to =
                Math.min(Math.ceilDiv(offset + length, NEIGHBOURHOOD_BYTES) * NEIGHBOURHOOD_BYTES, file.footerOffset());
        file.prefetch(from, to - from);
        file.check(offset, length, crc, what);
    }

    void requireInside(MappedFile file) {
        Objects.checkFromIndexSize(offset, length, file.footerOffset());
    }
}
