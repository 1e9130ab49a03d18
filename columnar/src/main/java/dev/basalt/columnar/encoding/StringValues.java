package dev.basalt.columnar.encoding;

import java.lang.foreign.MemorySegment;

/**
 * An encoded sequence of byte strings, read in place by any thread. What a null row holds means nothing. Malformed bytes
 * give some value or a runtime exception, which the caller reports as damage.
 */
public interface StringValues {
    /** No sequence's strings add up to more, so this bounds what malformed lengths can make a reader allocate. */
    int MAX_BYTES = 32 << 20;

    static StringValues read(MemorySegment bytes, int rows, ChunkContext context, PageCheck pages) {
        return new Sections(bytes, context).strings(rows, pages);
    }

    /** How many bytes at the end hold nothing but strings. They are read only through the {@link PageCheck}. */
    int bulkBytes();

    /** A reader for one thread. It costs a few small objects. */
    StringReader reader();
}
