package dev.basalt.memtable;

import dev.basalt.core.Keys;
import dev.basalt.model.KeyRange;
import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A node that leads from keys to their newest versions.
 *
 * <p>Each key has an entry in a slot that never moves. An insert fills the next slot, then shifts {@code heads} and
 * {@code order} in place under a sequence lock. A reader that finds those two changing does not wait for the writer: it
 * works from the slots, which are always whole. A leaf that has been replaced never changes again, and so still serves
 * the readers that hold it.
 */
final class Leaf extends Node {
    /** Marks an entry whose version a later range delete covers. */
    private static final long HIDDEN = Long.MIN_VALUE;

    private static final VarHandle ENTRY = MethodHandles.arrayElementVarHandle(long[].class);
    private static final VarHandle STAMP =
            ConstantBootstraps.fieldVarHandle(MethodHandles.lookup(), "stamp", VarHandle.class, Leaf.class, int.class);

    private final long[] entries;
    /** The slot of each rank. */
    private final byte[] order;
    /** Twice the number of keys, plus one during an insert. */
    private int stamp;
    /** No entry was hidden later than this. It is written before the entries that it speaks for. */
    private volatile long lastHidden;

    Leaf(SortedKeys keys, int capacity, long lastHidden) {
        super(keys, capacity);
        entries = Arrays.copyOf(keys.entries, heads.length);
        order = new byte[heads.length];
        for (int rank = 0; rank < keys.size(); rank++) {
            order[rank] = (byte) rank;
        }
        stamp = 2 * keys.size();
        this.lastHidden = lastHidden;
        updateHiddenSince();
    }

    /** An entry is the address of a key's newest version, and a flag. */
    static long version(long entry) {
        return entry & ~HIDDEN;
    }

    static boolean isHidden(long entry) {
        return (entry & HIDDEN) != 0;
    }

    static int count(int stamp) {
        return stamp >>> 1;
    }

    int stamp() {
        return (int) STAMP.getAcquire(this);
    }

    /** Whether the ranks read since {@link #stamp()} gave this stamp can be trusted. */
    boolean validate(int seen) {
        VarHandle.acquireFence();
        return (seen & 1) == 0 && stamp() == seen;
    }

    long entry(int slot) {
        return (long) ENTRY.getAcquire(entries, slot);
    }

    long lastHidden() {
        return lastHidden;
    }

    void copyOrder(byte[] target, int count) {
        System.arraycopy(order, 0, target, 0, count);
    }

    @Override
    long versionAt(int rank) {
        return version(entry(order[rank]));
    }

    /** The key's newest version, or {@link Versions#NONE}. */
    long find(byte[] key) {
        int seen = stamp();
        int rank = search(key, count(seen));
        long version = rank < 0 ? Versions.NONE : versionAt(rank);
        return validate(seen) ? version : findInSlots(key, count(seen));
    }

    private long findInSlots(byte[] key, int count) {
        for (int slot = count - 1; slot >= 0; slot--) {
            long version = version(entry(slot));
            if (versions.compare(version, key, 0) == 0) {
                return version;
            }
        }
        return Versions.NONE;
    }

    /** A copy that no writer knows of, made from the slots alone. */
    Leaf privateCopy() {
        long[] sorted = IntStream.range(0, count(stamp()))
                .mapToObj(this::entry)
                .map(entry -> Map.entry(versions.key(version(entry)), entry))
                .sorted(Map.Entry.comparingByKey(Keys::compare))
                .mapToLong(Map.Entry::getValue)
                .toArray();
        return new Leaf(SortedKeys.of(versions, prefix, sorted), heads.length, lastHidden);
    }

    // The rest is for the writer.

    int search(byte[] key) {
        return search(key, count(stamp));
    }

    boolean hasRoomFor(byte[] key) {
        return count(stamp) < entries.length && compareToPrefix(key) == 0;
    }

    void overwrite(int rank, long version) {
        ENTRY.setRelease(entries, order[rank], version);
    }

    void insert(int rank, byte[] key, long version) {
        int before = stamp;
        int count = count(before);
        long head = headOf(key);
        ENTRY.setRelease(entries, count, version);
        STAMP.setRelease(this, before + 1);
        VarHandle.storeStoreFence();
        System.arraycopy(heads, rank, heads, rank + 1, count - rank);
        System.arraycopy(order, rank, order, rank + 1, count - rank);
        heads[rank] = head;
        order[rank] = (byte) count;
        STAMP.setRelease(this, before + 2);
    }

    /** Splits a full leaf. Any other gets a larger capacity or a shorter prefix, so that the absent key fits. */
    Replacement makeRoomFor(byte[] key) {
        int count = count(stamp);
        long[] sorted = new long[count];
        for (int rank = 0; rank < count; rank++) {
            sorted[rank] = entries[order[rank]];
        }
        if (count < MAX_KEYS) {
            SortedKeys keys = new SortedKeys(versions, prefix, heads, sorted);
            return new Replacement.One(
                    count < entries.length
                            ? new Leaf(keys.admitting(key), entries.length, lastHidden)
                            : new Leaf(keys.sharpened().admitting(key), Math.min(4 * count, MAX_KEYS), lastHidden));
        }
        // Ascending keys never come back to the left part, so it is left nearly full.
        int middle = ~search(key) == count ? count - GROUP : count / 2;
        SortedKeys keys = new SortedKeys(versions, prefix, heads, sorted);
        return new Replacement.Two(
                new Leaf(keys.slice(0, middle).sharpened(), MAX_KEYS, lastHidden),
                version(sorted[middle]),
                new Leaf(keys.slice(middle, count).sharpened(), MAX_KEYS, lastHidden));
    }

    @Override
    void hide(KeyRange range, long sequence) {
        byte[] end = range.end();
        int to = end == null ? count(stamp) : countBelow(end, count(stamp));
        lastHidden = sequence;
        for (int rank = countBelow(range.start(), count(stamp)); rank < to; rank++) {
            ENTRY.setRelease(entries, order[rank], entries[order[rank]] | HIDDEN);
        }
        updateHiddenSince();
    }

    int countBelow(byte[] key, int count) {
        int rank = search(key, count);
        return rank < 0 ? ~rank : rank;
    }

    private void updateHiddenSince() {
        int slot = count(stamp) - 1;
        while (slot >= 0 && isHidden(entries[slot])) {
            slot--;
        }
        hiddenSince = slot < 0 ? lastHidden : NOT_HIDDEN;
    }
}
