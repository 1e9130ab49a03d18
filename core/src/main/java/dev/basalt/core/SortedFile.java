package dev.basalt.core;

import dev.basalt.model.KeyRange;
import java.util.List;

/**
 * An open SSTable or stripe file, usable while its mapping is. Its entries have positions, counted from 0 in key order.
 * Any method may throw {@link dev.basalt.model.CorruptionException}, and none gives an answer from unchecked bytes.
 */
public interface SortedFile extends EntrySource {
    int entryCount();

    /** How many entries sort below {@code key}. */
    int positionOf(byte[] key);

    byte[] keyAt(int position);

    @Override
    FileCursor cursor(KeyRange range, boolean reverse);

    /**
     * Keys that cut the file into the parts that can be read without one another, in order, so that damage to one part
     * costs no other: a cursor kept between two neighbours reads that part alone. It reads the index, and no data.
     */
    List<byte[]> partBoundaries();

    /** Checks every checksum afresh, the order of the keys, and that index, filters and statistics match the data. */
    void verify();

    /** Gives back what the file holds in the cache, once nobody reads it any more. */
    void evict();

    /** How many entries sort below the end of {@code range}. */
    default int positionAfter(KeyRange range) {
        byte[] end = range.end();
        return end == null ? entryCount() : positionOf(end);
    }
}
