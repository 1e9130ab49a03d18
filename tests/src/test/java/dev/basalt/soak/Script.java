package dev.basalt.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.basalt.Index;
import dev.basalt.Key;
import java.time.Instant;
import java.util.SplittableRandom;

/**
 * What each writer of the soak writes, as a function of the number of its step. A count of steps and a time therefore
 * give the whole expected state, and the model needs no memory.
 */
record Script(int hotKeys, int coldKeys) {
    static final int WRITERS = 2;
    static final int STEPS_A_SECOND = 5000;
    static final int NEIGHBOURS = 50;

    /** One step in this many sweeps through the cold keys, and the others through the hot ones. */
    private static final int COLD_EVERY = 8;

    record Order(@Key long id, @Index long customer, long amount, String note) {
        byte[] key() {
            return keyOf(id);
        }

        byte[] document() {
            return ("{\"customer\": " + customer + ", \"amount\": " + amount + ", \"note\": \"" + note + "\"}")
                    .getBytes(UTF_8);
        }
    }

    record Progress(@Key int writer, long steps) {}

    static byte[] keyOf(long id) {
        return ("order:" + id).getBytes(UTF_8);
    }

    long keys() {
        return (long) WRITERS * (hotKeys + coldKeys);
    }

    long idOf(int writer, long step) {
        long cold = step / COLD_EVERY;
        long slot = step % COLD_EVERY == 0 ? hotKeys + cold % coldKeys : (step - cold - 1) % hotKeys;
        return (long) writer * (hotKeys + coldKeys) + slot;
    }

    /** Null if the step deletes its key. */
    Order order(long id, long step) {
        long hash = hash(step);
        return hash % 10 == 0
                ? null
                : new Order(
                        id,
                        id - id % NEIGHBOURS + hash / 10 % NEIGHBOURS,
                        hash % 100_000,
                        Long.toHexString(hash).repeat(1 + (int) (hash % 7)));
    }

    /** Null if it never expires. */
    static Instant expiry(long step) {
        long hash = hash(step);
        return hash % 10 > 2 ? null : Instant.ofEpochSecond(step / STEPS_A_SECOND + (1L << (hash / 10 % 9)));
    }

    /** What a key holds at a time, once each writer has made so many steps. */
    Order expected(long id, long[] steps, Instant now) {
        long made = steps[(int) (id / (hotKeys + coldKeys))];
        long slot = id % (hotKeys + coldKeys);
        long coldMade = Math.ceilDiv(made, COLD_EVERY);
        long turn = slot < hotKeys
                ? lastTurn(made - coldMade, slot, hotKeys)
                : lastTurn(coldMade, slot - hotKeys, coldKeys);
        if (turn < 0) {
            return null;
        }
        long step = slot < hotKeys ? turn + turn / (COLD_EVERY - 1) + 1 : turn * COLD_EVERY;
        Instant expiry = expiry(step);
        return expiry == null || expiry.isAfter(now) ? order(id, step) : null;
    }

    private static long lastTurn(long turns, long slot, int slots) {
        return turns - 1 - Math.floorMod(turns - 1 - slot, slots);
    }

    private static long hash(long step) {
        return new SplittableRandom(step).nextLong() >>> 1;
    }
}
