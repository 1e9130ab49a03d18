package dev.basalt.sstable;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import dev.basalt.core.Lookup;
import dev.basalt.core.io.ByteReader;
import dev.basalt.core.io.ByteWriter;
import dev.basalt.core.io.MappedFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * A file's Bloom filters, one for each index partition, over {@link dev.basalt.core.Keys#hash}. Any thread may call.
 *
 * <pre>
 * strategy:1  probes:1  wordCount:4  word:8*wordCount        Guava's serial form, which is big-endian
 * </pre>
 *
 * <p>Guava builds them, and they are probed where they lie. Read back into Guava, each would cost its size in heap, and
 * each probe a walk through six objects.
 */
final class KeyFilters {
    private static final int BITS_PER_KEY = 12;
    /** Each costs a write two atomic updates, so there are few, and more bits make up for it. About 1.1% of absent keys pass. */
    private static final int PROBES = 3;

    private static final int HEADER_BYTES = 6;
    private static final int STRATEGY = 1;
    private static final int WORD_COUNT_BITS = 16;
    private static final ValueLayout.OfLong WORD = MappedFile.LONG.withOrder(ByteOrder.BIG_ENDIAN);

    private final MappedFile file;
    private final Index index;
    /** For each filter, where its words begin and how many there are; zero until it has been checked. */
    private final AtomicLongArray places;

    KeyFilters(MappedFile file, Index index) {
        this.file = file;
        this.index = index;
        this.places = new AtomicLongArray(index.partitionCount());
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

    /** What {@link BloomFilter#mightContain} would say of the key's hash. */
    boolean mightContain(int partition, Lookup lookup) {
        if (!Index.hasFilters(index.blockCount)) {
            return true;
        }
        long place = places.get(partition);
        place = place != 0 ? place : check(partition);
        long wordsAt = place >>> WORD_COUNT_BITS;
        long bitCount = Long.SIZE * (place & ((1 << WORD_COUNT_BITS) - 1));
        ByteReader seeds = new ByteReader(
                lookup.filterSeeds(hash -> Hashing.murmur3_128().hashLong(hash).asBytes()));
        long first = seeds.fixedLong();
        long step = seeds.fixedLong();
        MemorySegment segment = file.segment();
        // No probe waits for another's answer, so their cache misses overlap.
        long all = 1;
        for (int probe = 0; probe < PROBES; probe++) {
            long bit = ((first + probe * step) & Long.MAX_VALUE) % bitCount;
            all &= segment.get(WORD, wordsAt + (bit >>> 6) * Long.BYTES) >>> bit;
        }
        return all != 0;
    }

    private long check(int partition) {
        Extent extent = index.filter(partition);
        extent.checkWithNeighbours(file, "a Bloom filter");
        ByteBuffer header = ByteBuffer.wrap(file.copy(extent.offset(), HEADER_BYTES));
        Block.require(header.get() == STRATEGY && header.get() == PROBES, "a Bloom filter's header is wrong");
        int words = header.getInt();
        Block.require(
                words > 0 && words < 1 << WORD_COUNT_BITS && HEADER_BYTES + words * Long.BYTES == extent.length(),
                "a Bloom filter's length is wrong");
        long place = ((extent.offset() + HEADER_BYTES) << WORD_COUNT_BITS) | words;
        places.set(partition, place);
        return place;
    }
}
