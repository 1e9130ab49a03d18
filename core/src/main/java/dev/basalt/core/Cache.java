package dev.basalt.core;

import java.util.LinkedHashSet;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The store's one cache, for index shortcuts, decompressed blocks, dictionaries and masks, held to a number of bytes.
 *
 * <p>An owner keeps its entries in {@link Slots} of its own, so a hit is an array read with no hashing and no lock.
 * Eviction is second-chance. Values are immutable heap objects, so one that is evicted while in use stays valid.
 */
public final class Cache {
    private static final int ENTRY_OVERHEAD_BYTES = 64;

    private final long capacityBytes;
    private final ReentrantLock lock = new ReentrantLock();
    private final LinkedHashSet<Entry<?>> oldestFirst = new LinkedHashSet<>();
    private long usedBytes;
    private long loads;
    private long evictions;

    /** What the cache holds now, and how often an entry had to be made or was pushed out. */
    public record Usage(long capacityBytes, long usedBytes, long loads, long evictions) {}

    public Cache(long capacityBytes) {
        this.capacityBytes = capacityBytes;
    }

    public <T> Slots<T> slots(int count) {
        return new Slots<>(count);
    }

    public Usage usage() {
        lock.lock();
        try {
            return new Usage(capacityBytes, usedBytes, loads, evictions);
        } finally {
            lock.unlock();
        }
    }

    private void remove(@Nullable Entry<?> entry) {
        if (entry != null) {
            entry.home.set(entry.index, null);
            oldestFirst.remove(entry);
            usedBytes -= entry.bytes;
        }
    }

    private void makeRoomFor(long bytes) {
        // Readers keep marking entries, so second chances are counted.
        int chances = oldestFirst.size();
        while (usedBytes + bytes > capacityBytes) {
            Entry<?> oldest = oldestFirst.getFirst();
            if (oldest.used && chances-- > 0) {
                oldest.used = false;
                oldestFirst.addLast(oldest);
            } else {
                remove(oldest);
                evictions++;
            }
        }
    }

    private static final class Entry<T> {
        final AtomicReferenceArray<@Nullable Entry<T>> home;
        final int index;
        final T value;
        final long bytes;
        /** A hint: a lost update only changes which entry is evicted. */
        boolean used;

        Entry(AtomicReferenceArray<@Nullable Entry<T>> home, int index, T value, long bytes) {
            this.home = home;
            this.index = index;
            this.value = value;
            this.bytes = bytes;
        }
    }

    /** One owner's numbered places in the cache. Any thread may call. */
    public final class Slots<T> {
        private final AtomicReferenceArray<@Nullable Entry<T>> entries;

        private Slots(int count) {
            entries = new AtomicReferenceArray<>(count);
        }

        public @Nullable T get(int index) {
            Entry<T> entry = entries.get(index);
            if (entry == null) {
                return null;
            }
            if (!entry.used) {
                entry.used = true;
            }
            return entry.value;
        }

        /** Replaces what the slot holds, unless the value is larger than the whole cache. Returns the value. */
        public T put(int index, T value, long bytes) {
            Entry<T> entry = new Entry<>(entries, index, value, bytes + ENTRY_OVERHEAD_BYTES);
            lock.lock();
            try {
                loads++;
                remove(entries.get(index));
                if (entry.bytes <= capacityBytes) {
                    makeRoomFor(entry.bytes);
                    oldestFirst.add(entry);
                    usedBytes += entry.bytes;
                    entries.set(index, entry);
                }
            } finally {
                lock.unlock();
            }
            return value;
        }

        public void clear() {
            lock.lock();
            try {
                for (int i = 0; i < entries.length(); i++) {
                    remove(entries.get(i));
                }
            } finally {
                lock.unlock();
            }
        }
    }
}
