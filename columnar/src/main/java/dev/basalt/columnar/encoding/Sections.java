package dev.basalt.columnar.encoding;

import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;

/**
 * Cuts an encoded sequence into its sections, from first to last. Each is a slice, so a wrong offset inside one throws
 * and never reads another.
 */
final class Sections {
    /** The writer's deepest is a look-up, then one of each encoding in {@link Cascade}. */
    private static final int MAX_NESTING = 8;

    private final MemorySegment bytes;
    private final ChunkContext context;
    private final int nesting;
    private long position;

    Sections(MemorySegment bytes, ChunkContext context) {
        this(bytes, context, 0);
    }

    private Sections(MemorySegment bytes, ChunkContext context, int nesting) {
        require(nesting <= MAX_NESTING, "encodings nested less deeply");
        this.bytes = bytes;
        this.context = context;
        this.nesting = nesting;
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

    ChunkContext context() {
        return context;
    }

    Encoding encoding() {
        return Encoding.of(small(Byte.MAX_VALUE));
    }

    /** A one-byte number up to {@code max}. */
    int small(int max) {
        return Objects.checkIndex(Byte.toUnsignedInt(bytes.get(ValueLayout.JAVA_BYTE, position++)), max + 1);
    }

    /** A four-byte number from {@code min} to {@code max}. */
    int number(int min, int max) {
        int number = next(Integer.BYTES).get(MappedFile.INT, 0);
        require(number >= min && number <= max, "a number within its limits");
        return number;
    }

    long word() {
        return next(Long.BYTES).get(MappedFile.LONG, 0);
    }

    MemorySegment next(long length) {
        MemorySegment section = bytes.asSlice(position, length);
        position += length;
        return section;
    }

    MemorySegment rest() {
        return bytes.asSlice(position);
    }

    /** A four-byte length, then a nested sequence of that many bytes. */
    Sections sized() {
        return new Sections(next(number(0, Integer.MAX_VALUE)), context, nesting + 1);
    }

    /** The nested sequence that ends this one. */
    Sections last() {
        return new Sections(rest(), context, nesting + 1);
    }

    /** Reads these bytes as a sequence of longs, tag first. */
    LongValues longs(int rows) {
        return switch (encoding()) {
            case CONSTANT -> new ConstantLongs(word(), rows);
            case FRAME_OF_REFERENCE -> new PackedLongs(this, rows);
            case BIT_STRING -> new BitString(this, rows);
            case PATCHED -> new PatchedLongs(this, rows);
            case LINE -> new LineLongs(this, rows);
            case COMMON_DIVISOR -> new DividedLongs(this, rows);
            case ALP -> new AlpLongs(this, rows);
            case RUN_ENDS -> new RunLongs(this, rows);
            case DICTIONARY -> new LongDictionary(this, rows);
            case SHARED_CODES -> LookupLongs.readOwner(this, rows);
            case LOOKUP -> LookupLongs.readFollower(this, rows);
            case DIFFERENCE -> new DifferenceLongs(this, rows);
            case PLAIN, ZSTD_FRAMES, FSST, FRONT_CODING, DOCUMENTS ->
                throw new IllegalArgumentException("expected an encoding of longs");
        };
    }

    /** Reads these bytes as a sequence of strings, tag first. */
    StringValues strings(int rows, PageCheck pages) {
        return switch (encoding()) {
            case CONSTANT -> StringDictionary.readConstant(this, rows);
            case DICTIONARY -> StringDictionary.read(this, rows);
            case PLAIN -> new PlainStrings(this, rows, pages);
            case ZSTD_FRAMES -> new ZstdStrings(this, rows, pages);
            case FSST -> new FsstStrings(this, rows, pages);
            case FRONT_CODING -> new FrontCodedStrings(this, rows, pages);
            default -> throw new IllegalArgumentException("expected an encoding of strings");
        };
    }
}
