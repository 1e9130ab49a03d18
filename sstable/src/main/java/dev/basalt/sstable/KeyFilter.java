package dev.basalt.sstable;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/**
 * The Bloom filter of one index partition, over {@link dev.basalt.core.Keys#hash}. No other class mentions Guava, so
 * Guava loads only when a filter is needed.
 *
 * <pre>
 * strategy:1  probes:1  wordCount:4  word:8*wordCount        Guava's serial form, which is big-endian
 * </pre>
 */
final class KeyFilter {
    private static final int BITS_PER_KEY = 10;
    /** Seven would pass 0.8% of absent keys rather than 1.2%, but each costs a write an atomic update. */
    private static final int PROBES = 4;

    private static final int HEADER_BYTES = 6;
    private static final int STRATEGY = 1;

    private final BloomFilter<Long> bits;

    private KeyFilter(BloomFilter<Long> bits) {
        this.bits = bits;
    }

    /** The filter of the first {@code count} hashes, as it is stored. */
    static ByteWriter build(long[] hashes, int count) {
        // Guava derives the probes from a rate, and the size from both. These arguments give the ones we want.
        long nominalCount = (long) Math.ceil(count * BITS_PER_KEY * Math.log(2) / PROBES);
        BloomFilter<Long> bits = BloomFilter.create(Funnels.longFunnel(), nominalCount, 1.0 / (1 << PROBES));
        for (int i = 0; i < count; i++) {
            bits.put(hashes[i]);
        }
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try {
            bits.writeTo(stored);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ByteWriter(stored.size()).raw(stored.toByteArray());
    }

    static KeyFilter read(MappedFile file, Extent extent) {
        extent.check(file, true, "a Bloom filter");
        byte[] stored = file.copy(extent.offset(), extent.length());
        // Guava allocates by the stored count before it reads a word.
        ByteBuffer header = ByteBuffer.wrap(stored);
        Block.require(
                header.get() == STRATEGY
                        && header.get() == PROBES
                        && HEADER_BYTES + (long) header.getInt() * Long.BYTES == stored.length,
                "a Bloom filter's header is wrong");
        try {
            return new KeyFilter(BloomFilter.readFrom(new ByteArrayInputStream(stored), Funnels.longFunnel()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean mightContain(long hash) {
        return bits.mightContain(hash);
    }
}
