package dev.basalt.formats.avro;

import static dev.basalt.formats.binary.BinaryInput.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.model.SchemaException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Set;
import org.apache.avro.file.DataFileConstants;

/**
 * Walks the frames of an Avro file without decoding them. Avro's own reader takes a file that is cut short for a whole
 * one, and takes memory for whatever length it is told.
 */
final class Blocks {
    private static final Set<String> CODECS = Set.of("null", "deflate", "snappy", "zstandard", "bzip2", "xz");
    /** Snappy's densest element makes 64 bytes of 3. */
    private static final int MAX_SNAPPY_RATIO = 22;

    private final MemorySegment file;
    private final MemorySegment sync;
    private String codec = "null";
    private long position = DataFileConstants.MAGIC.length;

    Blocks(MemorySegment file) {
        this.file = file;
        for (long count = signed(); count != 0; count = signed()) {
            if (count < 0) {
                signed();
            }
            for (long i = Math.abs(count); i > 0; i--) {
                MemorySegment key = take(signed());
                MemorySegment value = take(signed());
                if (key.mismatch(MemorySegment.ofArray(DataFileConstants.CODEC.getBytes(UTF_8))) < 0) {
                    codec = new String(value.toArray(ValueLayout.JAVA_BYTE), UTF_8);
                }
            }
        }
        sync = take(DataFileConstants.SYNC_SIZE);
        if (!CODECS.contains(codec)) {
            throw new SchemaException("its compression, " + com.google.common.base.Ascii.truncate(codec, 40, "...")
                    + ", is not one of Avro's");
        }
    }

    boolean hasNext() {
        return position < file.byteSize();
    }

    /** Passes a block, and returns its count of rows. */
    long next() {
        long rows = signed();
        long size = signed();
        long start = position;
        check(!codec.equals("snappy") || unsigned() / MAX_SNAPPY_RATIO <= size, "a block has an impossible size");
        position = start;
        take(size);
        check(rows >= 0 && take(sync.byteSize()).mismatch(sync) < 0, "a block does not end with the file's marker");
        return rows;
    }

    double progress() {
        return (double) position / file.byteSize();
    }

    private MemorySegment take(long size) {
        MemorySegment part = file.asSlice(position, size);
        position += size;
        return part;
    }

    private long signed() {
        long zigzag = unsigned();
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private long unsigned() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = file.get(ValueLayout.JAVA_BYTE, position++);
            check(shift < Long.SIZE, "a length has too many bytes");
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
