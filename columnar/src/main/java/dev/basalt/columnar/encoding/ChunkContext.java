package dev.basalt.columnar.encoding;

import dev.basalt.core.Cache;
import java.util.ArrayList;
import java.util.List;

/** What the sequences of one chunk need from outside it: the cache, and the other columns of the stripe. */
public final class ChunkContext {
    /** The other columns of a stripe, by their numbers in the file. */
    public interface Neighbours {
        /** The longs or dictionary codes of a column on which this one leans. Throws if it may not lean so. */
        LongValues numbers(int column, Encoding how);
    }

    private final Cache cache;
    private final Neighbours neighbours;

    /** Filled while the chunk is opened, by one thread. */
    private final List<Cache.Slots<?>> held = new ArrayList<>(0);

    private int leansOn = -1;

    public ChunkContext(Cache cache, Neighbours neighbours) {
        this.cache = cache;
        this.neighbours = neighbours;
    }

    /** For a sequence that leans on no other. */
    public static ChunkContext alone(Cache cache) {
        return new ChunkContext(cache, (_, _) -> {
            throw new IllegalArgumentException("expected a sequence that stands alone");
        });
    }

    <T> Cache.Slots<T> slots(int count) {
        Cache.Slots<T> slots = cache.slots(count);
        held.add(slots);
        return slots;
    }

    LongValues leanOn(int column, Encoding how) {
        Sections.require(leansOn < 0, "a chunk that leans on one other at most");
        leansOn = column;
        return neighbours.numbers(column, how);
    }

    /** The column that is read along with this one, or -1. */
    public int leansOn() {
        return leansOn;
    }

    /** Gives back what the chunk holds in the cache. */
    public void evict() {
        held.forEach(Cache.Slots::clear);
    }
}
