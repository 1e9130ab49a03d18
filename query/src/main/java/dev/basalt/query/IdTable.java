package dev.basalt.query;

import dev.basalt.model.Limits;
import java.util.concurrent.ThreadLocalRandom;

/**
 * An open-addressing hash table that numbers distinct keys from 0. A subclass keeps the keys.
 *
 * <pre>
 * slot   hash:32  id + 1:32        0 when empty
 * </pre>
 */
abstract class IdTable {
    private static final int MAX_KEYS = 1 << 28;

    /** Random, so that no set of keys collides in every query. */
    final long seed = ThreadLocalRandom.current().nextLong();

    private long[] slots = new long[16];
    private int count;

    static long mix(long state, long word) {
        long joined = state ^ word;
        return (joined * 0x9E3779B97F4A7C15L) ^ Math.unsignedMultiplyHigh(joined, 0x9E3779B97F4A7C15L);
    }

    final int count() {
        return count;
    }

    /** Whether the key with this id is the one being looked for. */
    abstract boolean isSought(int id);

    /** The id of the sought key. A new key gets the next id, and the subclass must then store it. */
    final int findOrAdd(long mixed) {
        int hash = (int) mix(mixed, seed);
        int mask = slots.length - 1;
        int at = hash & mask;
        for (long slot; (slot = slots[at]) != 0; at = (at + 1) & mask) {
            if ((int) (slot >> 32) == hash && isSought((int) slot - 1)) {
                return (int) slot - 1;
            }
        }
        Limits.check(count + 1L, MAX_KEYS, "groups in a query");
        slots[at] = ((long) hash << 32) | ++count;
        if (count > mask / 2) {
            grow();
        }
        return count - 1;
    }

    private void grow() {
        long[] larger = new long[2 * slots.length];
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
        slots = larger;
    }
}
