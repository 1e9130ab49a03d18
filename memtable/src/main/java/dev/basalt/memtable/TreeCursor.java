package dev.basalt.memtable;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.Keys;
import dev.basalt.model.KeyRange;
import org.jspecify.annotations.Nullable;

/**
 * A tree's entries as of one sequence.
 *
 * <p>Neighbouring keys lie far apart in memory, so versions are fetched in batches, whose cache misses overlap. Batches
 * start small after a seek, and a short scan pays for little that it does not use.
 */
final class TreeCursor extends EntryCursor {
    private static final int MIN_BATCH = 2;
    private static final int MAX_BATCH = 32;

    private final Versions versions;
    private final IndexWalk walk;
    private final long sequence;
    private final @Nullable RangeDeleteLog deletes;
    private final KeyRange range;
    private final boolean reverse;
    /** Where the range ends in the cursor's direction, or null if it does not. */
    private final byte @Nullable [] limit;

    /** Pairs of an index entry and the shape of its newest version. */
    private long[] batch = new long[2 * MIN_BATCH];

    private int batchEnd;
    private int batchNext;
    /** Keeps the compiler from dropping the reads that fetch values ahead. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    private boolean started;
    private long version;
    private long shape;

    TreeCursor(
            Versions versions,
            Node root,
            long sequence,
            @Nullable RangeDeleteLog deletes,
            KeyRange range,
            boolean reverse) {
        this.versions = versions;
        this.walk = new IndexWalk(root, sequence, reverse);
        this.sequence = sequence;
        this.deletes = deletes;
        this.range = range;
        this.reverse = reverse;
        this.limit = !reverse ? range.end() : range.start().length == 0 ? null : range.start();
    }

    @Override
    public boolean next() {
        versions.checkOpen();
        if (!started) {
            seek(reverse ? range.end() : range.start());
        }
        if (!advance()) {
            return false;
        }
        keyLength = Versions.keyLength(shape);
        key = versions.readKey(version, keyLength, key);
        valueLength = Versions.valueLength(shape);
        expiresAt = versions.expiresAt(version, shape);
        return limit == null || (Keys.compare(key, keyLength, limit, limit.length) < 0) != reverse;
    }

    @Override
    public boolean skipTo(byte[] boundary) {
        versions.checkOpen();
        if (started ? isBefore(key, keyLength, boundary) : startsBefore(boundary)) {
            seek(boundary);
        }
        return next();
    }

    private boolean startsBefore(byte[] boundary) {
        byte[] start = reverse ? range.end() : range.start();
        return start == null || isBefore(start, start.length, boundary);
    }

    /** Whether the key is on the near side of the boundary. */
    private boolean isBefore(byte[] key, int length, byte[] boundary) {
        return (Keys.compare(key, length, boundary, boundary.length) < 0) != reverse;
    }

    private void seek(byte @Nullable [] boundary) {
        walk.seek(boundary);
        started = true;
        batchNext = 0;
        batchEnd = 0;
    }

    private boolean advance() {
        while (batchNext < batchEnd || fill()) {
            long entry = batch[batchNext++];
            long newestShape = batch[batchNext++];
            version = visibleVersion(entry);
            if (version != Versions.NONE) {
                shape = version == entry ? newestShape : versions.shape(version);
                return true;
            }
            if (limit != null && (versions.compare(Leaf.version(entry), limit, 0) < 0) == reverse) {
                return false;
            }
        }
        return false;
    }

    private boolean fill() {
        int wanted = Math.clamp(2L * batchEnd, 2 * MIN_BATCH, 2 * MAX_BATCH);
        if (batch.length < wanted) {
            batch = new long[wanted];
        }
        int end = 0;
        for (long entry; end < wanted && (entry = walk.next()) != Versions.NONE; end += 2) {
            batch[end] = entry;
        }
        // A short loop of its own, so that the processor runs many turns ahead of the first miss.
        for (int i = 0; i < end; i += 2) {
            batch[i + 1] = versions.shape(Leaf.version(batch[i]));
        }
        long fetched = 0;
        for (int i = 0; i < end; i += 2) {
            fetched += versions.touchValue(Leaf.version(batch[i]), batch[i + 1]);
        }
        touched = fetched;
        batchNext = 0;
        batchEnd = end;
        return end > 0;
    }

    private long visibleVersion(long entry) {
        long visible = versions.asOf(Leaf.version(entry), sequence);
        // An entry without the flag equals its version, and no range delete covers that version.
        boolean covered = deletes != null
                && visible != entry
                && visible != Versions.NONE
                && deletes.coversSince(versions.key(visible), versions.sequence(visible));
        return covered ? Versions.NONE : visible;
    }

    /** The version that the cursor stands on. */
    long version() {
        return version;
    }

    @Override
    public void readValue(int from, byte[] target, int targetOffset, int length) {
        versions.readValue(version, shape, from, target, targetOffset, length);
    }
}
