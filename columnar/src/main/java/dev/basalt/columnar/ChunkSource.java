package dev.basalt.columnar;

import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Where a scan gets one column of a stripe.
 *
 * @param zone the statistics of the whole chunk, which often spare the scan from asking for it
 * @param bytes what reading the chunk reads
 */
record ChunkSource(Zone zone, Supplier<Chunk> chunk, LongSupplier bytes) {
    static ChunkSource allNull(int rows) {
        Zone zone = Zone.allNull(rows);
        return new ChunkSource(zone, () -> Chunk.onHeap(new byte[0], zone, true), () -> 0);
    }

    static ChunkSource of(Chunk chunk, long bytes) {
        return new ChunkSource(chunk.zone(), () -> chunk, () -> bytes);
    }

    /** Its longs, divided by a power of ten. */
    ChunkSource asDoubles(int scale) {
        return new ChunkSource(zone.asDoubles(scale), () -> chunk.get().asDoubles(scale), bytes);
    }
}
