package dev.basalt.memtable;

import dev.basalt.core.EntryCursor;
import dev.basalt.core.EntrySource;
import dev.basalt.core.Keys;
import dev.basalt.core.Lookup;
import dev.basalt.core.Mutation;
import dev.basalt.core.RangeDeletes;
import dev.basalt.core.RangeSet;
import dev.basalt.model.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * One table's part of a memtable. Any thread may read it while the writer goes on, at any sequence that was published
 * to that thread after {@link Memtable#apply} returned for it.
 */
public final class MemtableTree {
    /** A key's share of the index, with leaves two thirds full, and of the filter. */
    static final int INDEX_BYTES_PER_KEY = 28;

    private static final int KEYS_SIFTED_PER_KEY_SORTED = 32;

    private final int tableId;
    private final long firstSequence;
    private final Versions versions;
    private final KeyFilter filter;
    private final Index index;
    private final AtomicLong lastChange = new AtomicLong(Versions.NONE);
    private final AtomicLong lastSequence = new AtomicLong();
    private final AtomicLong keyCount = new AtomicLong();
    private volatile @Nullable RangeDeleteLog rangeDeletes;
    private volatile boolean hasExpiries;

    MemtableTree(int tableId, long firstSequence, Versions versions, KeyFilter filter) {
        this.firstSequence = firstSequence;
        this.tableId = tableId;
        this.versions = versions;
        this.filter = filter;
        this.index = new Index(versions);
    }

    /** {@link EntrySource#find} as of {@code sequence}. It allocates nothing but the value. */
    public boolean find(Lookup lookup, long sequence) {
        versions.checkOpen();
        byte[] key = lookup.key();
        long version =
                filter.mayHold(tableId, lookup.hash()) ? index.leafFor(key).find(key) : Versions.NONE;
        if (version != Versions.NONE) {
            version = versions.asOf(version, sequence);
        }
        RangeDeleteLog deletes = RangeDeleteLog.asOf(rangeDeletes, sequence);
        if (version == Versions.NONE) {
            return deletes != null && deletes.covering(key, key.length) != null;
        }
        long shape = versions.shape(version);
        int length = Versions.valueLength(shape);
        if (length != EntryCursor.TOMBSTONE
                && (deletes == null || !deletes.coversSince(key, versions.sequence(version)))) {
            versions.readValue(version, shape, 0, lookup.found(length, versions.expiresAt(version, shape)), 0, length);
        }
        return true;
    }

    /**
     * The state after every mutation up to {@code sequence}, which later writes do not change. Its cursors give each
     * key's newest version, tombstones included, unless a newer range delete covers it.
     */
    public EntrySource at(long sequence) {
        return new EntrySource() {
            @Override
            public boolean find(Lookup lookup) {
                return MemtableTree.this.find(lookup, sequence);
            }

            @Override
            public EntryCursor cursor(KeyRange range, boolean reverse) {
                return cursorAt(sequence, range, reverse);
            }

            @Override
            public RangeDeletes rangeDeletes() {
                RangeDeleteLog deletes = RangeDeleteLog.asOf(rangeDeletes, sequence);
                return deletes == null ? RangeSet.EMPTY : deletes;
            }
        };
    }

    private TreeCursor cursorAt(long sequence, KeyRange range, boolean reverse) {
        return new TreeCursor(
                versions, index.root(), sequence, RangeDeleteLog.asOf(rangeDeletes, sequence), range, reverse);
    }

    /**
     * What the mutations with sequences in {@code (after, through]} did to a range. Time follows their number or that
     * of the range's keys, whichever is less.
     */
    public Changes changes(long after, long through, KeyRange range) {
        versions.checkOpen();
        RangeDeleteLog deletes = RangeDeleteLog.asOf(rangeDeletes, through);
        List<KeyRange> deleted = new ArrayList<>();
        for (RangeDeleteLog log = deletes; log != null && log.sequence > after; log = log.previous) {
            deleted.add(log.range.intersect(range));
        }
        long[] sorted = sortRecent(after, through, range, deletes);
        return new Changes(versions, sorted != null ? sorted : sift(after, through, range), RangeSet.of(deleted));
    }

    /** Null if there are so many that sifting the index is quicker. */
    private long @Nullable [] sortRecent(long after, long through, KeyRange range, @Nullable RangeDeleteLog deletes) {
        long stepsLeft = estimateKeys(range) / KEYS_SIFTED_PER_KEY_SORTED;
        Map<byte[], Long> newest = new TreeMap<>(Keys::compare);
        long version = lastChange.get();
        for (;
                version != Versions.NONE && versions.sequence(version) > after;
                version = versions.previousChange(version)) {
            if (--stepsLeft < 0) {
                return null;
            }
            byte[] key = versions.key(version);
            long sequence = versions.sequence(version);
            if (sequence <= through
                    && range.contains(key)
                    && (deletes == null || !deletes.coversSince(key, sequence))) {
                newest.putIfAbsent(key, version);
            }
        }
        return newest.values().stream().mapToLong(Long::longValue).toArray();
    }

    private long[] sift(long after, long through, KeyRange range) {
        LongStream.Builder sorted = LongStream.builder();
        for (TreeCursor cursor = cursorAt(through, range, false); cursor.next(); ) {
            if (versions.sequence(cursor.version()) > after) {
                sorted.add(cursor.version());
            }
        }
        return sorted.build().toArray();
    }

    /** Whether any value was written with an expiry. */
    public boolean hasExpiries() {
        return hasExpiries;
    }

    /** The sequence of the oldest mutation applied to this tree. */
    public long firstSequence() {
        return firstSequence;
    }

    /** The sequence of the newest mutation applied to this tree. */
    public long lastSequence() {
        return lastSequence.get();
    }

    /** How many distinct keys have been put or deleted singly. */
    public long keyCount() {
        return keyCount.get();
    }

    /** About how many of those keys lie in the range. */
    public long estimateKeys(KeyRange range) {
        versions.checkOpen();
        byte[] end = range.end();
        double share = (end == null ? 1 : index.shareBelow(end)) - index.shareBelow(range.start());
        return Math.max(0, Math.round(share * keyCount()));
    }

    /**
     * Visits, in any order, the key of every put and delete, and the range of every range delete, whose sequence is in
     * {@code (after, through]}. Time follows the number of mutations newer than {@code after}.
     */
    public void forEachChange(long after, long through, Consumer<byte[]> keys, Consumer<KeyRange> ranges) {
        versions.checkOpen();
        long version = lastChange.get();
        for (;
                version != Versions.NONE && versions.sequence(version) > after;
                version = versions.previousChange(version)) {
            if (versions.sequence(version) <= through) {
                keys.accept(versions.key(version));
            }
        }
        RangeDeleteLog log = RangeDeleteLog.asOf(rangeDeletes, through);
        for (; log != null && log.sequence > after; log = log.previous) {
            ranges.accept(log.range);
        }
    }

    int tableId() {
        return tableId;
    }

    /** A null value is a tombstone. */
    void write(byte[] key, byte @Nullable [] value, long expiresAt, long sequence) {
        filter.add(tableId, Keys.hash(key, key.length));
        if (expiresAt != Mutation.NEVER && !hasExpiries) {
            hasExpiries = true;
        }
        Leaf leaf = index.leafFor(key);
        int rank = leaf.search(key);
        if (rank < 0 && !leaf.hasRoomFor(key)) {
            leaf = index.makeRoomFor(key);
            rank = leaf.search(key);
        }
        long older = rank < 0 ? Versions.NONE : leaf.versionAt(rank);
        long version = versions.add(key, value, expiresAt, sequence, older, lastChange.getPlain());
        if (leaf.hiddenSince != Node.NOT_HIDDEN) {
            index.reveal(key);
        }
        if (rank < 0) {
            leaf.insert(~rank, key, version);
            keyCount.setRelease(keyCount.getPlain() + 1);
        } else {
            leaf.overwrite(rank, version);
        }
        lastChange.setRelease(version);
        lastSequence.setRelease(sequence);
    }

    void delete(KeyRange range, long sequence) {
        rangeDeletes = new RangeDeleteLog(rangeDeletes, KeyRange.between(range.start(), range.end()), sequence);
        index.root().hide(range, sequence);
        lastSequence.setRelease(sequence);
    }
}
