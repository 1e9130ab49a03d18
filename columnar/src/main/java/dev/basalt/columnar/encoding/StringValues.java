package dev.basalt.columnar.encoding;

import dev.basalt.core.Cache;
import dev.basalt.scan.ByteStrings;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;

/**
 * An encoded sequence of byte strings, read in place by any thread. What a null row holds means nothing. Malformed bytes
 * give some value or a runtime exception, which the caller reports as damage.
 */
public sealed interface StringValues permits PlainStrings, StringDictionary, ZstdStrings {
    /** No sequence's strings add up to more, so this bounds what malformed lengths can make a reader allocate. */
    int MAX_BYTES = 32 << 20;

    static StringValues read(MemorySegment bytes, int rows, Cache cache, PageCheck pages) {
        Sections in = new Sections(bytes);
        return switch (in.encoding()) {
            case CONSTANT ->
                new StringDictionary(
                        new PlainStrings(in, 1, PageCheck.NONE), 1, new ConstantLongs(0, rows), rows, cache);
            case DICTIONARY -> StringDictionary.read(in, rows, cache);
            case PLAIN -> new PlainStrings(in, rows, pages);
            case ZSTD_FRAMES -> new ZstdStrings(in, rows, cache, pages);
            case FRAME_OF_REFERENCE, RUN_ENDS -> throw new IllegalArgumentException("expected an encoding of strings");
        };
    }

    /**
     * Encodes the strings in the way that suits best. Null rows hold empty strings, and at least one row is not null.
     *
     * @param searched whether gets will search these values, as they do a key's
     */
    static byte[] encode(ByteStrings values, BitSet nulls, boolean searched) {
        return StringEncodings.best(values, nulls, searched);
    }

    /** The {@link #bulkBytes()} of what {@link #encode} gave. */
    static int bulkBytes(byte[] encoded, int rows) {
        return read(MemorySegment.ofArray(encoded), rows, new Cache(0), PageCheck.NONE)
                .bulkBytes();
    }

    /** How many bytes at the end hold nothing but strings. They are read only through the {@link PageCheck}. */
    int bulkBytes();

    /** A reader for one thread. It costs one small object. */
    StringReader reader();

    /** Gives back what this holds in the cache. */
    void evict();
}
