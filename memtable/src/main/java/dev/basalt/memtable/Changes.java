package dev.basalt.memtable;

import dev.basalt.core.FileCursor;
import dev.basalt.core.RangeSet;
import dev.basalt.model.KeyRange;

/**
 * What a stretch of sequences did to a tree, shaped like a file: each key's last version, at a position in key order,
 * and range deletes that hide only what is older. It never changes, and is readable while its memtable is.
 */
public final class Changes {
    /** Neighbouring keys lie far apart in memory, so this many are fetched at once, and their cache misses overlap. */
    private static final int FETCHED_AHEAD = 32;

    private final Versions versions;
    private final long[] sorted;
    private final RangeSet rangeDeletes;

    Changes(Versions versions, long[] sorted, RangeSet rangeDeletes) {
        this.versions = versions;
        this.sorted = sorted;
        this.rangeDeletes = rangeDeletes;
    }

    public int count() {
        return sorted.length;
    }

    public RangeSet rangeDeletes() {
        return rangeDeletes;
    }

    public byte[] keyAt(int position) {
        return versions.key(sorted[position]);
    }

    /** How many entries sort below {@code key}. */
    public int positionOf(byte[] key) {
        return search(key, 0, sorted.length);
    }

    private int search(byte[] key, int from, int to) {
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (versions.compare(sorted[middle], key, 0) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** Walks forwards. */
    public FileCursor cursor(KeyRange range) {
        byte[] end = range.end();
        return new Walk(positionOf(range.start()), end == null ? sorted.length : positionOf(end));
    }

    private final class Walk extends FileCursor {
        private final int end;
        private int position;
        private int fetchedUntil;
        private long shape;

        /** Keeps the compiler from dropping the reads that fetch ahead. */
        @SuppressWarnings("UnusedVariable")
        private long touched;

        Walk(int from, int to) {
            position = from - 1;
            end = to;
        }

        @Override
        public int position() {
            return position;
        }

        @Override
        public boolean next() {
            fetchAhead();
            return moveTo(position + 1);
        }

        private void fetchAhead() {
            if (position + 1 >= fetchedUntil) {
                fetchedUntil = Math.min(end, position + 1 + FETCHED_AHEAD);
                long sum = 0;
                for (int ahead = position + 1; ahead < fetchedUntil; ahead++) {
                    sum += versions.touchValue(sorted[ahead], versions.shape(sorted[ahead]));
                }
                touched = sum;
            }
        }

        /** Takes ever longer strides, since the boundary is usually near. */
        @Override
        public boolean skipTo(byte[] boundary) {
            fetchAhead();
            int low = position + 1;
            int high = low;
            for (int stride = 1; high < end && versions.compare(sorted[high], boundary, 0) < 0; stride *= 2) {
                low = high + 1;
                high += stride;
            }
            return moveTo(search(boundary, low, Math.min(high, end)));
        }

        private boolean moveTo(int target) {
            if (target >= end) {
                return false;
            }
            position = target;
            long version = sorted[target];
            shape = versions.shape(version);
            keyLength = Versions.keyLength(shape);
            key = versions.readKey(version, keyLength, key);
            valueLength = Versions.valueLength(shape);
            expiresAt = versions.expiresAt(version, shape);
            return true;
        }

        @Override
        public void readValue(int from, byte[] target, int targetOffset, int length) {
            versions.readValue(sorted[position], shape, from, target, targetOffset, length);
        }
    }
}
