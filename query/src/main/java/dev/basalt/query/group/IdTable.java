package dev.basalt.query.group;

import dev.basalt.query.rows.QueryMemory;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An open-addressing hash table of ids. A subclass keeps the keys, and compares them with one among some others, a
 * {@code K}. Any number of threads may find keys while nobody adds one.
 *
 * <pre>
 * slot   hash:32  id + 1:32        0 when empty
 * </pre>
 */
abstract class IdTable<K> {
    static final int ABSENT = -1;

    /** Up to this size the table is kept emptier, since a collision costs more than the room. */
    private static final int CACHED_SLOTS = 1 << 15;

    /** Random, so that no set of keys collides in every query. */
    final long seed = ThreadLocalRandom.current().nextLong();

    private final QueryMemory memory;
    private long[] slots = {0};

    IdTable(QueryMemory memory) {
        this.memory = memory;
    }

    static long mix(long state, long word) {
        long joined = state ^ word;
        return (joined * 0x9E3779B97F4A7C15L) ^ Math.unsignedMultiplyHigh(joined, 0x9E3779B97F4A7C15L);
    }

    abstract boolean holds(int id, K keys, int index);

    /** The key's id. If it has none it gets {@code newId}, unless that is {@link #ABSENT}. There must be room. */
    final int idOf(int hash, K keys, int index, int newId) {
        int mask = slots.length - 1;
        int at = hash & mask;
        for (long slot; (slot = slots[at]) != 0; at = (at + 1) & mask) {
            if ((int) (slot >> 32) == hash && holds((int) slot - 1, keys, index)) {
                return (int) slot - 1;
            }
        }
        if (newId != ABSENT) {
            slots[at] = ((long) hash << 32) | (newId + 1);
        }
        return newId;
    }

    /** The id in the first slot of each hash, or {@link #ABSENT}. With no branch, the cache misses overlap. */
    final void guess(long[] hashes, int count, int[] ids) {
        int mask = slots.length - 1;
        for (int i = 0; i < count; i++) {
            ids[i] = (int) slots[(int) hashes[i] & mask] - 1;
        }
    }

    final boolean hasRoomFor(long ids) {
        return slotsFor(ids) <= slots.length;
    }

    private static long slotsFor(long ids) {
        return Math.max(2 * ids, Math.min(8 * ids, CACHED_SLOTS));
    }

    final void makeRoomFor(long ids) {
        if (hasRoomFor(ids)) {
            return;
        }
        long[] larger = memory.resize(new long[0], Long.highestOneBit(slotsFor(ids) - 1) << 1);
        int mask = larger.length - 1;
        for (long slot : slots) {
            if (slot != 0) {
                int at = (int) (slot >> 32) & mask;
                while (larger[at] != 0) {
                    at = (at + 1) & mask;
                }
                larger[at] = slot;
            }
        }
        memory.reserve((1L - slots.length) * Long.BYTES);
        slots = larger;
    }
}
