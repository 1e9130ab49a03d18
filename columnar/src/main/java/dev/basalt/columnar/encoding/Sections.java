package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Cuts an encoded sequence into its sections, from first to last. Each is a slice, so a wrong offset inside one throws
 * and never reads another.
 */
final class Sections {
    private final MemorySegment bytes;
    private long position;

    Sections(MemorySegment bytes) {
        this.bytes = bytes;
    }

    /** Writes what {@link #sized()} reads. */
    static ByteWriter writeSized(byte[] section, ByteWriter out) {
        return out.fixedInt(section.length).raw(section);
    }

    static void require(boolean holds, String expectation) {
        if (!holds) {
            throw new IllegalArgumentException("expected " + expectation);
        }
    }

    Encoding encoding() {
        return Encoding.of(bytes.get(ValueLayout.JAVA_BYTE, position++));
    }

    /** A four-byte number from {@code min} to {@code max}. */
    int number(int min, int max) {
        int number = next(Integer.BYTES).get(MappedFile.INT, 0);
        require(number >= min && number <= max, "a number within its limits");
        return number;
    }

    MemorySegment next(long length) {
        MemorySegment section = bytes.asSlice(position, length);
        position += length;
        return section;
    }

    /** A four-byte length, then that many bytes. */
    MemorySegment sized() {
        return next(number(0, Integer.MAX_VALUE));
    }

    MemorySegment rest() {
        return bytes.asSlice(position);
    }
}
