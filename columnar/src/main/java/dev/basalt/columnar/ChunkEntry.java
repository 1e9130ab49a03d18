package dev.basalt.columnar;

import dev.basalt.columnar.encoding.Encoding;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import java.util.Objects;

/**
 * What the footer says of one chunk. Entries have one size, so that each is read in place when it is needed.
 *
 * <pre>
 * offset:8  min:8  max:8  length:4  crc32c:4  nulls:4  rawBytes:4  encoding:1  pagedBytes:4
 * </pre>
 *
 * @param checksum covers all but the last {@code pagedBytes}, which {@link ChunkPages} covers
 */
record ChunkEntry(long offset, int length, int checksum, Zone zone, int rawBytes, Encoding encoding, int pagedBytes) {
    static final int BYTES = 45;

    static ChunkEntry read(ByteReader in, int rows) {
        long offset = in.fixedLong();
        long min = in.fixedLong();
        long max = in.fixedLong();
        int length = in.fixedInt();
        int checksum = in.fixedInt();
        Zone zone = new Zone(min, max, Objects.checkIndex(in.fixedInt(), rows + 1), rows);
        return new ChunkEntry(
                offset,
                length,
                checksum,
                zone,
                in.fixedInt(),
                Encoding.of(in.fixedByte()),
                Objects.checkIndex(in.fixedInt(), Math.max(1, length)));
    }

    int headBytes() {
        return length - pagedBytes;
    }

    void write(ByteWriter out) {
        out.fixedLong(offset).fixedLong(zone.min()).fixedLong(zone.max());
        out.fixedInt(length)
                .fixedInt(checksum)
                .fixedInt(zone.nulls())
                .fixedInt(rawBytes)
                .fixedByte(encoding.tag())
                .fixedInt(pagedBytes);
    }
}
